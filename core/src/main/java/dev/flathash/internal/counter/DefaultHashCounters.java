package dev.flathash.internal.counter;

import dev.flathash.Bounds;
import dev.flathash.HashCounters;
import dev.flathash.Increment;
import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.context.KeyspaceContext;
import dev.flathash.internal.keys.Keyspace;
import dev.flathash.internal.keys.Keyspaces;
import dev.flathash.internal.rules.Addition;
import dev.flathash.internal.rules.FieldLimit;
import dev.flathash.internal.rules.RuleSettings;
import dev.flathash.internal.script.Bundle;
import dev.flathash.internal.script.Lifetime;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.script.StartRange;
import dev.flathash.internal.script.Tag;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.store.Script;
import dev.flathash.internal.store.ScriptCall;
import dev.flathash.internal.telemetry.Outcome;
import dev.flathash.internal.text.Codecs;
import dev.flathash.internal.text.Utf8;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.springframework.dao.DataRetrievalFailureException;
import org.springframework.dao.InvalidDataAccessResourceUsageException;
import org.springframework.util.Assert;

/** Counters on the {@code counter-*} scripts. */
public final class DefaultHashCounters<F> implements HashCounters<F> {

    private static final Script SET = Bundle.script("counter-set");
    private static final Script SUBTRACT = Bundle.script("counter-subtract");
    private static final Script DRAIN = Bundle.script("counter-drain");
    private static final Script RESTORE = Bundle.script("counter-restore");

    private static final byte[] NOTHING = {};

    private final HashStore store;
    private final Codecs codecs;
    private final KeyspaceContext scope;
    private final CounterFields<F> fields;
    private final Bounds bounds;
    private final boolean removeAtZero;
    private final Lifetime lifetime;

    public DefaultHashCounters(String name, Class<F> fieldType, Consumer<Options> customizer, HashContext context) {
        CounterOptions options = new CounterOptions(context.rules());
        customizer.accept(options);
        Assert.isTrue(
                !options.removeAtZero || options.bounds.contains(0),
                () -> "Counters '%s' are removed at zero, which is outside their bounds %s"
                        .formatted(name, options.bounds));
        this.store = context.store();
        this.codecs = context.codecs();
        this.fields = new CounterFields<>(codecs.require(fieldType, "the name of a counter"), context.redactor());
        this.bounds = options.bounds;
        this.removeAtZero = options.removeAtZero;
        this.lifetime = options.lifetime;
        this.scope = context.claim(Keyspaces.checkName(name), "counters", options.limits(), lifetime.isDeclared());
    }

    @Override
    public Increment increment(Object owner, F field, long delta) {
        return prepare(owner, field, delta).send(store);
    }

    /** Maps an increment, which may be sent with other writes. */
    public CounterIncrement prepare(Object owner, F field, long delta) {
        return new CounterIncrement(
                scope, key(owner), fields.encode(field), delta, StartRange.of(delta, bounds), lifetime, removeAtZero);
    }

    public boolean isIn(HashStore candidate) {
        return store.equals(candidate);
    }

    @Override
    public boolean set(Object owner, F field, long value) {
        byte[] key = key(owner);
        byte[] name = fields.encode(field);
        return scope.observer().observe("set", () -> bounds.contains(value) && set(key, name, value), Outcome::granted);
    }

    private boolean set(byte[] key, byte[] name, long value) {
        byte[] digits = encode(value);
        if (digits.length > scope.rules().maxValueBytes()
                && digits.length
                        > store.lengths(List.of(key), List.of(name)).get(0).number()) {
            scope.rules().valueTooLong(key, name, digits.length);
        }
        FieldLimit limit = new FieldLimit(scope.rules(), key, name);
        ScriptResult result;
        do {
            result = write(key, limit.maxFields(), name, digits);
        } while (limit.needsRetry(result));
        return true;
    }

