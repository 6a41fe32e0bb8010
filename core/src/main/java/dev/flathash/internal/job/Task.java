package dev.flathash.internal.job;

/** The work of a job. */
@FunctionalInterface
public interface Task {

    void perform(Run run);

    /** Whether a running job of the same name does this task's work too, so that the caller can be given that job. */
    default boolean mayJoin() {
        return true;
    }
}
