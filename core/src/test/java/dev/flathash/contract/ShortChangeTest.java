package dev.flathash.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.flathash.HashEntity;
import dev.flathash.HashRepository;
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
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.data.annotation.Id;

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

    @HashEntity("pair")
    record Pair(@Id long id, String a, String b) {}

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

    @Test
    void eachChangeOfABatchFindsItsArgumentsWhicheverWayTheOneBeforeTook() {
        HashRepository<Pair> pairs = hashes.repository(Pair.class);
        store.call("SET", "pair:2", "no hash");
        pairs.save(new Pair(4, "old", "old"));
        List<Pair> batch = List.of(
                new Pair(1, "a", "b"),
                new Pair(2, "a", "b"),
                new Pair(3, "0", "0"),
                new Pair(4, null, "c"),
                new Pair(5, "", ""));

        assertThatThrownBy(() -> pairs.saveAll(batch)).hasMessageContaining("{WRITTEN=4, REFUSED=1}");

        assertThat(pairs.findAllById(List.of(1, 3, 4, 5)))
                .containsExactly(batch.get(0), batch.get(2), batch.get(3), batch.get(4));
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
