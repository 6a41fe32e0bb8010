package dev.flathash.internal.migrate;

import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.entity.EntityOperations;
import dev.flathash.internal.entity.EntityType;
import dev.flathash.internal.entity.HashOperations;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.dao.InvalidDataAccessApiUsageException;
import org.springframework.util.Assert;

/** The application's migrations, by entity type. Each begins when the type's repository is built. */
public final class Migrations {

    private final Map<Class<?>, Plan> plans = new HashMap<>();
    private final Map<Class<?>, Migration<?>> begun = new ConcurrentHashMap<>();

    public Migrations(List<Plan> plans) {
        for (Plan plan : plans) {
            Assert.isNull(
                    this.plans.put(plan.entity(), plan),
                    () -> plan.entity().getName() + " has two migrations. Finish one before the other.");
        }
    }

    /** Returns the operations that the type's repository is to use. */
    public <T> EntityOperations<T> around(EntityType<T> type, HashOperations<T> hashes, HashContext context) {
        Plan plan = plans.get(type.model().type());
        if (plan == null) {
            return hashes;
        }
        Migration<T> migration = Migration.of(plan, type, hashes, context);
        begun.put(plan.entity(), migration);
        return migration.operations();
    }

    /** Forgets which backfills have completed, for a store that has lost their records. */
    public void reset() {
        begun.values().forEach(migration -> migration.record().forget());
    }

    /** In a store that has just been emptied, the jobs of a start have nothing to copy and write only their record. */
    public void completeStartupJobs() {
        for (Migration<?> migration : begun.values()) {
            if (migration.plan().runsJob() && migration.plan().phase() != Phase.WRITE_BOTH) {
                migration.record().write(true, false);
            }
        }
    }

    /** Refuses a use of a type that would go round its old copies. */
    public void requireNone(Class<?> type, String use) {
        if (plans.containsKey(type)) {
            throw new InvalidDataAccessApiUsageException(
                    "%s is in a migration, so it cannot take part in %s. Finish the migration first."
                            .formatted(type.getSimpleName(), use));
        }
    }

    public boolean includes(Class<?> type) {
        return plans.containsKey(type);
    }

    public Migration<?> of(Class<?> type) {
        Migration<?> migration = begun.get(type);
        Assert.notNull(migration, () -> type.getName() + " has no migration. Describe one under flathash.migration.");
        return migration;
    }
}
