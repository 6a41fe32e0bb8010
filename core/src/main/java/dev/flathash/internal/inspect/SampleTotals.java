package dev.flathash.internal.inspect;

import dev.flathash.inspect.Cause;
import dev.flathash.internal.keys.Keyspace;
import dev.flathash.internal.keys.Schema;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The running totals of one sample. */
final class SampleTotals {

    final Map<String, Integer> encodings = new LinkedHashMap<>();
    final Map<Cause, KeyCounter> causes = new EnumMap<>(Cause.class);
    final Map<String, KeyCounter> newEncodings = new LinkedHashMap<>();
    final LongStream.Builder fieldCounts = LongStream.builder();
    final LongStream.Builder bytes = LongStream.builder();
    final FieldCounter longFields;
    final FieldCounter nearFields;
    final KeyCounter withoutTtl;
    final KeyCounter nearThreshold;
    final KeyCounter bigKeys;

    /** Null unless the keyspace is an entity's. */
    final @Nullable EntityTotals entity;

    int quoted;
    int compactable;
    long reclaimableBytes;
    boolean memoryUnknown;
    boolean encodingsInferred;

    /** What the server would not allow, if that ended the sample. */
    @Nullable
    String refusal;

    private final Keyspace.Content content;
    private final boolean showKeys;
    private final FieldNames names;

    SampleTotals(Keyspace keyspace, boolean showKeys) {
        this.content = keyspace.content();
        this.showKeys = showKeys;
        this.names = new FieldNames(keyspace, showKeys);
        this.longFields = new FieldCounter(names);
        this.nearFields = new FieldCounter(names);
        this.withoutTtl = new KeyCounter(showKeys);
        this.nearThreshold = new KeyCounter(showKeys);
        this.bigKeys = new KeyCounter(showKeys);
        Schema schema = content.schema();
        this.entity = schema == null ? null : new EntityTotals(schema, names, showKeys);
        encodings.put(MeasuredHash.LISTPACK, 0);
        encodings.put(MeasuredHash.HASHTABLE, 0);
    }

    int sampled() {
        return encodings.values().stream().mapToInt(Integer::intValue).sum();
    }

    void addEncoding(MeasuredHash hash) {
        encodings.merge(hash.encoding(), 1, Integer::sum);
        encodingsInferred |= hash.isEncodingInferred();
    }

    void add(MeasuredHash hash) {
        addEncoding(hash);
        fieldCounts.add(hash.fieldCount);
        bytes.add(hash.bytes());
        memoryUnknown |= hash.memory == null;
        hash.knownFields().forEach(field -> names.meet(field.name()));
        if (content.expires() && !hash.expires) {
            withoutTtl.add(hash);
        }
        if (hash.items != null && JsonQuotes.areIn(hash.items)) {
            quoted++;
        }
        if (hash.isBig()) {
            bigKeys.add(hash);
        }
        if (hash.isHashtable()) {
            addHashtable(hash);
        } else if (hash.hasNewEncoding()) {
            newEncodings
                    .computeIfAbsent(hash.encoding(), name -> new KeyCounter(showKeys))
                    .add(hash);
        } else if (hash.isNearThreshold(this::mayGrow)) {
            nearThreshold.add(hash);
            hash.nearValues(this::mayGrow).forEach(nearFields::add);
        }
    }

    /** FlatHash's own fields, such as the pieces of a session's attribute, are made to fit. */
    private boolean mayGrow(MeasuredHash.Field field) {
        Schema schema = content.schema();
        return schema == null || schema.roleOf(field.name()) != Schema.Role.HIDDEN;
    }

    /** Compares a hash with its class, if it has one. */
    void addEntity(MeasuredHash hash, ListpackSize size) {
        if (entity != null && hash.items != null) {
            entity.add(hash, hash.items, size);
        }
    }

    private void addHashtable(MeasuredHash hash) {
        causes.computeIfAbsent(hash.cause(), cause -> new KeyCounter(showKeys)).add(hash);
        List<MeasuredHash.Field> longValues = hash.longValues();
        longValues.forEach(longFields::add);
        if (hash.isRepairable()) {
            reclaimableBytes += Math.max(0, hash.bytes() - hash.repairedBytes());
            if (longValues.stream()
                    .allMatch(field -> content.overflowFields().contains(FieldNames.text(field.name())))) {
                compactable++;
            }
        }
    }
}
