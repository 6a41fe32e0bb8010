package dev.flathash.internal.entity;

import dev.flathash.Bounds;
import dev.flathash.DoubleIncrement;
import dev.flathash.HashQuery;
import dev.flathash.HashRepository;
import dev.flathash.Increment;
import dev.flathash.Update;
import dev.flathash.internal.mapping.EntityModel;
import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.mapping.Projection;
import dev.flathash.internal.rules.Addition;
import dev.flathash.internal.rules.DoubleAddition;
import dev.flathash.internal.store.Batches;
import dev.flathash.internal.telemetry.Observer;
import dev.flathash.internal.telemetry.Outcome;
import dev.flathash.internal.text.Durations;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.springframework.data.core.PropertyReference;

/**
 * Each method maps its arguments, hands them to the {@link EntityOperations}, and is observed once, here.
 *
 * <p>A write is one round trip. These add to it: a migration, the read of {@code modify}, an index, a size rule that
 * the write breaks, a generated id that is taken, and a server that does not know the script.
 */
public final class DefaultHashRepository<T> implements HashRepository<T> {

    private final EntityType<T> type;
    private final EntityModel<T> model;
    private final EntityOperations<T> operations;
    private final EntityReads<T> reads;
    private final Queries<T> queries;
    private final Observer observer;
    private final Addresses addresses;
    private final EntitySaver<T> saver;
    private final Updates<T> updates;
    private final Increments<T> increments;
    private final List<Selection> singles;
    private final Map<Class<?>, View<?>> views = new ConcurrentHashMap<>();

    public DefaultHashRepository(
            EntityType<T> type, EntityOperations<T> operations, EntityReads<T> reads, Queries<T> queries) {
        this.reads = reads;
        this.queries = queries;

        this.type = type;
        this.model = type.model();
        this.operations = operations;
        this.observer = type.scope().observer();
        this.addresses = type.addresses();
        this.saver = new EntitySaver<>(type, operations);
        this.updates = new Updates<>(type);
        this.increments = new Increments<>(type);
        this.singles = model.properties().stream()
                .map(property -> Selection.of(List.of(property)))
                .toList();
    }

    @Override
    public T save(T entity) {
        return observer.observe("save", () -> saver.save(entity));
    }

    @Override
    public List<T> saveAll(Iterable<? extends T> entities) {
        return observer.observe("saveAll", () -> saver.saveAll(entities));
    }

    @Override
    public Optional<T> insert(T entity) {
        return observer.observe("insert", () -> saver.insert(entity), saved -> Outcome.granted(saved.isPresent()));
    }

    @Override
    public Optional<T> findById(Object id) {
        // A near cache's hit is not observed: a timer would take longer than the read.
        T held = reads.held(id);
        if (held != null) {
            return Optional.of(held);
        }
        return observer.observe("findById", () -> addresses.find(id).flatMap(reads::find), Outcome::found);
    }

    @Override
    public <P> Optional<P> findById(Object id, Class<P> projection) {
        return observer.observe(
                "findById",
                () -> {
                    View<?> view = views.computeIfAbsent(
                            projection, key -> new View<>(model.projections().of(key)));
                    return find(id, view.selection(), view.factory()).map(projection::cast);
                },
                Outcome::found);
    }

    @Override
    public List<T> findAllById(Iterable<?> ids) {
        return observer.observe(
                "findAllById", () -> Batches.<Object, T>collect(ids, batch -> reads.readAll(addresses(batch))));
    }

    @Override
    @SuppressWarnings("unchecked") // V is the type of the property.
    public <V> Optional<V> get(Object id, PropertyReference<T, V> property) {
        return observer.observe(
                "get",
                () -> {
                    MappedProperty mapped = model.lookup().find(property);
                    return addresses
                            .find(id)
                            .flatMap(address -> reads.read(address, singles.get(mapped.index())))
                            .map(values -> (V) model.instances().asDeclared(mapped, values[0]));
                },
                Outcome::found);
    }

    @Override
    public boolean existsById(Object id) {
        return observer.observe(
                "existsById", () -> addresses.find(id).filter(reads::exists).isPresent(), Outcome::found);
    }

    @Override
    public boolean update(Object id, Consumer<Update<T>> changes) {
        return observer.observe(
                "update", () -> send(id, address -> updates.update(address, changes), false), Outcome::found);
    }

