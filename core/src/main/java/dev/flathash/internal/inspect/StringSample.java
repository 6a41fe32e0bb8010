package dev.flathash.internal.inspect;

import dev.flathash.internal.store.Command;
import dev.flathash.internal.store.Master;
import dev.flathash.internal.store.Reply;
import dev.flathash.internal.text.Utf8;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.PermissionDeniedDataAccessException;

/**
 * Counts the strings of a pattern among the first keys that each node lists. A cluster lists keys slot by slot.
 *
 * @param estimatedBytes scaled up from a few strings, and zero if the server does not tell a key's memory
 * @param complete whether every key of the store was passed, so that the count is exact
 */
public record StringSample(long estimatedKeys, long estimatedBytes, boolean complete) {

    private static final int PAGES = 10;
    private static final int MEASURED = 10;

    /** Returns null if the server does not let us list keys. */
    static @Nullable StringSample of(String pattern, List<InspectedNode> servers) {
        try {
            return servers.stream()
                    .map(server -> of(Utf8.encode(pattern), server))
                    .reduce(new StringSample(0, 0, true), StringSample::plus);
        } catch (PermissionDeniedDataAccessException toldByEachKeyspace) {
            return null;
        }
    }

    private static StringSample of(byte[] pattern, InspectedNode server) {
        KeyCursor cursor = new KeyCursor(pattern, "string");
        Budget budget = Budget.unlimited();
        List<Command> measures = new ArrayList<>();
        do {
            cursor.take(Integer.MAX_VALUE, server, budget).stream()
                    .limit(MEASURED - measures.size())
                    .forEach(key -> measures.add(Master.command("MEMORY", "USAGE", key)));
        } while (!cursor.isAtStart() && cursor.turns() < PAGES);
        long keys = Objects.requireNonNullElse(cursor.estimate(server), 0L);
        double bytes = server.askAll(measures, budget).stream()
                .filter(reply -> !Master.declined(reply) && !reply.isNull())
                .collect(Collectors.averagingLong(Reply::number));
        return new StringSample(keys, Math.round(keys * bytes), cursor.hasTakenAllSince(0));
    }

    private StringSample plus(StringSample other) {
        return new StringSample(
                estimatedKeys + other.estimatedKeys, estimatedBytes + other.estimatedBytes, complete && other.complete);
    }
}