    @Override
    public boolean remove(Object owner, F field) {
        if (cannotExist(owner)) {
            return false;
        }
        byte[] key = key(owner);
        byte[] name = fields.encode(field);
        return scope.observer()
                .observe("remove", () -> write(key, 0, name, NOTHING).detail(0).number() == 1, Outcome::found);
    }

    private ScriptResult write(byte[] key, int maxFields, byte[] name, byte[] digits) {
        return ScriptResult.of(store.run(
                lifetime.addTo(SET.call(key).with(maxFields)).with(name).with(digits)));
    }

    @Override
    public long get(Object owner, F field) {
        if (cannotExist(owner)) {
            return 0;
        }
        byte[] key = key(owner);
        byte[] name = fields.encode(field);
        return scope.observer()
                .observe("get", () -> fields.count(store.fields(key, name).bytesAt(0), key, name));
    }

    @Override
    public Map<F, Long> getAll(Object owner) {
        if (cannotExist(owner)) {
            return Map.of();
        }
        byte[] key = key(owner);
        return scope.observer().observe("getAll", () -> fields.decode(store.scanFields(key), key));
    }

    @Override
    public Map<F, Long> drain(Object owner) {
        if (cannotExist(owner)) {
            return Map.of();
        }
        byte[] key = key(owner);
        return scope.observer().observe("drain", () -> drain(key));
    }

    private Map<F, Long> drain(byte[] key) {
        ScriptResult result = ScriptResult.of(store.run(DRAIN.call(key).with(RuleSettings.FIELD_CEILING)));
        if (!result.isOkUnless(key, Tag.FIELDS)) {
            throw new InvalidDataAccessResourceUsageException(
                    "Key %s has %d fields, and %d can be drained in one step. Use getAll and subtract."
                            .formatted(
                                    store.redactor().quote(key),
                                    result.detail(0).number(),
                                    RuleSettings.FIELD_CEILING));
        }
        List<byte[]> drained = result.detail(0).items();
        try {
            return fields.decode(List.of(drained).iterator(), key);
        } catch (DataRetrievalFailureException unreadableName) {
            // The script cannot check that a name decodes. The counts go back, so that none is lost.
            store.run(RESTORE.call(key).with(result.detail(1).number()).with(drained))
                    .requireSuccess();
            throw unreadableName;
        }
    }

    @Override
    public void subtract(Object owner, Map<F, Long> amounts) {
        Assert.isTrue(amounts.size() <= RuleSettings.FIELD_CEILING, "At most 5,000 amounts can be subtracted at once");
        byte[] key = key(owner);
        scope.observer().observe("subtract", () -> subtract(key, amounts));
    }

    private ScriptResult subtract(byte[] key, Map<F, Long> amounts) {
        Bounds fitting = Addition.fitting(scope.rules().maxValueBytes());
        ScriptCall call = lifetime.addTo(SUBTRACT.call(key)).with(removeAtZero ? 1 : 0);
        amounts.forEach((field, amount) -> {
            Assert.isTrue(amount != null && amount != Long.MIN_VALUE, "An amount must not be null or Long.MIN_VALUE");
            if (amount != 0) {
                long stop = amount > 0 ? bounds.min() : bounds.max();
                boolean stops = stop != Long.MIN_VALUE && stop != Long.MAX_VALUE && fitting.contains(stop);
                call.with(fields.encode(field))
                        .with(-amount)
                        .with(StartRange.of(-amount, stops ? bounds : fitting).arguments())
                        .with(stops ? Utf8.encode(stop) : NOTHING);
            }
        });
        return ScriptResult.of(store.run(call)).requireOk(key);
    }

    /** A value as it is stored, where nothing stands for a removed field. */
    private byte[] encode(long value) {
        return removeAtZero && value == 0 ? NOTHING : Utf8.encode(value);
    }

    private boolean cannotExist(Object owner) {
        return !Keyspace.allows(codecs.encodeId(owner));
    }

    private byte[] key(Object owner) {
        return scope.keyspace().key(codecs.encodeId(owner));
    }
}
