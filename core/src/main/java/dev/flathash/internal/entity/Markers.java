package dev.flathash.internal.entity;

import dev.flathash.internal.mapping.MappedProperty;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The properties for which a script must know beforehand whether another version of the class has stored a long value.
 *
 * <p>Setting a value needs no such knowledge, as a field counts before a marker. The script {@linkplain
 * PendingChange#hasReplacedLongValue reports} the marker afterwards, which costs nothing unless it adds a field.
 */
public final class Markers {

    public static final Markers ALL = new Markers(true, Set.of());

    private static final Markers NONE = new Markers(false, Set.of());

    /**
     * These need no long value, as a save leaves none to renew. The member of one that it replaces is left to the
     * sweeper.
     */
    private static final Set<Step> STEPS_OF_A_SAVE =
            EnumSet.of(Step.NEW, Step.VERSION, Step.EXPIRE, Step.RESAVE, Step.REPORT);

    private final boolean all;
    private final Set<MappedProperty> some;

    private Markers(boolean all, Set<MappedProperty> some) {
        this.all = all;
        this.some = some;
    }

    public static Markers of(MappedProperty... properties) {
        return new Markers(false, Set.copyOf(List.of(properties)));
    }

    /** With {@code reports}, the script learns which fields it adds. */
    static Markers neededBy(List<PendingChange> changes, boolean reports) {
        Set<MappedProperty> some = new HashSet<>();
        for (PendingChange pending : changes) {
            Change change = pending.change();
            boolean saves = change.intent() == Change.Intent.CREATE || change.intent() == Change.Intent.SAVE;
            if (change.intent() == Change.Intent.COPY
                    || (!saves && (change.lifetime().isDeclared() || pending.isAmended()))) {
                return ALL;
            }
            for (Edit edit : change.edits()) {
                if (edit instanceof Edit.Assignment set) {
                    if (set.kind() != Edit.Assignment.Kind.VERBATIM
                            && (set.value() == null || !reports || set.onlyIfNew() || set.breaks(change.rules()))) {
                        some.add(set.property());
                    }
                } else if (edit instanceof Edit.ScriptStep step
                        ? !saves || !STEPS_OF_A_SAVE.contains(step.step())
                        : edit instanceof SingleUseValues) {
                    return ALL;
                }
            }
        }
        return some.isEmpty() ? NONE : new Markers(false, some);
    }

    public boolean isEmpty() {
        return !all && some.isEmpty();
    }

    public boolean include(MappedProperty property) {
        return all || some.contains(property);
    }
}
