package dev.flathash.internal.inspect;

import dev.flathash.inspect.Thresholds;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.store.Master;
import dev.flathash.internal.store.Reply;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The sizes up to which a server keeps a hash compact.
 *
 * @param entries the most fields
 * @param valueBytes the most bytes in a field's name or value
 * @param assumed whether the server would not tell, so that these are Redis's defaults
 */
public record ServerThresholds(long entries, long valueBytes, boolean assumed) implements Thresholds {

    static final ServerThresholds ASSUMED = new ServerThresholds(512, 64, true);

    /** Asks every node, and returns the lowest of each: a hash within them is compact wherever it lies. */
    public static ServerThresholds of(HashStore store) {
        return lowest(store.masters().stream().map(ServerThresholds::of));
    }

    static ServerThresholds of(Master master) {
        Reply reply = master.ask("CONFIG", "GET", "hash-max-*");
        if (Master.declined(reply)) {
            return ASSUMED;
        }
        Map<String, Reply> settings = new HashMap<>();
        for (int i = 0; i < reply.size(); i += 2) {
            // Redis 6.2 has only the old names. Later servers may list both, with the same values.
            settings.put(reply.at(i).text().replace("ziplist", "listpack"), reply.at(i + 1));
        }
        Reply entries = settings.get("hash-max-listpack-entries");
        Reply value = settings.get("hash-max-listpack-value");
        return entries == null || value == null
                ? ASSUMED
                : new ServerThresholds(entries.number(), value.number(), false);
    }

    static ServerThresholds lowest(Stream<ServerThresholds> ofNodes) {
        return ofNodes.reduce((a, b) -> new ServerThresholds(
                        Math.min(a.entries, b.entries), Math.min(a.valueBytes, b.valueBytes), a.assumed || b.assumed))
                .orElse(ASSUMED);
    }
}
