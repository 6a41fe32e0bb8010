package dev.flathash.internal.limit;

import dev.flathash.OutcomeUnknownException;
import dev.flathash.Permit;
import dev.flathash.RateLimiter;
import dev.flathash.RateLimiter.OutagePolicy;
import dev.flathash.RateLimiter.Rate;
import dev.flathash.StoreUnavailableException;
import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.context.KeyspaceContext;
import dev.flathash.internal.keys.Keyspace;
import dev.flathash.internal.keys.Keyspaces;
import dev.flathash.internal.rules.FieldLimit;
import dev.flathash.internal.script.Bundle;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.store.Script;
import dev.flathash.internal.telemetry.Outcome;
import dev.flathash.internal.text.Digests;
import dev.flathash.internal.text.Utf8;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.springframework.util.Assert;

/** What the algorithms share: one hash for each subject, the size rules, the outage policy and the telemetry. */
public final class ScriptedLimiter implements RateLimiter {

    /** The action of a call that names none. */
    public static final String DEFAULT_ACTION = "default";

    private static final Script RESET = Bundle.script("key-delete");

    private final Algorithm algorithm;
    private final HashContext context;
    private final KeyspaceContext scope;
    private final OutagePolicy outagePolicy;

    private ScriptedLimiter(String name, Algorithm algorithm, Consumer<Options> customizer, HashContext context) {
        LimiterOptions options = new LimiterOptions(context.rules());
        customizer.accept(options);
        algorithm.checkFits(options.limits());
        this.algorithm = algorithm;
        this.context = context;
        this.outagePolicy = options.outagePolicy;
        String keyspace = "limit:" + Keyspaces.checkName(name);
        context.keyspaces().find(keyspace).ifPresent(this::checkSameOwner);
        this.scope = context.claim(keyspace, algorithm.owner(), options.limits(), true);
    }

    public static ScriptedLimiter fixedWindow(
            String name, long limit, Duration window, Consumer<Options> options, HashContext context) {
        return new ScriptedLimiter(name, new FixedWindow(limit, window), options, context);
    }

    public static ScriptedLimiter tokenBucket(
            String name, List<Rate> rates, Consumer<Options> options, HashContext context) {
        return new ScriptedLimiter(name, new TokenBucket(rates), options, context);
    }

    @Override
    public Permit tryAcquire(Object subject) {
        return tryAcquire(subject, DEFAULT_ACTION);
    }

    @Override
    public Permit tryAcquire(Object subject, String action) {
        return tryAcquire(subject, action, 1);
    }

    @Override
    public Permit tryAcquire(Object subject, String action, long cost) {
        Assert.notNull(action, "An action must not be null");
        checkCost(cost);
        byte[] key = keyOf(subject);
        byte[] name = nameOf(action);
        try {
            Permit permit = scope.observer()
                    .observe("tryAcquire", () -> acquire(key, name, cost), answer -> Outcome.granted(answer.allowed()));
            context.events().limiterDecided(scope.keyspace().name(), permit.allowed());
            return permit;
        } catch (StoreUnavailableException | OutcomeUnknownException outage) {
            context.events().limiterOutage(scope.keyspace().name(), outagePolicy);
            return switch (outagePolicy) {
                case THROW -> throw outage;
                case ALLOW -> algorithm.exhausted(cost).overruled();
                case DENY -> algorithm.exhausted(cost);
            };
        }
    }

    @Override
    public void reset(Object subject) {
        byte[] key = keyOf(subject);
        scope.observer()
                .observe("reset", () -> context.store().run(RESET.call(key)).number());
    }

    /** Throws {@link IllegalArgumentException} for a cost that no call may have. */
    public void checkCost(long cost) {
        Assert.isTrue(cost > 0, () -> "A cost must be at least 1, but is " + cost);
        algorithm.checkCost(cost);
    }

    private Permit acquire(byte[] key, byte[] action, long cost) {
        FieldLimit fields = new FieldLimit(scope.rules(), key, algorithm.longestField(action));
        ScriptResult result;
        do {
            result = ScriptResult.of(context.store().run(algorithm.call(key, fields.maxFields(), action, cost)));
        } while (fields.needsRetry(result));
        return algorithm.interpret(result, key, cost);
    }

    private byte[] keyOf(Object subject) {
        byte[] id = context.codecs().encodeId(subject);
        return scope.keyspace().key(id.length > Keyspace.MAX_ID_BYTES ? Utf8.encode(Digests.abbreviate(id)) : id);
    }

    private byte[] nameOf(String action) {
        byte[] name = Utf8.encode(action);
        return scope.rules().refuses(algorithm.longestField(name).length)
                ? Utf8.encode(Digests.abbreviate(name))
                : name;
    }

    /** Limiters of one name share their counts, so a shorter window would wipe out those of a longer one. */
    private void checkSameOwner(Keyspace taken) {
        String owner = taken.content().owner();
        Assert.isTrue(
                taken.isForeign() || owner.equals(algorithm.owner()),
                () -> ("Keyspace '%s' belongs to %s, and %s would spoil its counts."
                                + " See \"Give each window its own name\" in FlatHash's CHANGELOG.md.")
                        .formatted(taken.name(), owner, algorithm.owner()));
    }
}
