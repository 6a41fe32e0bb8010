package dev.flathash.internal.entity;

import dev.flathash.internal.mapping.MappedProperty;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * The properties for which a script must know beforehand whether another version of the class has stored a long value.
 *
 * <p>Setting a value needs no such knowledge, as a field counts before a marker. The script {@linkplain
 * PendingChange#hasReplacedLongValue reports} the marker afterwards, which costs nothing unless it adds a field.
 */
public final class Markers {

    public static final Markers ALL = new Markers(true, new BitSet());

    private static final Markers NONE = new Markers(false, new BitSet());

    /**
     * These need no long value, as a save leaves none to renew. The member of one that it replaces is left to the
     * sweeper.
     */
    private static final Set<Step> STEPS_OF_A_SAVE =
            EnumSet.of(Step.NEW, Step.VERSION, Step.EXPIRE, Step.RESAVE, Step.REPORT);

    private final boolean all;

    /** By index. A property of another type with the same index is looked for too, which does no harm. */
    private final BitSet some;

    private Markers(boolean all, BitSet some) {
        this.all = all;
        this.some = some;
    }

    public static Markers of(MappedProperty property) {
        return NONE.and(property);
    }

    /** With {@code reports}, the script learns which fields it adds. */
    static Markers neededBy(List<PendingChange> changes, boolean reports) {
        Markers needed = NONE;
        for (int i = 0; i < changes.size() && !needed.all; i++) {
            needed = needed.and(changes.get(i), reports);
        }
        return needed;
    }

    public boolean isEmpty() {
        return !all && some.isEmpty();
    }

    public boolean include(MappedProperty property) {
        return all || some.get(property.index());
    }

    private Markers and(PendingChange pending, boolean reports) {
        Change change = pending.change();
        boolean saves = change.intent() == Change.Intent.CREATE || change.intent() == Change.Intent.SAVE;
        if (change.intent() == Change.Intent.COPY
                || (!saves && (change.lifetime().isDeclared() || pending.isAmended()))) {
            return ALL;
        }
        Markers needed = this;
        for (int i = 0; i < change.edits().size(); i++) {
            Edit edit = change.edits().get(i);
            if (edit instanceof Edit.Assignment set && set.kind() != Edit.Assignment.Kind.VERBATIM) {
                boolean depends = set.value() == null || !reports || set.onlyIfNew() || set.breaks(change.rules());
                needed = depends ? needed.and(set.property()) : needed;
            } else if (edit instanceof SingleUseValues
                    || (edit instanceof Edit.ScriptStep step && !(saves && STEPS_OF_A_SAVE.contains(step.step())))) {
                return ALL;
            }
        }
        return needed;
    }

    public Markers and(MappedProperty property) {
        if (include(property)) {
            return this;
        }
        BitSet more = (BitSet) some.clone();
        more.set(property.index());
        return new Markers(false, more);
    }
}
