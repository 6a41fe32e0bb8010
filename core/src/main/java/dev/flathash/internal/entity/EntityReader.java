package dev.flathash.internal.entity;

import dev.flathash.Expiry;
import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.mapping.EntityModel;
import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.mapping.OwnLifetime;
import dev.flathash.internal.script.Bundle;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.script.Tag;
import dev.flathash.internal.store.Batches;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.store.Reply;
import dev.flathash.internal.store.Script;
import dev.flathash.internal.store.ScriptCall;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Reads entities by named fields, in one round trip. A plain {@code HMGET} serves where it is enough; a script is
 * needed to read overflow strings atomically, to renew a lifetime, or to tell an absent entity from a few null
 * properties.
 */
public final class EntityReader<T> {

    private static final Script READ = Bundle.script("entity-read");
    private static final Selection NO_FIELDS = Selection.of(List.of());
    private static final byte[] NONE = {};
    private static final long ANY_SIZE = 0;

    private final EntityDecoder<T> decoder;
    private final HashStore store;
    private final EntityModel<T> model;
    private final FieldResolver fields;
    private final Addresses addresses;
    private final Selection whole;
    private final Selection wholeWithLongId;
    private final Mode access;
    private final long typeMillis;
    private final @Nullable OwnLifetime own;

    private final boolean tellsTimeLeft;

    private final boolean overflows;
    private final List<byte[]> evictable;

    /** As many entities as fit the byte budget of a round trip if each field is as long as the rules allow. */
    private final int plainPage;

    /** Makes a reader whose whole reads also bring a hidden field, if one is given, for a {@link ReadFilter}. */
    public EntityReader(EntityType<T> type, HashContext context, byte @Nullable [] hidden) {
        this.model = type.model();
        this.fields = type.fields();
        this.decoder = new EntityDecoder<>(type, context);
        this.store = context.store();
        this.whole = Selection.whole(model).and(hidden);
        this.wholeWithLongId =
                Selection.whole(model).and(Addresses.LONG_ID_MARKER).and(hidden);
        this.addresses = type.addresses();
        this.access = model.expiry() == Expiry.AFTER_ACCESS ? Mode.RENEW : Mode.PEEK;
        this.typeMillis = type.lifetime().millis();
        this.own = model.ownLifetime();
        this.tellsTimeLeft = own != null && own.property() != null;
        this.overflows = !model.overflowing().isEmpty();
        this.evictable = type.evictable().stream().map(MappedProperty::field).toList();
        this.plainPage = Batches.sizeFor(
                (long) model.properties().size() * type.scope().rules().longestValue());
    }

    public EntityDecoder<T> decoder() {
        return decoder;
    }

    public Optional<@Nullable Object[]> read(Address address, Selection wanted) {
        Selection selection = toFetch(address, wanted);
        return decoder.values(fetch(address, selection), selection, wanted, address);
    }

    public Optional<T> find(Address address) {
        Selection selection = wholeOf(address);
        return decoder.find(fetch(address, selection), selection, address, access, ReadFilter.none());
    }

    /** Reads an entity together with the means to write only if it is still the same. */
    Optional<Seen<T>> see(Address address) {
        Selection selection = wholeOf(address);
        ScriptResult result = fetch(address, selection);
        return decoder.isPresent(result, selection, address)
                ? Optional.of(seen(result, selection, address, access))
                : Optional.empty();
    }

    public boolean exists(Address address) {
        if (evictable.isEmpty()) {
            return store.size(address.key()) > 0;
        }
        return exists(ScriptResult.of(store.run(call(READ, address, NO_FIELDS, Mode.STORED, ANY_SIZE))), address);
    }

    public boolean exists(ScriptResult result, Address address) {
        return decoder.isPresent(result, NO_FIELDS, address);
    }

    public List<T> readAll(List<Address> wanted) {
        return readEach(wanted, ReadFilter.none()).stream()
                .flatMap(Optional::stream)
                .toList();
    }

    /** Reads entities in order. One that is absent or does not pass the filter is empty. */
    public List<Optional<T>> readEach(List<Address> wanted, ReadFilter<T> filter) {
        Selection selection = wholeOf(wanted);
        List<Optional<T>> found = new ArrayList<>(wanted.size());
        pages(
                        wanted,
                        (page, maxBytes) -> fetchAll(page, selection, access, maxBytes),
                        (result, address) -> decoder.find(result, selection, address, access, filter))
                .forEachRemaining(found::addAll);
        return found;
    }

    /** Reads without renewing lifetimes. A hash with another id in it, such as a phantom copy, holds no entity. */
    Iterator<List<Optional<Seen<T>>>> peek(List<Address> wanted, Mode mode) {
        Selection selection = wholeOf(wanted);
        return peek(wanted, selection, mode, (result, address) -> Optional.of(seen(result, selection, address, mode)));
    }

    /** As {@link #peek}, but an entity that cannot be read is left to the scan, and counts as absent here. */
    Iterator<List<Optional<T>>> peek(List<Address> wanted, Scan scan) {
        Selection selection = wholeOf(wanted);
        return peek(
                wanted,
                selection,
                Mode.PEEK,
                (result, address) -> scan.read(() -> decoder.entity(result, selection, address, Mode.PEEK)));
    }

    /** As {@link #peek}, without decoding, and with some fields that are no property's. */
    Iterator<List<Optional<StoredEntity>>> stored(List<Address> wanted, List<byte[]> moreFields) {
        Selection selection = wholeOf(wanted).and(moreFields);
        return peek(
                wanted,
                selection,
                Mode.STORED,
                (result, address) -> Optional.of(new StoredEntity(address, selection, result.details())));
    }

