package dev.flathash.internal.inspect;

import dev.flathash.inspect.Cause;
import dev.flathash.inspect.EntityReport;
import dev.flathash.inspect.KeyspaceReport.FieldFinding;
import dev.flathash.internal.keys.Keyspace;
import dev.flathash.internal.text.Utf8;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts the findings of a sample into words. */
record Advice(Keyspace keyspace, ServerThresholds thresholds, SampleTotals totals) {

    /** Past this, a higher threshold would make every read of a listpack slow, so it is not offered. */
    private static final long LONGEST_WORTH_PACKING = 1024;

    List<String> all(Optional<EntityReport> entity) {
        List<String> advice = new ArrayList<>(onEncodings());
        entity.stream()
                .flatMap(found -> found.unreadableFields().stream())
                .forEach(field -> advice.add(
                        "The class cannot read field %s in %d of the hashes. Convert those values with a rewrite."
                                .formatted(Utf8.quote(field.field()), field.count())));
        if (totals.bigKeys.count() > 0) {
            advice.add("Over 5,000 fields or 10 MB in %s: reading or deleting such a key holds up the server. Copy each"
                            .formatted(hashes(totals.bigKeys))
                    + " into a sharded map.");
        }
        if (totals.withoutTtl.count() > 0) {
            advice.add("No TTL on %s, although the keyspace declares one. Find what writes them without it, and expire"
                            .formatted(hashes(totals.withoutTtl))
                    + " them.");
        }
        if (totals.nearThreshold.count() > 0) {
            String fields = totals.nearFields.mostFrequent().stream()
                    .map(field ->
                            " Field %s has up to %d bytes.".formatted(Utf8.quote(field.field()), field.longestBytes()))
                    .collect(Collectors.joining());
            advice.add("Near the threshold of %d fields or %d bytes: %s. Make sure that they cannot grow past it.%s"
                    .formatted(thresholds.entries(), thresholds.valueBytes(), hashes(totals.nearThreshold), fields));
        }
        return List.copyOf(advice);
    }

    /** Advice on the hashes that are not known to be compact. */
    List<String> onEncodings() {
        return Stream.concat(
                        totals.causes.entrySet().stream()
                                .flatMap(entry -> on(entry.getKey(), hashes(entry.getValue()))),
                        totals.newEncodings.entrySet().stream()
                                .map(entry -> ("The encoding %s of %s is not known to be compact. Look it up in the"
                                                + " server's documentation.")
                                        .formatted(Utf8.quote(entry.getKey()), hashes(entry.getValue()))))
                .toList();
    }

    private Stream<String> on(Cause cause, String hashes) {
        return switch (cause) {
            case LONG_VALUE -> totals.longFields.mostFrequent().stream().map(this::onLongValues);
            case TOO_MANY_FIELDS ->
                Stream.of("More than %d fields in %s. Remove fields or spread them over a sharded map, then compact."
                        .formatted(thresholds.entries(), hashes));
            case LONG_NAME ->
                Stream.of("A field's name has over %d bytes in %s. Use shorter names, then compact."
                        .formatted(thresholds.valueBytes(), hashes));
            case FIELD_TTL ->
                Stream.of("A field has a TTL in %s, which makes a hashtable on Valkey. Move it to an entity of its own,"
                                .formatted(hashes)
                        + " then compact.");
            case LEFT_OVER ->
                Stream.of("Nothing is too large any more in %s, but a hashtable never turns back by itself. Compact the"
                                .formatted(hashes)
                        + " keyspace.");
            case UNKNOWN ->
                Stream.of(
                        "The cause is unknown for %s, too big to read or past the budget. Inspect this keyspace alone."
                                .formatted(hashes));
        };
    }

    private String onLongValues(FieldFinding field) {
        boolean hidden = field.field().equals(FieldNames.HIDDEN);
        String finding = "%s %s over %d bytes, of up to %d. "
                .formatted(
                        hidden
                                ? "Hidden fields (flathash.inspection.show-keys shows their names) have"
                                : "Field " + Utf8.quote(field.field()) + " has",
                        field.count() == 1 ? "1 value" : field.count() + " values",
                        thresholds.valueBytes(),
                        field.longestBytes());
        if (keyspace.content().overflowFields().contains(field.field())) {
            return finding + "It is marked @Overflow, so compact the keyspace to move them to keys of their own.";
        }
        String remedy = keyspace.content().declaredFields().contains(field.field())
                ? "Shorten them or mark the property @Overflow"
                : "Have their writer shorten them or keep them in keys of their own";
        String alternative = field.longestBytes() <= LONGEST_WORTH_PACKING
                ? ", or raise hash-max-listpack-value to " + field.longestBytes()
                : "";
        return finding + remedy + alternative + ". Then compact.";
    }

    List<String> warnings(boolean warnMode) {
        List<String> warnings = new ArrayList<>(keyspace.isForeign() ? List.of() : onRules(warnMode));
        // Unless a class maps the keyspace or may map it, quotes are the users' own text.
        boolean mapped =
                keyspace.isForeign() || !keyspace.content().declaredFields().isEmpty();
        if (mapped && totals.quoted > 0) {
            warnings.add(("Names or values are in quotes in %d of the hashes, as a JSON RedisTemplate writes them."
                            + " An entity reads the quotes as text, or misses the field."
                            + " Copy them to a new keyspace through that template.")
                    .formatted(totals.quoted));
        }
        if (totals.refusal != null) {
            warnings.add(totals.refusal);
        }
        if (totals.encodingsInferred) {
            warnings.add("The server refused OBJECT ENCODING, so encodings are inferred from sizes. A hashtable that"
                    + " has become small again counts as compact.");
        }
        if (totals.memoryUnknown) {
            warnings.add("The server refused MEMORY USAGE, so bytes count only the data that was read, and no saving is"
                    + " estimated.");
        }
        return List.copyOf(warnings);
    }

    /** Tells where the application's own writes can make a hashtable without being refused. */
    private List<String> onRules(boolean warnMode) {
        Keyspace.Content content = keyspace.content();
        String server = thresholds.assumed() ? "the server is assumed to keep" : "the server keeps";
        List<String> warnings = new ArrayList<>();
        if (content.maxFields() > thresholds.entries()) {
            warnings.add("The rules allow %d fields, but %s only %d compact. Lower maxFields, or raise"
                            .formatted(content.maxFields(), server, thresholds.entries())
                    + " hash-max-listpack-entries.");
        }
        if (content.maxValueBytes() > thresholds.valueBytes()) {
            warnings.add("The rules allow values of %d bytes, but %s only %d compact. Lower maxValueBytes, or raise"
                            .formatted(content.maxValueBytes(), server, thresholds.valueBytes())
                    + " hash-max-listpack-value.");
        }
        if (warnMode) {
            warnings.add("flathash.rules.mode is warn, so writes that make a hashtable are let through.");
        }
        return warnings;
    }

    private static String hashes(KeyCounter found) {
        return found.count() == 1 ? "1 hash" : found.count() + " hashes";
    }
}