    @Override
    public Optional<T> modify(Object id, UnaryOperator<T> change) {
        return observer.observe(
                "modify",
                () -> addresses.find(id).flatMap(address -> operations.modify(address, change)),
                Outcome::found);
    }

    @Override
    public Increment increment(Object id, PropertyReference<T, ? extends Number> property, long delta) {
        return increment(id, property, delta, Bounds.none());
    }

    @Override
    public Increment increment(Object id, PropertyReference<T, ? extends Number> property, long delta, Bounds bounds) {
        return increment(id, property, delta, bounds, nothing -> {});
    }

    @Override
    public Increment increment(
            Object id,
            PropertyReference<T, ? extends Number> property,
            long delta,
            Bounds bounds,
            Consumer<Update<T>> ifApplied) {
        return observer.observe(
                "increment",
                () -> send(
                        id,
                        address -> increments.increment(address, property, delta, bounds, ifApplied),
                        Addition.NOT_FOUND),
                Outcome::of);
    }

    @Override
    public DoubleIncrement incrementDouble(Object id, PropertyReference<T, Double> property, double delta) {
        return observer.observe(
                "incrementDouble",
                () -> send(
                        id, address -> increments.incrementDouble(address, property, delta), DoubleAddition.NOT_FOUND),
                result -> Outcome.found(result.applied()));
    }

    @Override
    public <V> boolean setIfAbsent(Object id, PropertyReference<T, V> property, V value) {
        return observer.observe(
                "setIfAbsent",
                () -> send(id, address -> updates.setIfAbsent(address, property, value), false),
                Outcome::granted);
    }

    @Override
    public <V> boolean consume(Object id, PropertyReference<T, V> property, V expected) {
        return observer.observe(
                "consume",
                () -> send(id, address -> updates.consume(address, property, expected), false),
                Outcome::granted);
    }

    @Override
    public boolean deleteById(Object id) {
        return observer.observe(
                "deleteById",
                () -> addresses
                        .find(id)
                        .filter(address -> operations.delete(List.of(address)) == 1)
                        .isPresent(),
                Outcome::found);
    }

    @Override
    public long deleteAllById(Iterable<?> ids) {
        return observer.observe("deleteAllById", () -> {
            AtomicLong deleted = new AtomicLong();
            Batches.<Object>forEach(ids, batch -> deleted.addAndGet(operations.delete(addresses(batch))));
            return deleted.get();
        });
    }

    @Override
    public boolean expire(Object id, Duration ttl) {
        Optional<Address> found = addresses.find(id);
        long millis = Durations.millis(ttl, "A time to live");
        return observer.observe(
                "expire",
                () -> found.filter(address -> operations.expire(address, millis))
                        .isPresent(),
                Outcome::found);
    }

    @Override
    public Optional<Duration> timeToLive(Object id) {
        return observer.observe("timeToLive", () -> addresses.find(id).flatMap(operations::timeToLive));
    }

    @Override
    public Stream<T> scan() {
        Iterator<List<T>> pages = operations.scan();
        return Batches.stream(pages::hasNext, () -> observer.observe("scan", pages::next));
    }

    @Override
    public <V> HashQuery.Where<T, V> where(PropertyReference<T, V> property) {
        return queries.where(property);
    }

    public EntityType<T> type() {
        return type;
    }

    public EntityReads<T> reads() {
        return reads;
    }

    public EntityOperations<T> operations() {
        return operations;
    }

    public Queries<T> queries() {
        return queries;
    }

    @Override
    public String toString() {
        return "HashRepository<" + model.type().getName() + ">";
    }

    /** Sends a write of an entity that must exist. For an id that none can have, the answer is known without it. */
    private <R> R send(Object id, Function<Address, Write<R>> mapping, R absent) {
        Address address = addresses.find(id).orElse(null);
        if (address == null) {
            return absent;
        }
        Write<R> write = mapping.apply(address);
        return write.interpret(operations.write(write.change()));
    }

    private <P> Optional<P> find(Object id, Selection selection, Projection.Factory<P> factory) {
        return addresses
                .find(id)
                .flatMap(
                        address -> reads.read(address, selection).map(values -> factory.create(values, address.key())));
    }

    private List<Address> addresses(List<Object> ids) {
        return ids.stream().map(addresses::find).flatMap(Optional::stream).toList();
    }

    private record View<P>(Selection selection, Projection.Factory<P> factory) {

        View(Projection<P> projection) {
            this(Selection.of(projection.sources()), projection.factory());
        }
    }
}