    private <E> Iterator<List<Optional<E>>> peek(
            List<Address> wanted,
            Selection selection,
            Mode mode,
            BiFunction<ScriptResult, Address, Optional<E>> decode) {
        return pages(
                wanted,
                (page, maxBytes) -> fetchAll(page, selection, mode, maxBytes),
                (result, address) -> decoder.isPresent(result, selection, address) && decoder.hasOwnId(result, address)
                        ? decode.apply(result, address)
                        : Optional.empty());
    }

    /** Cuts a read into pages that are bounded in bytes. {@code fetch} is given the most bytes for one entity. */
    public <E> Iterator<List<E>> pages(
            List<Address> wanted,
            BiFunction<List<Address>, Long, List<ScriptResult>> fetch,
            BiFunction<ScriptResult, Address, E> decode) {
        return new ReadPages<>(wanted, overflows ? HashStore.BATCH : plainPage, fetch, decode);
    }

    /** Asks a script that includes {@code entity-read.lua} for a whole entity, without renewing its lifetime. */
    public ScriptCall peekWith(Script script, Address address, long maxBytes) {
        return call(script, address, wholeOf(address), Mode.PEEK, maxBytes);
    }

    /** The fields to ask for, in order to tell the wanted properties. */
    public Selection toFetch(Address address, Selection wanted) {
        return wanted.isWhole() || wanted.needsEntity() ? wholeOf(address) : wanted;
    }

    public Selection wholeOf(Address address) {
        return addresses.mayBeMarked(address) ? wholeWithLongId : whole;
    }

    private Selection wholeOf(List<Address> wanted) {
        return wanted.stream().anyMatch(addresses::mayBeMarked) ? wholeWithLongId : whole;
    }

    /** A store that refuses writes still serves the read, in a second round trip and without its renewal. */
    private ScriptResult fetch(Address address, Selection selection) {
        if (selection.isWhole() && isPlain(access)) {
            Reply read = store.fields(address.key(), fields.fieldsToRead(model, selection.fields()));
            Reply plain = fields.resolve(model, selection.fields(), read);
            if (plain != null) {
                return new ScriptResult(Tag.OK, plain);
            }
        }
        Reply reply = store.run(call(READ, address, selection, access, ANY_SIZE));
        boolean renewalRefused = access == Mode.RENEW && reply.isWriteRefused();
        return ScriptResult.of(renewalRefused ? store.run(call(READ, address, selection, Mode.PEEK, ANY_SIZE)) : reply);
    }

    private List<ScriptResult> fetchAll(List<Address> wanted, Selection selection, Mode mode, long maxBytes) {
        if (!isPlain(mode)) {
            return fetchByScript(wanted, selection, mode, maxBytes);
        }
        List<Reply> replies = store.fields(
                wanted.stream().map(Address::key).toList(), fields.fieldsToRead(model, selection.fields()));
        List<ScriptResult> results = new ArrayList<>(replies.size());
        List<Integer> unresolved = new ArrayList<>();
        for (Reply reply : replies) {
            Reply resolved = fields.resolve(model, selection.fields(), reply);
            if (resolved == null) {
                unresolved.add(results.size());
            }
            results.add(new ScriptResult(Tag.OK, resolved != null ? resolved : reply));
        }
        if (!unresolved.isEmpty()) {
            Iterator<ScriptResult> scripted = fetchByScript(
                            unresolved.stream().map(wanted::get).toList(), selection, mode, maxBytes)
                    .iterator();
            unresolved.forEach(place -> results.set(place, scripted.next()));
        }
        return results;
    }

    private List<ScriptResult> fetchByScript(List<Address> wanted, Selection selection, Mode mode, long maxBytes) {
        List<Reply> replies = store.runAll(wanted.stream()
                .map(address -> call(READ, address, selection, mode, maxBytes))
                .toList());
        return mode == Mode.RENEW && replies.stream().anyMatch(Reply::isWriteRefused)
                ? fetchAll(wanted, selection, Mode.PEEK, maxBytes)
                : replies.stream().map(ScriptResult::of).toList();
    }

    private boolean isPlain(Mode mode) {
        return !overflows && mode != Mode.RENEW && (!tellsTimeLeft || mode == Mode.STORED);
    }

    private ScriptCall call(Script script, Address address, Selection selection, Mode mode, long maxBytes) {
        ScriptCall call = script.read(address.keys())
                .withOptional(mode == Mode.RENEW ? typeMillis : 0)
                .withOptional(maxBytes)
                .with(own != null && mode == Mode.RENEW ? own.field() : NONE)
                .with(own != null ? own.unitMillis() : NONE)
                .with(selection.scriptArguments())
                .with(evictable);
        return fields.resolve(call, Markers.ALL);
    }

    private Seen<T> seen(ScriptResult result, Selection selection, Address address, Mode mode) {
        return new Seen<>(decoder.entity(result, selection, address, mode), selection, result.details());
    }

    /** What a read does about lifetimes. */
    public enum Mode {
        /** Starts the lifetime anew. */
        RENEW,
        /** Leaves it running. */
        PEEK,
        /** Leaves it running, and gives a {@code @TimeToLive} property as it was saved. */
        STORED
    }

    /** An entity as it was read, with the means to write only if it is still so. */
    public record Seen<T>(T entity, Selection selection, Reply reply) {

        /** Makes a change fail if this property has changed. */
        public void expect(MappedProperty property, ChangeBuilder change) {
            selection.expect(property, reply, change);
        }
    }
}
