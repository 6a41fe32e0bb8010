package dev.flathash.internal.entity;

import static java.util.Objects.requireNonNull;

import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.rules.Addition;
import dev.flathash.internal.rules.SizeRules;
import dev.flathash.internal.store.ScriptCall;
import dev.flathash.internal.store.Words;
import dev.flathash.internal.text.Utf8;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The edits of one attempt as the three lists of {@code shared/change.lua}. */
final class EncodedEdits {

    private final Words sets;
    private final Words removals = new Words(0);
    private final Words steps = new Words(0);
    private final SizeRules rules;

    EncodedEdits(List<Edit> edits, List<Edit> amendments, SizeRules rules) {
        this.rules = rules;
        this.sets = new Words(2 * edits.size());
        // An increment is the first step, so that its bounds are the first thing to be judged.
        for (int i = 0; i < edits.size(); i++) {
            if (edits.get(i) instanceof Edit.Add add) {
                add(add);
            }
        }
        edits.forEach(this::encode);
        amendments.forEach(this::encode);
    }

    ScriptCall addTo(ScriptCall call) {
        return call.with(sets.size())
                .with(removals.size())
                .with(steps.size())
                .with(sets)
                .with(removals)
                .with(steps);
    }

    /** Roughly how long they keep a server busy, in arguments. */
    int weight() {
        return sets.size() + removals.size() + 2 * steps.size();
    }

    private void encode(Edit edit) {
        if (edit instanceof Edit.Assignment assignment) {
            assign(assignment);
        } else if (edit instanceof Edit.HiddenField hidden) {
            write(hidden.field(), hidden.value());
        } else if (edit instanceof Edit.Raise raise) {
            step(Step.RAISE, raise.property().field(), Utf8.encode(raise.highest()));
        } else if (edit instanceof SingleUseValues values) {
            values.addTo(this);
        } else if (edit instanceof Edit.ScriptStep step) {
            step(step.step(), step.target(), step.value());
            steps.addAll(step.more());
        }
    }

    private void add(Edit.Add add) {
        if (add.ifMissing() != null) {
            step(Step.DEFAULT, add.property().field(), add.ifMissing());
        }
        steps.add((add.addition() instanceof Addition ? Step.ADD : Step.FLOAT).word());
        steps.addAll(add.addition().arguments());
    }

    private void assign(Edit.Assignment assignment) {
        MappedProperty property = assignment.property();
        byte[] value = assignment.value();
        if (assignment.kind() == Edit.Assignment.Kind.VERBATIM) {
            write(property.field(), value);
            return;
        }
        MappedProperty.Spill spill = assignment.onlyIfNew() ? null : property.spill();
        if (spill != null && assignment.overflows(rules)) {
            write(spill.marker(), ChangeBuilder.MARK);
            write(property.field(), null);
            step(Step.SPILL, Utf8.encode(spill.number()), requireNonNull(value));
            return;
        }
        if (spill != null) {
            write(spill.marker(), null);
            step(Step.DROP, Utf8.encode(spill.number()), ChangeBuilder.NOTHING);
        }
        if (assignment.breaks(rules) && rules.refuses(assignment.bytes())) {
            step(Step.HOLDS, property.field(), Utf8.encode(assignment.bytes()));
        }
        if (assignment.onlyIfNew()) {
            step(Step.INITIAL, property.field(), requireNonNull(value));
        } else {
            write(property.field(), value);
        }
        if (value != null && property.lifetime() != null) {
            step(Step.LIVES, property.field(), property.lifetime());
        }
    }

    private void write(byte[] field, byte @Nullable [] value) {
        if (value == null) {
            removals.add(field);
        } else {
            sets.add(field);
            sets.add(value);
        }
    }

    void step(Step step, byte[] target, byte[] value) {
        steps.add(step.word());
        steps.add(target);
        steps.add(value);
    }
}
