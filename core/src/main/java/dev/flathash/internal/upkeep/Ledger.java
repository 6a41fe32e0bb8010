package dev.flathash.internal.upkeep;

import dev.flathash.internal.script.Bundle;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.store.Reply;
import dev.flathash.internal.store.Script;
import dev.flathash.internal.store.ScriptCall;
import dev.flathash.internal.text.Utf8;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * The hash {@code <prefix>{upkeep}}, in which an application's instances keep their schedules, leases and findings.
 *
 * <p>A full store refuses to change it, just when passes are needed to free memory. This instance then remembers the
 * refused values, and acts as if they were stored.
 */
final class Ledger {

    private static final Script LEDGER = Bundle.script("ledger");

    private final HashStore store;
    private final byte[] key;
    private final Map<String, String> refused = new ConcurrentHashMap<>();

    Ledger(HashStore store, String prefix) {
        this.store = store;
        this.key = Utf8.encode(prefix + "{upkeep}");
        store.redactor().reveal(key);
    }

    Snapshot read() {
        return snapshot(store.run(LEDGER.read(key)));
    }

    /** Has the fields read along with the application's next script. A failure counts as no fields. */
    void readWithNextScript(Consumer<Map<String, String>> action) {
        store.readWithNextScript(key, reply -> action.accept(reply.failure() == null ? fields(reply) : Map.of()));
    }

    /** Sets the fields that have not changed since a snapshot, and returns a new one. An empty value deletes. */
    Snapshot replace(Snapshot seen, Map<String, String> values) {
        ScriptCall call = LEDGER.call(key);
        values.forEach((name, value) -> call.with(Utf8.encode(name))
                .with(Utf8.encode(seen.stored().getOrDefault(name, "")))
                .with(Utf8.encode(value)));
        Reply reply = store.run(call);
        if (reply.isWriteRefused()) {
            refused.putAll(values);
            return read();
        }
        refused.keySet().removeAll(values.keySet());
        return snapshot(reply);
    }

    private Snapshot snapshot(Reply reply) {
        ScriptResult result = ScriptResult.of(reply);
        Map<String, String> stored = fields(result.detail(1));
        Map<String, String> fields = new HashMap<>(stored);
        fields.putAll(refused);
        fields.values().removeIf(String::isEmpty);
        return new Snapshot(result.detail(0).number(), fields, stored);
    }

    private static Map<String, String> fields(Reply flat) {
        Map<String, String> fields = new HashMap<>();
        for (int i = 0; i < flat.size(); i += 2) {
            fields.put(flat.at(i).text(), flat.at(i + 1).text());
        }
        return fields;
    }

    /**
     * The ledger at one moment of the store's time, in milliseconds.
     *
     * @param fields what is {@code stored}, with the changes that the store has refused
     */
    record Snapshot(long time, Map<String, String> fields, Map<String, String> stored) {

        /** Returns a field's value, which is empty if there is none. */
        String get(String name) {
            return fields.getOrDefault(name, "");
        }
    }
}
