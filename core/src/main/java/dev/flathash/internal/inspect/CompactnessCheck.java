package dev.flathash.internal.inspect;

import dev.flathash.internal.keys.Keyspace;
import dev.flathash.internal.text.Utf8;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Walks a whole keyspace in search of hashes that are not known to be compact, and measures only those. */
final class CompactnessCheck {

    /** This many hashes are enough to show the causes, and the limit bounds the memory that the check takes. */
    private static final int ENOUGH = 1000;

    private final Keyspace keyspace;
    private final SampleTotals totals;
    private final Set<ByteBuffer> seen = new HashSet<>();

    CompactnessCheck(Keyspace keyspace, boolean showKeys) {
        this.keyspace = keyspace;
        this.totals = new SampleTotals(keyspace, showKeys);
    }

    void run(List<InspectedNode> servers) {
        servers.forEach(this::search);
        int found = totals.sampled();
        if (found == 0) {
            return;
        }
        int hashtables =
                totals.causes.values().stream().mapToInt(KeyCounter::count).sum();
        StringBuilder message = new StringBuilder("Keyspace '%s' is not compact".formatted(keyspace.name()));
        if (hashtables > 0) {
            message.append(found >= ENOUGH ? ": at least " : ": ")
                    .append(hashtables == 1 ? "1 hash is a hashtable" : hashtables + " hashes are hashtables");
        }
        message.append('.');
        new Advice(keyspace, InspectedNode.lowestThresholds(servers), totals)
                .onEncodings()
                .forEach(advice -> message.append("\n  ").append(advice));
        Stream.concat(totals.causes.values().stream(), totals.newEncodings.values().stream())
                .flatMap(finding -> finding.keys().stream())
                .forEach(key -> message.append("\n  See key ").append(Utf8.quote(key)));
        throw new AssertionError(message.toString());
    }

    private void search(InspectedNode server) {
        Budget budget = Budget.unlimited();
        HashMeasurer measurer = new HashMeasurer(server, budget);
        KeyCursor cursor = new KeyCursor(keyspace.pattern(), "hash");
        do {
            List<MeasuredHash> hashes = measurer.encodings(cursor.take(HashMeasurer.BATCH, server, budget));
            cursor.requireUnbroken();
            // Sizes cannot prove that a hash is compact.
            if (hashes.stream().anyMatch(MeasuredHash::isEncodingInferred)) {
                throw InspectedNode.refusalOf("OBJECT ENCODING");
            }
            List<MeasuredHash> suspects = hashes.stream()
                    .filter(hash -> !hash.isCompact() && seen.add(ByteBuffer.wrap(hash.key)))
                    .toList();
            measurer.measure(suspects).forEach(totals::add);
        } while (!cursor.isAtStart() && totals.sampled() < ENOUGH);
    }
}
