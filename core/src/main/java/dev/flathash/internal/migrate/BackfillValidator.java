package dev.flathash.internal.migrate;

import dev.flathash.internal.job.Run;
import dev.flathash.internal.mapping.EntityModel;
import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.rules.SizeRules;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;

/** Decides whether a job may copy an old entity: it can be read, and the rules allow it. */
record BackfillValidator(EntityModel<?> model, SizeRules rules, boolean warnMode) {

    private static final String TOO_MANY_FIELDS =
            "Its hash would have %d fields, and %d are allowed. Remove some, or raise maxFields.";

    /** Judges strings that exist, and reports those that do not pass. */
    boolean passes(OldCopy old, Run run) {
        byte[] key = old.key();
        try {
            @Nullable Object[] values = old.content().values();
            long fields = Arrays.stream(values).filter(Objects::nonNull).count();
            if (!warnMode && fields > rules.maxFields()) {
                run.failed(key, TOO_MANY_FIELDS.formatted(fields, rules.maxFields()));
                return false;
            }
            checkSizes(old.address().key(), values);
            return true;
        } catch (DataAccessException failure) {
            run.failed(key, failure);
            return false;
        }
    }

    private void checkSizes(byte[] hashKey, @Nullable Object[] values) {
        for (MappedProperty property : model.properties()) {
            byte[] value = property.encode(values[property.index()]);
            if (value != null && property.spill() != null) {
                rules.checkOverflow(hashKey, property.field(), value.length);
            } else if (value != null && value.length > rules.maxValueBytes()) {
                rules.valueTooLong(hashKey, property.field(), value.length);
            }
        }
    }
}
