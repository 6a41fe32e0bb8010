package dev.flathash.internal.inspect;

import dev.flathash.internal.keys.Keyspace;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Shares one budget among keyspaces, turn by turn, and remembers where each stopped. It is not thread-safe. */
final class Sampler {

    private final InspectionSettings settings;
    private final boolean encodingsOnly;
    private final Map<String, List<KeyCursor>> cursors = new HashMap<>();
    private final Map<String, Long> lastTurns = new HashMap<>();

    private long turns;

    Sampler(InspectionSettings settings, boolean encodingsOnly) {
        this.settings = settings;
        this.encodingsOnly = encodingsOnly;
    }

    /** Returns a sample of each keyspace, in their order. Those that a budget left out come first the next time. */
    List<Sample> sample(List<Keyspace> keyspaces, List<InspectedNode> servers) {
        List<Sample> samples = keyspaces.stream()
                .map(keyspace -> new Sample(keyspace, servers, cursorsOf(keyspace, servers.size()), settings))
                .toList();
        Deque<Sample> queue = samples.stream()
                .filter(Sample::wantsMore)
                .sorted(Comparator.comparingLong(
                        sample -> lastTurns.getOrDefault(sample.keyspace().name(), 0L)))
                .collect(Collectors.toCollection(ArrayDeque::new));
        Budget budget = new Budget(settings.maxCommands(), settings.maxTime());
        boolean first = true;
        while (!queue.isEmpty() && (first || budget.allows(Sample.CHEAPEST_TURN))) {
            first = false;
            Sample sample = queue.remove();
            lastTurns.put(sample.keyspace().name(), ++turns);
            sample.takeTurn(budget, encodingsOnly);
            if (sample.wantsMore()) {
                queue.add(sample);
            }
        }
        return samples;
    }

    /** One cursor for each node. They start afresh when the number of nodes has changed. */
    private List<KeyCursor> cursorsOf(Keyspace keyspace, int nodes) {
        List<KeyCursor> known = cursors.getOrDefault(keyspace.name(), List.of());
        if (known.size() != nodes) {
            known = Stream.generate(() -> new KeyCursor(keyspace.pattern(), "hash"))
                    .limit(nodes)
                    .toList();
            cursors.put(keyspace.name(), known);
        }
        return known;
    }
}
