package dev.flathash.internal.entity;

/**
 * Sends the attempts of one write. The {@link ScriptSender} does that alone, unless a feature wraps it to do more
 * before and after it.
 */
public interface WriteSender extends AutoCloseable {

    /** Makes one attempt, which gives each change a result or asks for a {@link Retry}. A failure is a result too. */
    void send(WriteSet writes);

    /** Is called when the write has ended, in whatever way. */
    @Override
    default void close() {}
}
