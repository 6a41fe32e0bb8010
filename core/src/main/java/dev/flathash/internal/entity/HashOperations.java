package dev.flathash.internal.entity;

import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.retry.Ticker;
import dev.flathash.internal.script.Bundle;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.store.Batches;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.store.Script;
import dev.flathash.internal.store.WriteResult;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The operations on entities that are stored as hashes alone. */
public final class HashOperations<T> implements EntityOperations<T> {

    private static final Script EXPIRE = Bundle.script("entity-expire");

    private final EntityType<T> type;
    private final HashStore store;
    private final Ticker ticker;
    private final EntityReader<T> reader;
    private final WriteExecutor executor;

    public HashOperations(EntityType<T> type, WriteExecutor executor, HashContext context) {
        this.type = type;
        this.store = context.store();
        this.ticker = context.ticker();
        this.reader = new EntityReader<>(type, context, null);
        this.executor = executor;
    }

    @Override
    public Optional<@Nullable Object[]> read(Address address, Selection selection) {
        return reader.read(address, selection);
    }

    @Override
    public Optional<T> find(Address address) {
        return reader.find(address);
    }

    @Override
    public List<T> readAll(List<Address> addresses) {
        return reader.readAll(addresses);
    }

    /** Reads entities without renewing their lifetimes, in pages that are bounded in bytes. */
    public Iterator<List<Optional<T>>> peek(List<Address> addresses) {
        return entities(see(addresses));
    }

    /** As {@link #peek}, with the means to write only if an entity is still as it was read. */
    public Iterator<List<Optional<EntityReader.Seen<T>>>> see(List<Address> addresses) {
        return reader.peek(addresses, EntityReader.Mode.PEEK);
    }

    /** As {@link #peek}, with each {@code @TimeToLive} property as it was saved, in place of the time left. */
    public Iterator<List<Optional<T>>> peekStored(List<Address> addresses) {
        return entities(reader.peek(addresses, EntityReader.Mode.STORED));
    }

    @Override
    public boolean exists(Address address) {
        return reader.exists(address);
    }

    @Override
    public Optional<Duration> timeToLive(Address address) {
        return store.timeToLive(address.key());
    }

    @Override
    public Iterator<List<T>> scan() {
        Iterator<List<byte[]>> keys = store.scanKeys(type.scope().keyspace().pattern());
        Scan scan = new Scan();
        return scan.of(Batches.flatMap(keys, page -> readable(type.addresses().among(page), scan)));
    }

    /** Reads those entities of a scan that exist and can be read. */
    public Iterator<List<T>> readable(List<Address> addresses, Scan scan) {
        return Batches.map(
                reader.peek(addresses, scan),
                page -> page.stream().flatMap(Optional::stream).toList());
    }

    /** Reads the bytes of entities, and some more fields. It renews no lifetime. */
    public Iterator<List<Optional<StoredEntity>>> stored(List<Address> addresses, List<byte[]> moreFields) {
        return reader.stored(addresses, moreFields);
    }

    @Override
    public ScriptResult write(Change change) {
        PendingChange pending = new PendingChange(change);
        executor.write(new SingleWrite(pending));
        return pending.result().orThrow();
    }

    @Override
    public void checkSizes(List<Change> changes) {
        executor.checkSizes(changes);
    }

    @Override
    public List<WriteResult<ScriptResult>> writeAll(List<Change> changes) {
        BatchWrite batch = BatchWrite.of(changes, store);
        executor.write(batch);
        return batch.results();
    }

    @Override
    public Optional<T> modify(Address address, UnaryOperator<T> function) {
        ModifyAttempts<T> attempts = attempts(address, function);
        for (Change change = attempts.next(); change != null; change = attempts.next()) {
            attempts.interpret(write(change));
        }
        return attempts.result();
    }

    public ModifyAttempts<T> attempts(Address address, UnaryOperator<T> function) {
        return new ModifyAttempts<>(type, reader, ticker, address, function);
    }

    @Override
    public long delete(List<Address> addresses) {
        List<Write<Boolean>> deletes = addresses.stream().map(type::delete).toList();
        List<WriteResult<ScriptResult>> results =
                writeAll(deletes.stream().map(Write::change).toList());
        long deleted = 0;
        for (int i = 0; i < deletes.size(); i++) {
            deleted += deletes.get(i).interpret(results.get(i).orThrow()) ? 1 : 0;
        }
        return deleted;
    }

    @Override
    public boolean expire(Address address, long millis) {
        return store.run(type.fields().resolve(EXPIRE.call(address.keys()).with(millis), Markers.ALL))
                        .number()
                == 1;
    }

    private Iterator<List<Optional<T>>> entities(Iterator<List<Optional<EntityReader.Seen<T>>>> pages) {
        return Batches.map(
                pages,
                page -> page.stream()
                        .map(read -> read.map(EntityReader.Seen::entity))
                        .toList());
    }
}
