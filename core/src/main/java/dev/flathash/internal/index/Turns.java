package dev.flathash.internal.index;

import dev.flathash.internal.retry.Ticker;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Lines up this JVM's increments of one indexed value. Each is a compare-and-set, so of those that run at once all but
 * one would be refused. In a line, each also learns the value from the one before, and need not read it.
 */
final class Turns {

    /** A line that never empties would win every race, so it leaves a gap for other JVMs now and then. */
    private static final long STREAK = TimeUnit.MILLISECONDS.toNanos(100);

    private static final long GAP = TimeUnit.MILLISECONDS.toNanos(5);

    private final Map<ByteBuffer, Line> lines = new ConcurrentHashMap<>();
    private final Ticker ticker;

    Turns(Ticker ticker) {
        this.ticker = ticker;
    }

    /** Waits for the turn. Returns null, for no turn, if the line was dissolved or the thread is interrupted. */
    @Nullable
    Line take(ByteBuffer key) {
        Line line = lines.compute(key, (same, existing) -> {
            Line joined = existing != null ? existing : new Line(key);
            joined.length++;
            return joined;
        });
        try {
            line.turn.lockInterruptibly();
        } catch (InterruptedException ex) {
            Thread.currentThread().interrupt();
            line.leave();
            return null;
        }
        if (line.dissolved) {
            line.turn.unlock();
            return null;
        }
        if (ticker.nanoTime() - line.streakStart > STREAK) {
            ticker.park(GAP);
            line.streakStart = ticker.nanoTime();
        }
        return line;
    }

    /** The increments of one value. Only the one whose turn it is may use it. */
    final class Line {

        private final ByteBuffer key;
        private final ReentrantLock turn = new ReentrantLock(true);

        private int length;
        private long streakStart = ticker.nanoTime();
        private boolean dissolved;
        private @Nullable StoredValues value;

        private Line(ByteBuffer key) {
            this.key = key;
        }

        /** What the last increment left, if it is known. */
        @Nullable
        StoredValues value() {
            return value;
        }

        void pass(@Nullable StoredValues left) {
            value = left;
            leave();
            turn.unlock();
        }

        /** Releases every waiting thread, so that they do not wait out an outage one after another. */
        void dissolve() {
            dissolved = true;
            lines.remove(key, this);
            turn.unlock();
        }

        private void leave() {
            lines.computeIfPresent(key, (same, line) -> line.equals(this) && --length == 0 ? null : line);
        }
    }
}
