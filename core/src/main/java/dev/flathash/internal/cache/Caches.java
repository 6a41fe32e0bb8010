package dev.flathash.internal.cache;

import dev.flathash.Expiry;
import dev.flathash.HashCache;
import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.entity.DefaultHashRepository;
import dev.flathash.internal.entity.EntityOperations;
import dev.flathash.internal.entity.EntityType;
import dev.flathash.internal.mapping.EntityModel;
import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.text.Utf8;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;

/** An application's caches. */
public final class Caches implements AutoCloseable {

    /**
     * The hidden field in which a cached row says which of its properties were null. A field that is missing for any
     * other reason belongs to a property that the row's class did not have yet.
     */
    public static final byte[] NULL_MARKER = Utf8.encode("@nulls");

    private final HashContext context;
    private final OutsideTransaction outside;
    private final Map<Class<?>, Evictor> evictors = new ConcurrentHashMap<>();

    public Caches(HashContext context, OutsideTransaction outside) {
        this.context = context;
        this.outside = outside;
    }

    public <K, T> HashCache<K, T> open(
            Class<K> idType,
            DefaultHashRepository<T> repository,
            Function<? super K, Optional<T>> loader,
            Consumer<HashCache.Options<K, T>> configurer) {
        Assert.notNull(loader, "A loader must not be null");
        EntityType<T> type = repository.type();
        EntityOperations<T> operations = repository.operations();
        EntityModel<T> model = type.model();
        check(idType, model);
        CacheOptions<K, T> options = new CacheOptions<>();
        configurer.accept(options);
        Evictor evictor = evictors.computeIfAbsent(
                model.type(), key -> new Evictor(model.keyspace(), operations::delete, context));
        return new DefaultHashCache<>(
                new CachedType<>(
                        type,
                        operations,
                        new RowReader<>(type, repository.reads(), context),
                        new Leases(context),
                        evictor,
                        outside,
                        context),
                loader,
                options);
    }

    private static void check(Class<?> idType, EntityModel<?> model) {
        Class<?> declared = model.id().codec().type();
        Assert.isTrue(
                ClassUtils.resolvePrimitiveIfNecessary(idType) == declared,
                () -> "%s is a %s, but the cache's ids are %s"
                        .formatted(model.describe(model.id()), declared.getSimpleName(), idType.getSimpleName()));
        Assert.isTrue(
                model.ttl() != null,
                () -> ("%s is cached, so it needs a lifetime, which ends a row whose eviction was lost. Declare one, as"
                                + " in @HashEntity(ttl = \"10m\").")
                        .formatted(model.type().getSimpleName()));
        Assert.isTrue(
                model.expiry() != Expiry.AFTER_ACCESS,
                () -> ("%s is cached and expires AFTER_ACCESS, so reads would keep a stale row for ever."
                                + " Remove the expiry.")
                        .formatted(model.type().getSimpleName()));
        for (MappedProperty property : model.properties()) {
            Assert.isTrue(
                    !property.singleUse() && property.lifetime() == null,
                    () -> "%s is @SingleUse or @ExpiresAfter, so a cached copy would come to differ from its row"
                            .formatted(model.describe(property)));
        }
    }

    @Override
    public void close() {
        evictors.values().forEach(Evictor::close);
    }
}
