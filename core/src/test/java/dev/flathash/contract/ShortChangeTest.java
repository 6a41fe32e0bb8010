package dev.flathash.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.flathash.internal.script.Bundle;
import dev.flathash.internal.script.Lifetime;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.script.Tag;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.store.Script;
import dev.flathash.internal.store.ScriptCall;
import dev.flathash.internal.text.Utf8;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** {@code shared/short-change.lua} repeats a little of the rules, so it is held to the results of the full way. */
class ShortChangeTest extends Contract {

    private static final Script ONE = Bundle.script("entity-write");
    private static final Script MANY = Bundle.script("entity-write-all");
    private static final Duration STORED_LIFETIME = Duration.ofHours(1);
    private static final Duration NEW_LIFETIME = Duration.ofHours(2);

    /** The hash has the fields from 0 on, and the change sets those from {@code firstSet} on. */
    record Case(
            int stored,
            boolean expiring,
            int firstSet,
            int sets,
            int maxFields,
            Lifetime lifetime,
            boolean mustExist) {}

    record Effect(Tag tag, Map<String, String> fields, long hoursLeft) {}

    @Test
    void aChangeThatOnlySetsFieldsHasTheSameEffectWithAStepThatChangesNothing() {
        Random random = new Random(7);
        Set<Tag> seen = new HashSet<>();
        for (int i = 0; i < 150; i++) {
            Case given = new Case(
                    random.nextInt(4),
                    random.nextBoolean(),
                    random.nextInt(4),
                    random.nextInt(4),
                    1 + random.nextInt(6),
                    random.nextBoolean() ? Lifetime.NONE : Lifetime.of(NEW_LIFETIME, random.nextBoolean()),
                    random.nextBoolean());

            Effect full = run(given, ONE, true);

            assertThat(run(given, ONE, false)).as("%s alone", given).isEqualTo(full);
            assertThat(run(given, MANY, false)).as("%s in a batch", given).isEqualTo(full);
            seen.add(full.tag());
        }
        assertThat(seen).containsExactlyInAnyOrder(Tag.OK, Tag.ABSENT, Tag.FIELDS);
    }

    @Test
    void moreFieldsThanLuaCanUnpackAtOnceAreAllSet() {
        Case given = new Case(0, false, 0, 5000, 5000, Lifetime.NONE, false);

        assertThat(run(given, ONE, false).fields()).hasSize(5000);
        assertThat(run(given, MANY, false).fields()).hasSize(5000);
    }

    private Effect run(Case given, Script script, boolean withStep) {
        store.call("DEL", "thing");
        for (int field = 0; field < given.stored(); field++) {
            store.call("HSET", "thing", field, "old");
        }
        if (given.expiring()) {
            store.call("PEXPIRE", "thing", STORED_LIFETIME.toMillis());
        }
        ScriptResult result = ScriptResult.of(new HashStore(store.backend()).run(call(given, script, withStep)));
        Tag tag = script == MANY ? ScriptResult.of(result.detail(0)).tag() : result.tag();
        return new Effect(tag, store.hash("thing"), Math.round(store.pttl("thing") / 3_600_000.0));
    }

    private static ScriptCall call(Case given, Script script, boolean withStep) {
        ScriptCall call = script.call(Utf8.encode("thing"));
        if (script == MANY) {
            call.with(1);
        }
        given.lifetime().addTo(call.with(given.maxFields())).with(given.mustExist() ? 1 : 0);
        call.with(2L * given.sets()).with(0).with(withStep ? 3 : 0);
        for (int i = 0; i < given.sets(); i++) {
            call.with(given.firstSet() + i).with(Utf8.encode("new"));
        }
        return withStep
                ? call.with(Stream.of("missing", "other", "").map(Utf8::encode).toList())
                : call;
    }
}
