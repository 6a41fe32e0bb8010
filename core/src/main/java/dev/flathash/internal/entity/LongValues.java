package dev.flathash.internal.entity;

import dev.flathash.internal.rules.SizeRules;
import dev.flathash.internal.script.Bundle;
import dev.flathash.internal.store.Batches;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.store.Reply;
import dev.flathash.internal.store.Script;
import java.util.ArrayList;
import java.util.List;

/** Values over the size limit. Such a value may replace one that is at least as long, so that one is measured first. */
final class LongValues {

    private static final Script LENGTH = Bundle.script("entity-length");

    private final List<LongValue> values = new ArrayList<>();

    /** Collects the long values of a change that the rules refuse, or else those that they warn of. */
    void add(Change change, boolean refused) {
        for (int i = 0; i < change.edits().size(); i++) {
            if (change.edits().get(i) instanceof Edit.Assignment set
                    && set.breaks(change.rules())
                    && change.rules().refuses(set.bytes()) == refused) {
                values.add(new LongValue(
                        change.rules(), change.address().key(), set.property().field(), set.bytes()));
            }
        }
    }

    /** Throws or warns for each value that is longer than the one it replaces. Without values, it sends nothing. */
    void compareWithStored(HashStore store, FieldResolver fields) {
        Batches.<LongValue>forEach(values, batch -> {
            List<Reply> stored = store.runAll(batch.stream()
                    .map(value -> fields.resolve(LENGTH.read(value.key()).with(value.field()), Markers.ALL))
                    .toList());
            for (int i = 0; i < batch.size(); i++) {
                LongValue value = batch.get(i);
                if (value.bytes() > stored.get(i).number()) {
                    value.rules().valueTooLong(value.key(), value.field(), value.bytes());
                }
            }
        });
    }

    private record LongValue(SizeRules rules, byte[] key, byte[] field, int bytes) {}
}
