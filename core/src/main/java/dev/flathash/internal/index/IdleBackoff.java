package dev.flathash.internal.index;

/** Has repeated work skip more and more of its turns for as long as it finds nothing. One thread uses it. */
final class IdleBackoff {

    private static final int GROWTH = 4;

    private final int longestInterval;
    private int interval = 1;
    private int left;

    IdleBackoff(int longestInterval) {
        this.longestInterval = longestInterval;
    }

    /** Counts a turn, and tells whether the work is due. */
    boolean isDue() {
        return --left <= 0;
    }

    /** The turns from the last run to the next. */
    int interval() {
        return interval;
    }

    void ran(boolean foundSomething) {
        interval = foundSomething ? 1 : Math.min(GROWTH * interval, longestInterval);
        left = interval;
    }
}
