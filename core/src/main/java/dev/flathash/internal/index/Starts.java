package dev.flathash.internal.index;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Finds the stored values from which the members of one write are worked out, as an increment's is. An increment takes
 * its turn among this JVM's others, and starts from the value that the one before it left. Any other start is read.
 */
final class Starts {

    private final IndexProtocol protocol;

    /** The increments of indexed values, in the one order in which all writes take their turns. */
    private final Map<ByteBuffer, List<IndexEdit>> increments = new TreeMap<>();

    private final Map<ByteBuffer, Turns.Line> turns = new HashMap<>();

    Starts(List<IndexEdit> edits, IndexProtocol protocol) {
        this.protocol = protocol;
        for (IndexEdit edit : edits) {
            if (edit.isIncrement()) {
                increments
                        .computeIfAbsent(edit.target(), key -> new ArrayList<>())
                        .add(edit);
            }
        }
    }

    /** Gives the changes of an attempt the starts that they lack, and fails those whose start cannot be read. */
    void find(List<IndexedChange> changes) {
        if (changes.isEmpty()) {
            return;
        }
        // A write that holds a turn may not wait for an earlier one, whose holder may be waiting for that.
        boolean mayQueue = turns.isEmpty();
        increments.forEach((target, edits) -> startIncrements(target, edits, mayQueue));
        read(IndexedWrite.edits(changes));
        changes.forEach(
                change -> change.edits().forEach(edit -> edit.unreadable().ifPresent(change::fail)));
    }

    boolean hasTurns() {
        return !turns.isEmpty();
    }

    /** Lets the increments that wait go on at once. */
    void giveUpTurns() {
        turns.values().forEach(Turns.Line::dissolve);
        turns.clear();
    }

    /** Tells the next increment of each value what this write has left. */
    void passTurns(boolean written) {
        turns.forEach((target, line) -> {
            List<IndexEdit> edits = requireNonNull(increments.get(target));
            line.pass(
                    written ? edits.get(edits.size() - 1).after() : edits.get(0).start());
        });
    }

    private void startIncrements(ByteBuffer target, List<IndexEdit> edits, boolean mayQueue) {
        IndexEdit first = edits.get(0);
        Turns.Line line = mayQueue ? protocol.turns.take(target) : null;
        if (line != null) {
            turns.put(target, line);
        }
        if (line != null && line.value() != null) {
            first.startFrom(line.value());
        } else {
            read(List.of(first));
        }
        for (int i = 1; i < edits.size(); i++) {
            if (edits.get(i).lacksStart()) {
                edits.get(i).startFrom(edits.get(i - 1).after());
            }
        }
    }

    /** Makes one round trip for each index that an edit lacks the start of. */
    private void read(List<IndexEdit> edits) {
        Map<Index, List<IndexEdit>> byIndex = new HashMap<>();
        for (IndexEdit edit : edits) {
            if (edit.lacksStart()) {
                byIndex.computeIfAbsent(edit.index(), index -> new ArrayList<>())
                        .add(edit);
            }
        }
        byIndex.forEach((index, unread) -> {
            Iterator<IndexEdit> inOrder = unread.iterator();
            protocol.store
                    .inspect(index, unread.stream().map(IndexEdit::address).toList())
                    .forEachRemaining(page ->
                            page.forEach(held -> inOrder.next().startFrom(held.exists() ? held.stored() : null)));
        });
    }
}
