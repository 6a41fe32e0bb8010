package dev.flathash.internal.inspect;

import dev.flathash.inspect.Cause;
import dev.flathash.inspect.EntityReport;
import dev.flathash.inspect.KeyspaceReport;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;

/** A finished {@link Sample}, as the application sees it. */
record SampledKeyspace(
        String name,
        ServerThresholds thresholds,
        int sampled,
        boolean complete,
        long estimatedKeys,
        Map<String, Integer> encodings,
        boolean encodingsInferred,
        Map<Cause, KeyspaceReport.Finding> causes,
        List<KeyspaceReport.FieldFinding> longFields,
        KeyspaceReport.Percentiles fieldCount,
        KeyspaceReport.Percentiles bytes,
        KeyspaceReport.Finding withoutTtl,
        KeyspaceReport.Finding nearThreshold,
        List<KeyspaceReport.FieldFinding> nearFields,
        KeyspaceReport.Finding bigKeys,
        int compactable,
        long reclaimableBytes,
        Optional<EntityReport> entity,
        List<String> warnings,
        List<String> advice)
        implements KeyspaceReport {

    static KeyspaceReport of(Sample sample, ServerThresholds thresholds, boolean warnMode) {
        SampleTotals totals = sample.totals();
        Advice advice = new Advice(sample.keyspace(), thresholds, totals);
        long keys = sample.estimatedKeys();
        Optional<EntityReport> entity = Optional.ofNullable(totals.entity).map(found -> found.report(keys));
        return new SampledKeyspace(
                sample.keyspace().name(),
                thresholds,
                totals.sampled(),
                sample.isComplete(),
                keys,
                Collections.unmodifiableMap(totals.encodings),
                totals.encodingsInferred,
                Collections.unmodifiableMap(totals.causes),
                totals.longFields.mostFrequent(),
                Ranks.of(totals.fieldCounts.build()),
                Ranks.of(totals.bytes.build()),
                totals.withoutTtl,
                totals.nearThreshold,
                totals.nearFields.mostFrequent(),
                totals.bigKeys,
                totals.compactable,
                Math.round((double) totals.reclaimableBytes * keys / Math.max(1, totals.sampled())),
                entity,
                advice.warnings(warnMode),
                advice.all(entity));
    }

    private record Ranks(long p50, long p90, long p99, long max) implements KeyspaceReport.Percentiles {

        static Ranks of(LongStream values) {
            long[] sorted = values.sorted().toArray();
            return new Ranks(rank(sorted, 50), rank(sorted, 90), rank(sorted, 99), rank(sorted, 100));
        }

        private static long rank(long[] sorted, int percent) {
            return sorted.length == 0 ? 0 : sorted[(sorted.length * percent + 99) / 100 - 1];
        }
    }
}
