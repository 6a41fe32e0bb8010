package dev.flathash.internal.inspect;

import dev.flathash.inspect.EntityReport;
import dev.flathash.inspect.KeyspaceReport.FieldFinding;
import dev.flathash.inspect.KeyspaceReport.Finding;
import dev.flathash.internal.keys.Schema;
import java.util.ArrayList;
import java.util.List;

/** Compares the hashes of a sample with their class. It keeps no value. */
final class EntityTotals {

    private static final byte[] SHORT_NAME = {'n'};

    private final Schema schema;
    private final KeyCounter unreadable;
    private final KeyCounter withAlias;
    private final KeyCounter withUnknownField;
    private final FieldCounter unreadableFields;
    private final FieldCounter unknownFields;

    private int hashes;
    private long bytes;
    private long nameBytes;
    private long shortNamesSaving;
    private long leanLayoutSaving;
    private long combinedSaving;

    EntityTotals(Schema schema, FieldNames names, boolean showKeys) {
        this.schema = schema;
        this.unreadable = new KeyCounter(showKeys);
        this.withAlias = new KeyCounter(showKeys);
        this.withUnknownField = new KeyCounter(showKeys);
        this.unreadableFields = new FieldCounter(names);
        this.unknownFields = new FieldCounter(names);
    }

    /** Takes a hash that was read, with its items: a name, its value, the next name and so on. */
    void add(MeasuredHash hash, List<byte[]> items, ListpackSize size) {
        List<byte[]> lean = new ArrayList<>();
        boolean readable = true;
        boolean aliased = false;
        boolean unknown = false;
        for (int i = 0; i < items.size(); i += 2) {
            byte[] name = items.get(i);
            byte[] value = items.get(i + 1);
            nameBytes += name.length;
            Schema.Role role = schema.roleOf(name);
            aliased |= role == Schema.Role.ALIAS;
            if (role == Schema.Role.UNKNOWN) {
                unknown = true;
                unknownFields.add(hash.field(name, value.length));
            }
            if (schema.canRead(name, value)) {
                value = schema.inLeanLayout(name, value);
            } else {
                readable = false;
                unreadableFields.add(hash.field(name, value.length));
            }
            if (value != null) {
                lean.addAll(List.of(name, value));
            }
        }
        hashes++;
        bytes += hash.bytes();
        if (aliased) {
            withAlias.add(hash);
        }
        if (unknown) {
            withUnknownField.add(hash);
        }
        if (readable) {
            // An entity that has only its id keeps it.
            addSavings(items, lean.isEmpty() ? items : lean, size);
        } else {
            unreadable.add(hash);
        }
    }

    private void addSavings(List<byte[]> items, List<byte[]> lean, ListpackSize size) {
        long now = size.of(items);
        shortNamesSaving += now - size.of(withShortNames(items));
        leanLayoutSaving += now - size.of(lean);
        combinedSaving += now - size.of(withShortNames(lean));
    }

    private List<byte[]> withShortNames(List<byte[]> items) {
        List<byte[]> shortened = new ArrayList<>(items);
        for (int i = 0; i < items.size(); i += 2) {
            Schema.Role role = schema.roleOf(items.get(i));
            if (role == Schema.Role.PROPERTY || role == Schema.Role.ALIAS) {
                shortened.set(i, SHORT_NAME);
            }
        }
        return shortened;
    }

    /** Scales the savings up from the sample to all the keys of the keyspace. */
    EntityReport report(long keys) {
        double scale = (double) keys / Math.max(1, hashes);
        return new Report(
                (double) nameBytes / Math.max(1, bytes),
                Math.round(shortNamesSaving * scale),
                Math.round(leanLayoutSaving * scale),
                Math.round(combinedSaving * scale),
                unreadable,
                unreadableFields.mostFrequent(),
                withAlias,
                withUnknownField,
                unknownFields.mostFrequent());
    }

    private record Report(
            double fieldNameShare,
            long shortNamesSaving,
            long leanLayoutSaving,
            long combinedSaving,
            Finding unreadable,
            List<FieldFinding> unreadableFields,
            Finding withAlias,
            Finding withUnknownField,
            List<FieldFinding> unknownFields)
            implements EntityReport {}
}
