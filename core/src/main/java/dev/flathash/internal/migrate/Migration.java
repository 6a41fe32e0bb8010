package dev.flathash.internal.migrate;

import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.entity.EntityOperations;
import dev.flathash.internal.entity.EntityType;
import dev.flathash.internal.entity.HashOperations;
import dev.flathash.internal.entity.Selection;
import dev.flathash.internal.job.Task;
import dev.flathash.internal.keys.Keyspace;
import dev.flathash.internal.mapping.EntityModel;
import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.text.Utf8;
import java.util.Arrays;
import java.util.Set;
import java.util.UUID;
import org.springframework.util.Assert;

/** The parts of one entity type's migration, put together. */
public record Migration<T>(
        Plan plan,
        String keyspace,
        BackfillRecord record,
        Task backfill,
        Task removeOld,
        EntityOperations<T> operations) {

    /**
     * Checks the plan against the entity. Nothing is sent to the store.
     *
     * @throws IllegalArgumentException if it cannot work
     */
    static <T> Migration<T> of(Plan plan, EntityType<T> type, HashOperations<T> hashes, HashContext context) {
        HashStore store = context.store();
        Phase phase = plan.phase();
        EntityModel<T> model = type.model();
        KeyTemplate template = new KeyTemplate(plan.from());
        check(plan, template, type);
        context.redactor()
                .declare(template.start(), type.scope().keyspace().content().declaredFields());

        Keyspace own = context.keyspaces()
                .register("migration:" + model.keyspace(), new Keyspace.Content("a migration", 1, 1, false, Set.of()));
        OldCopies olds = new OldCopies(store, type, template, plan);
        BackfillRecord record = new BackfillRecord(store, own, phase, template.bytes());
        CopyStates<?> states = new CopyStates<>(store, olds, record, model, hashes);
        EntityLocks locks = new EntityLocks(store, own, context.ticker());
        CopySynchronizer<T> synchronizer = new CopySynchronizer<>(store, type, hashes, new HashChanges<>(type), states);
        BackfillValidator validator = new BackfillValidator(
                model, type.scope().rules(), context.rules().warn());
        Backfill backfill = new Backfill(store, type, olds, states, record, locks, synchronizer, validator);
        MigratingWriter writer = new MigratingWriter(model, phase, olds, states, synchronizer);
        MigratingReader<T> reader = new MigratingReader<>(store, phase, type, hashes, olds, states);
        EntityOperations<T> operations =
                new MigratingOperations<>(model, Selection.whole(model), hashes, reader, writer, locks, olds, states);
        return new Migration<>(plan, model.keyspace(), record, backfill.task(false), backfill.task(true), operations);
    }

    private static void check(Plan plan, KeyTemplate template, EntityType<?> type) {
        EntityModel<?> model = type.model();
        byte[] start = type.scope().keyspace().start();
        int mismatch = Arrays.mismatch(start, template.start());
        boolean nested = mismatch < 0 || mismatch == Math.min(start.length, template.start().length);
        Class<?> id = model.id().codec().type();
        boolean toldApartById = template.isPerField() && (id == UUID.class || MappedProperty.rangeOf(id) != null);
        Assert.isTrue(
                !nested || toldApartById,
                () -> ("%s cannot migrate from %s: its hashes start with %s, so they could take the old keys' place."
                                + " Give the entity another keyspace.")
                        .formatted(model.type().getSimpleName(), Utf8.quote(plan.from()), Utf8.quote(start)));
        for (MappedProperty property : model.properties()) {
            Assert.isTrue(
                    property.lifetime() == null,
                    () -> "%s is @ExpiresAfter, and its old copy would outlive it. Annotate it after the migration."
                            .formatted(model.describe(property)));
        }
    }
}
