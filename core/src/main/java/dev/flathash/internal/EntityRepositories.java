package dev.flathash.internal;

import dev.flathash.internal.alias.Aliases;
import dev.flathash.internal.cache.Caches;
import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.entity.DefaultHashRepository;
import dev.flathash.internal.entity.EntityOperations;
import dev.flathash.internal.entity.EntityReads;
import dev.flathash.internal.entity.EntityType;
import dev.flathash.internal.entity.HashOperations;
import dev.flathash.internal.entity.WriteExecutor;
import dev.flathash.internal.index.EntityIndexes;
import dev.flathash.internal.index.IndexReader;
import dev.flathash.internal.index.Indexes;
import dev.flathash.internal.mapping.EntityModels;
import dev.flathash.internal.migrate.Migrations;
import dev.flathash.internal.near.NearCaches;
import dev.flathash.internal.query.DefaultQueries;
import dev.flathash.internal.query.QuerySource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.util.Assert;

/** The application's entity types and their one executor. Here the features are put around each type's hashes. */
public final class EntityRepositories {

    final WriteExecutor executor;
    final NearCaches nearCaches;

    private final HashContext context;
    private final Migrations migrations;
    private final Indexes indexes;
    private final Aliases aliases = new Aliases();
    private final EntityModels models;
    private final Map<Class<?>, DefaultHashRepository<?>> byType = new ConcurrentHashMap<>();

    public EntityRepositories(HashContext context, Migrations migrations, Indexes indexes) {
        this.context = context;
        this.migrations = migrations;
        this.indexes = indexes;
        this.executor = new WriteExecutor(context, aliases, indexes::around);
        this.nearCaches = new NearCaches(context, Caches.NULL_MARKER);
        this.models = new EntityModels(context, NearCaches::check);
    }

    /** Returns the repository of a type, which the first call builds. */
    @SuppressWarnings("unchecked") // Each is filed under its own type.
    public <T> DefaultHashRepository<T> of(Class<T> type) {
        return (DefaultHashRepository<T>) byType.computeIfAbsent(type, this::open);
    }

    private <T> DefaultHashRepository<T> open(Class<T> entity) {
        EntityType<T> type = EntityType.register(models.of(entity), aliases, context);
        aliases.register(type);
        EntityIndexes own = indexes.register(type, executor);
        HashOperations<T> hashes = new HashOperations<>(type, executor, context);
        EntityOperations<T> operations = migrations.around(type, hashes, context);
        EntityReads<T> reads = nearCaches.around(type, operations, migrations.includes(entity));
        return new DefaultHashRepository<>(
                type,
                operations,
                reads,
                new DefaultQueries<>(new QuerySource<>(type, own, new IndexReader(own, context), hashes, operations)));
    }

    /** As {@link #of}, for a use that writes the hashes directly. It refuses a type that is stored elsewhere too. */
    <T> DefaultHashRepository<T> inHashesOnly(Class<T> type, String use) {
        migrations.requireNone(type, use);
        return of(type);
    }

    /** Refuses a type whose repository has not been built. */
    EntityType<?> typeOf(Class<?> type) {
        DefaultHashRepository<?> repository = byType.get(type);
        Assert.notNull(repository, () -> type.getName() + " is no entity of this application");
        return repository.type();
    }

    void reset() {
        nearCaches.clear();
        indexes.reset();
        migrations.reset();
    }

    void close() {
        nearCaches.close();
    }
}
