package dev.flathash.internal.inspect;

import dev.flathash.internal.store.Affinity;
import dev.flathash.internal.store.Reply;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A position in one keyspace on one node, kept from sample to sample. Keys that were listed and not yet taken wait
 * here, so that successive samples leave none out. After the last key the cursor begins again.
 */
final class KeyCursor {

    /** How many keys of any kind one {@code SCAN} passes. That holds the server for about a millisecond. */
    private static final int PAGE = 1000;

    private static final String START = "0";

    private final byte[] pattern;
    private final String type;
    private final Deque<byte[]> waiting = new ArrayDeque<>();

    private String position = START;
    private long pages;
    private long found;
    private long turns;
    private long passBegan;
    private Affinity affinity = new Affinity();

    KeyCursor(byte[] pattern, String type) {
        this.pattern = pattern;
        this.type = type;
    }

    long turns() {
        return turns;
    }

    boolean isAtStart() {
        return position.equals(START) && waiting.isEmpty();
    }

    /** Tells whether a pass began after that turn, and has ended. On a new connection it may have skipped keys. */
    boolean hasTakenAllSince(long turn) {
        return passBegan > turn && isAtStart() && !affinity.isBroken();
    }

    void requireUnbroken() {
        affinity.requireUnbroken();
    }

    /** Takes up to so many keys, with one command at most. There may be none although more will follow. */
    List<byte[]> take(int most, InspectedNode server, Budget budget) {
        turns++;
        if (waiting.isEmpty()) {
            list(server, budget);
        }
        List<byte[]> keys = new ArrayList<>();
        while (keys.size() < most && !waiting.isEmpty()) {
            keys.add(waiting.remove());
        }
        return keys;
    }

    private void list(InspectedNode server, Budget budget) {
        if (position.equals(START)) {
            passBegan = turns;
            affinity = new Affinity();
        }
        budget.spend(1);
        Reply page = server.master().askPage(affinity, "SCAN", position, "MATCH", pattern, "COUNT", PAGE, "TYPE", type);
        if (!InspectedNode.answered(page, "SCAN")) {
            return;
        }
        if (position.equals(START)) {
            pages = 0;
            found = 0;
        }
        position = page.at(0).text();
        waiting.addAll(page.at(1).items());
        pages++;
        found += waiting.size();
    }

    /** Scales the keyspace's share of the keys passed so far up to the node. Null before the first page. */
    @Nullable
    Long estimate(InspectedNode server) {
        if (pages == 0) {
            return null;
        }
        return position.equals(START)
                ? found
                : Math.max(found, Math.round((double) found / (pages * PAGE) * server.keys()));
    }
}
