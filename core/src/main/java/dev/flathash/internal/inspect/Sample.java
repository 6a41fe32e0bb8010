package dev.flathash.internal.inspect;

import dev.flathash.internal.keys.Keyspace;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.dao.PermissionDeniedDataAccessException;

/** One sample of one keyspace, taken in small turns that go round the nodes. */
final class Sample {

    /** A turn lists a page, and looks at one hash at least. */
    static final int CHEAPEST_TURN = 1 + HashMeasurer.COMMANDS_PER_HASH;

    private final Keyspace keyspace;
    private final int size;
    private final SampleTotals totals;
    private final List<NodeSample> nodes;
    private final Deque<NodeSample> unfinished;

    /** A scan may list a key twice, and a cursor that began midway comes round to where it began. */
    private final Set<ByteBuffer> seen = new HashSet<>();

    Sample(Keyspace keyspace, List<InspectedNode> servers, List<KeyCursor> cursors, InspectionSettings settings) {
        this.keyspace = keyspace;
        this.size = settings.sampleSize();
        this.totals = new SampleTotals(keyspace, settings.showKeys());
        this.nodes = IntStream.range(0, servers.size())
                .mapToObj(i -> new NodeSample(
                        servers.get(i), cursors.get(i), cursors.get(i).turns()))
                .toList();
        // The node that has had the fewest turns goes first, so even the smallest samples reach every node in time.
        this.unfinished = nodes.stream()
                .sorted(Comparator.comparingLong(NodeSample::turnsBefore))
                .collect(Collectors.toCollection(ArrayDeque::new));
    }

    boolean wantsMore() {
        return !unfinished.isEmpty() && totals.sampled() < size && totals.refusal == null;
    }

    void takeTurn(Budget budget, boolean encodingsOnly) {
        NodeSample part = unfinished.element();
        long share = Math.min(size - totals.sampled(), (size + nodes.size() - 1) / nodes.size());
        long affordable = (budget.commands() - 1) / HashMeasurer.COMMANDS_PER_HASH;
        int most = (int) Math.min(HashMeasurer.BATCH, Math.min(share, affordable));
        try {
            List<byte[]> keys = part.cursor.take(most, part.server, budget);
            keys.removeIf(key -> !seen.add(ByteBuffer.wrap(key)));
            HashMeasurer measurer = new HashMeasurer(part.server, budget);
            List<MeasuredHash> hashes = measurer.encodings(keys);
            if (encodingsOnly && hashes.stream().noneMatch(MeasuredHash::isEncodingInferred)) {
                hashes.forEach(totals::addEncoding);
            } else {
                for (MeasuredHash hash : measurer.measure(hashes)) {
                    totals.add(hash);
                    if (!encodingsOnly) {
                        totals.addEntity(hash, part.server.listpackSize());
                    }
                }
            }
        } catch (PermissionDeniedDataAccessException ex) {
            totals.refusal = ex.getMessage();
            return;
        }
        unfinished.remove();
        if (!part.cursor.hasTakenAllSince(part.turnsBefore)) {
            unfinished.add(part);
        }
    }

    Keyspace keyspace() {
        return keyspace;
    }

    SampleTotals totals() {
        return totals;
    }

    boolean isComplete() {
        return unfinished.isEmpty();
    }

    /** A node that the budget did not reach is taken to be like the others. */
    long estimatedKeys() {
        double perNode = nodes.stream()
                .map(part -> part.cursor.estimate(part.server))
                .filter(Objects::nonNull)
                .collect(Collectors.averagingLong(Long::longValue));
        return isComplete() ? totals.sampled() : Math.max(totals.sampled(), Math.round(perNode * nodes.size()));
    }

    /** The part of this sample that lies on one node. */
    private record NodeSample(InspectedNode server, KeyCursor cursor, long turnsBefore) {}
}
