package dev.flathash.internal.repository;

import dev.flathash.Bounds;
import dev.flathash.DoubleIncrement;
import dev.flathash.HashCrudRepository;
import dev.flathash.HashQuery;
import dev.flathash.HashRepository;
import dev.flathash.Increment;
import dev.flathash.Update;
import dev.flathash.internal.entity.Deletes;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.springframework.data.core.PropertyReference;
import org.springframework.data.util.Streamable;
import org.springframework.util.Assert;

/**
 * The methods of {@link HashRepository} and {@link HashCrudRepository}, apart from the {@link ListingMethods}. It
 * cannot implement both, as their deletes return different types. Spring Data matches a method by its name and
 * parameters alone, and takes the type variables named {@code T} and {@code ID} for the entity and its id.
 */
public final class BaseMethods<T, ID> {

    private final HashRepository<T> repository;
    private final boolean idsAsText;

    /** {@code idsAsText} is for an interface whose type of id differs from the entity's, as Long from String. */
    BaseMethods(HashRepository<T> repository, boolean idsAsText) {
        this.repository = repository;
        this.idsAsText = idsAsText;
    }

    public T save(T entity) {
        return repository.save(entity);
    }

    public List<T> saveAll(Iterable<? extends T> entities) {
        return repository.saveAll(entities);
    }

    public Optional<T> insert(T entity) {
        return repository.insert(entity);
    }

    public Optional<T> findById(ID id) {
        return repository.findById(id(id));
    }

    public <P> Optional<P> findById(ID id, Class<P> projection) {
        return repository.findById(id(id), projection);
    }

    public List<T> findAllById(Iterable<? extends ID> ids) {
        return repository.findAllById(ids(ids));
    }

    public <V> Optional<V> get(ID id, PropertyReference<T, V> property) {
        return repository.get(id(id), property);
    }

    public boolean existsById(ID id) {
        return repository.existsById(id(id));
    }

    public boolean update(ID id, Consumer<Update<T>> changes) {
        return repository.update(id(id), changes);
    }

    public Optional<T> modify(ID id, UnaryOperator<T> change) {
        return repository.modify(id(id), change);
    }

    public Increment increment(ID id, PropertyReference<T, ? extends Number> property, long delta) {
        return repository.increment(id(id), property, delta);
    }

    public Increment increment(ID id, PropertyReference<T, ? extends Number> property, long delta, Bounds bounds) {
        return repository.increment(id(id), property, delta, bounds);
    }

    public Increment increment(
            ID id,
            PropertyReference<T, ? extends Number> property,
            long delta,
            Bounds bounds,
            Consumer<Update<T>> ifApplied) {
        return repository.increment(id(id), property, delta, bounds, ifApplied);
    }

    public DoubleIncrement incrementDouble(ID id, PropertyReference<T, Double> property, double delta) {
        return repository.incrementDouble(id(id), property, delta);
    }

    public <V> boolean setIfAbsent(ID id, PropertyReference<T, V> property, V value) {
        return repository.setIfAbsent(id(id), property, value);
    }

    public <V> boolean consume(ID id, PropertyReference<T, V> property, V expected) {
        return repository.consume(id(id), property, expected);
    }

    public boolean deleteById(ID id) {
        return repository.deleteById(id(id));
    }

    public long deleteAllById(Iterable<? extends ID> ids) {
        return repository.deleteAllById(ids(ids));
    }

    public void delete(T entity) {
        deleteAll(Collections.singletonList(entity));
    }

    public void deleteAll(Iterable<? extends T> entities) {
        new Deletes<>(HashRepositoryFactory.internal(repository)).deleteAll(entities);
    }

    public boolean expire(ID id, Duration ttl) {
        return repository.expire(id(id), ttl);
    }

    public Optional<Duration> timeToLive(ID id) {
        return repository.timeToLive(id(id));
    }

    public Stream<T> scan() {
        return repository.scan();
    }

    public <V> HashQuery.Where<T, V> where(PropertyReference<T, V> property) {
        return repository.where(property);
    }

    @Override
    public String toString() {
        return String.valueOf(repository);
    }

    private Object id(ID id) {
        return idsAsText && id != null ? id.toString() : id;
    }

    private Iterable<?> ids(Iterable<? extends ID> ids) {
        Assert.notNull(ids, "The ids must not be null");
        return idsAsText ? Streamable.of(ids).map(this::id) : ids;
    }
}
