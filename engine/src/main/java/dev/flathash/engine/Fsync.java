package dev.flathash.engine;

/**
 * When the journal is forced to the disk. This decides only what a power cut or a crash of the operating system may
 * take: a write is handed to the operating system before it is acknowledged, so it always outlives the process.
 */
public enum Fsync {

    /**
     * Before a write is acknowledged. Concurrent writers share one {@code fsync}. Only {@link
     * HashEngine#executeNoSync} does not wait for it.
     */
    ALWAYS,

    /** Once a second, in the background. */
    EVERY_SECOND
}
