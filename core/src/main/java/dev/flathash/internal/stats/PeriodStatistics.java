package dev.flathash.internal.stats;

import dev.flathash.Bounds;
import dev.flathash.HashStatistics;
import dev.flathash.Increment;
import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.context.KeyspaceContext;
import dev.flathash.internal.counter.CounterFields;
import dev.flathash.internal.counter.CounterIncrement;
import dev.flathash.internal.keys.Keyspace;
import dev.flathash.internal.keys.Keyspaces;
import dev.flathash.internal.rules.RuleSettings;
import dev.flathash.internal.rules.SizeOptions;
import dev.flathash.internal.script.Lifetime;
import dev.flathash.internal.script.StartRange;
import dev.flathash.internal.store.Batches;
import dev.flathash.internal.text.Durations;
import dev.flathash.internal.text.Utf8;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.springframework.dao.DataRetrievalFailureException;
import org.springframework.util.Assert;

/** Counters whose key ends with the label of a period, and expires one retention after that period's end. */
public final class PeriodStatistics implements HashStatistics {

    private final HashContext context;
    private final Periods periods;
    private final long retentionMillis;
    private final CounterFields<String> fields;
    private final KeyspaceContext scope;

    public PeriodStatistics(
            String name,
            ChronoUnit period,
            ZoneId zone,
            Duration retention,
            Consumer<Options> customizer,
            HashContext context) {
        StatisticsOptions options = new StatisticsOptions(context.rules());
        customizer.accept(options);
        this.context = context;
        this.periods = new Periods(period, zone);
        this.retentionMillis = Durations.millis(retention, "A retention");
        this.fields = new CounterFields<>(
                context.codecs().require(String.class, "the name of a counter"), context.redactor());
        this.scope = context.claim("stat:" + Keyspaces.checkName(name), "statistics", options.limits(), true);
    }

    @Override
    public Increment increment(Object subject, String counter, long delta) {
        Instant now = context.clock().instant();
        long left = periods.endOf(now).toEpochMilli() - now.toEpochMilli() + retentionMillis;
        byte[] key = scope.keyspace().key(labelled(encode(subject), periods.labelOf(now)));
        StartRange allowed = StartRange.of(delta, Bounds.none());
        return new CounterIncrement(
                        scope, key, fields.encode(counter), delta, allowed, new Lifetime(left, false), false)
                .send(context.store());
    }

    @Override
    public Map<String, Long> get(Object subject, Instant moment) {
        return sum("get", subject, Set.of(periods.labelOf(moment)));
    }

    @Override
    public Map<String, Long> sum(Object subject, Instant from, Instant until) {
        return sum("sum", subject, periods.overlapping(from, until));
    }

    @Override
    public Map<String, Long> sumDays(Object subject, LocalDate first, LocalDate last) {
        Assert.isTrue(!last.isBefore(first), () -> "The last day, %s, is before the first, %s".formatted(last, first));
        return sum(subject, periods.startOf(first), periods.startOf(last.plusDays(1)));
    }

    private Map<String, Long> sum(String operation, Object subject, Set<String> labels) {
        byte[] id = context.codecs().encodeId(subject);
        List<byte[]> keys = labels.stream()
                .map(label -> labelled(id, label))
                .filter(Keyspace::allows)
                .map(scope.keyspace()::key)
                .toList();
        return scope.observer().observe(operation, () -> {
            Map<String, Long> sums = new TreeMap<>();
            Batches.<byte[]>forEach(
                    keys, batch -> context.store().scanEach(batch, (key, items) -> add(sums, key, items)));
            return Collections.unmodifiableMap(sums);
        });
    }

    private void add(Map<String, Long> sums, byte[] key, List<byte[]> items) {
        fields.decode(List.of(items).iterator(), key).forEach((counter, count) -> {
            try {
                sums.merge(counter, count, Math::addExact);
            } catch (ArithmeticException overflow) {
                throw new DataRetrievalFailureException(
                        "The sum of field %s outgrows a long at key %s. Shorten the range."
                                .formatted(
                                        context.redactor().quoteField(key, Utf8.encode(counter)),
                                        context.redactor().quote(key)),
                        overflow);
            }
        });
    }

    private byte[] encode(Object subject) {
        byte[] id = context.codecs().encodeId(subject);
        // With a label after it, a blank subject would pass.
        scope.keyspace().key(id);
        return id;
    }

    private static byte[] labelled(byte[] subject, String label) {
        return Utf8.join(subject, Utf8.encode(":" + label));
    }

    private static final class StatisticsOptions extends SizeOptions<Options> implements Options {

        StatisticsOptions(RuleSettings defaults) {
            super(defaults);
        }
    }
}
