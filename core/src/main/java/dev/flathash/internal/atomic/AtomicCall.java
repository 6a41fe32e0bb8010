package dev.flathash.internal.atomic;

import dev.flathash.CrossSlotException;
import dev.flathash.HashRuleViolationException;
import dev.flathash.OutcomeUnknownException;
import dev.flathash.RequestIdReusedException;
import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.entity.PendingChange;
import dev.flathash.internal.entity.Retry;
import dev.flathash.internal.entity.WriteSet;
import dev.flathash.internal.retry.Ticker;
import dev.flathash.internal.rules.Addition;
import dev.flathash.internal.script.Bundle;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.script.Tag;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.store.Reply;
import dev.flathash.internal.store.Script;
import dev.flathash.internal.store.ScriptCall;
import dev.flathash.internal.store.Slot;
import dev.flathash.internal.text.Utf8;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.dao.TransientDataAccessException;

/**
 * The steps of one atomic write as a call of {@code atomic-write.lua}. It sends nothing.
 *
 * <p>This is the only write that is repeated after a lost reply, and only with a receipt, which makes a second copy
 * harmless.
 */
final class AtomicCall implements WriteSet {

    private static final Script WRITE = Bundle.script("atomic-write");
    private static final byte[] NONE = {};

    private final List<AtomicStep> steps;
    private final @Nullable Receipt receipt;
    private final byte[][] keys;
    private final List<PendingChange> changes = new ArrayList<>();
    private final HashStore store;
    private final Ticker ticker;
    private final long start;

    private @Nullable ScriptResult reply;
    private @Nullable DataAccessException failure;
    private @Nullable Retry retry;

    /** A refusal from before the script, which stands unless the next attempt finds the receipt. */
    private @Nullable DataAccessException refusal;

    private @Nullable OutcomeUnknownException unanswered;
    private boolean repeated;

    AtomicCall(List<AtomicStep> steps, @Nullable Receipt receipt, HashContext context) {
        String prefix = context.keyspaces().prefix();
        this.store = context.store();
        this.ticker = context.ticker();
        this.start = receipt == null ? 0 : ticker.nanoTime();
        this.steps = steps;
        this.receipt = receipt;
        List<byte[]> all = new ArrayList<>();
        for (AtomicStep step : steps) {
            Collections.addAll(all, step.keys());
            if (step instanceof EntityStep entity) {
                changes.add(entity.pending());
            }
        }
        if (receipt != null) {
            all.addAll(receipt.keys());
        } else if (repeatsKey(steps)) {
            // While a slot moves, a script fails halfway if it comes back to a key that it has removed. With a key
            // that does not exist among the others, the cluster has it wait instead.
            all.add(ReceiptKeys.key(prefix, all.get(0), ""));
        }
        this.keys = all.toArray(byte[][]::new);
    }

    void requireOneSlot() {
        Slot slot = store.slotOf(keys[0]);
        for (int i = 1; i < keys.length; i++) {
            if (!store.slotOf(keys[i]).equals(slot)) {
                throw new CrossSlotException(
                        ("Keys %s and %s are in different slots, so they cannot be written as one. Nothing was written."
                                        + " Give their ids the same hash tag, such as {shop1}, or write each alone.")
                                .formatted(
                                        store.redactor().quote(keys[0]),
                                        store.redactor().quote(keys[i])));
            }
        }
    }

    @Override
    public void beginAttempt() {
        WriteSet.super.beginAttempt();
        failure = null;
        retry = null;
    }

    @Override
    public List<PendingChange> changes() {
        return refusal == null ? changes : List.of();
    }

    @Override
    public List<ScriptCall> encode(List<PendingChange> all) {
        if (refusal != null && receipt != null) {
            // A call with no steps replays the receipt if it is there.
            ScriptCall lookUp =
                    WRITE.read(receipt.keys().toArray(byte[][]::new)).durable();
            return List.of(
                    lookUp.with(receipt.keys().size()).with(receipt.firstLine()).with(NONE));
        }
        ScriptCall call = receipt == null
                ? WRITE.call(keys).with(0).with(NONE).with(NONE)
                : WRITE.call(keys)
                        .with(receipt.keys().size())
                        .with(receipt.firstLine())
                        .with(receipt.retention().toMillis());
        call.declare(keys.length - (receipt == null ? 0 : receipt.keys().size()), PendingChange.namedKeys(all));
        for (AtomicStep step : steps) {
            call.with(boundsOf(step.addition()));
            step.addTo(call);
        }
        return List.of(call);
    }

    @Override
    public void settle(List<Reply> replies) {
        ScriptResult answer = ScriptResult.of(replies.get(0));
        reply = answer;
        for (int i = 0; i < steps.size() && refusal == null; i++) {
            ScriptResult result = resultOf(i, answer);
            if (steps.get(i) instanceof EntityStep step) {
                step.pending().settle(result);
            } else if (steps.get(i) instanceof CounterStep step
                    && step.increment().needsRetry(result)) {
                retry = Retry.AT_ONCE;
            }
        }
    }

    @Override
    public void fail(DataAccessException cause) {
        WriteSet.super.fail(cause);
        failure = cause;
    }

    @Override
    public @Nullable Retry retry() {
        Retry asked = WriteSet.super.retry();
        if (asked != null && failure instanceof CrossSlotException) {
            // An index's shard lay in another slot. The next attempt sends the members to their shards first.
            return asked;
        }
        for (PendingChange change : changes()) {
            DataAccessException own = change.failure();
            if (failure == null && own != null) {
                fail(own);
            }
        }
        return failure != null ? retryAfter(failure) : retry != null ? retry : asked;
    }

    /**
     * Repeats a write whose reply was lost, until the store's timeout has passed. A silent connection uses all of that,
     * so there is one repeat in any case, unless the receipt could be near its end.
     */
    private @Nullable Retry retryAfter(DataAccessException cause) {
        if (receipt == null) {
            return null;
        }
        // A repeat can be refused before its script runs, say for the unique value that its first call took.
        if (cause instanceof DuplicateKeyException || cause instanceof HashRuleViolationException) {
            refusal = cause;
            return Retry.AT_ONCE;
        }
        unanswered = cause instanceof OutcomeUnknownException unknown ? unknown : unanswered;
        boolean lost = unanswered != null || cause.getCause() instanceof OutcomeUnknownException;
        boolean passing = cause instanceof OutcomeUnknownException
                || cause instanceof DataAccessResourceFailureException
                || cause instanceof TransientDataAccessException;
        Duration elapsed = Duration.ofNanos(ticker.nanoTime() - start);
        boolean inTime = (elapsed.compareTo(store.timeout()) < 0
                        || !(repeated || store.timeout().isZero()))
                && elapsed.compareTo(receipt.retention().dividedBy(2)) < 0;
        repeated = true;
        return lost && passing && inTime && !Thread.currentThread().isInterrupted() ? new Retry(true, null) : null;
    }

    /** Only a receipt tells what became of an unanswered attempt. So an error after one leaves the outcome unknown. */
    AtomicResult result() {
        try {
            return interpret();
        } catch (DataAccessException error) {
            if (unanswered == null
                    || error instanceof OutcomeUnknownException
                    || error instanceof RequestIdReusedException) {
                throw error;
            }
            unanswered.addSuppressed(error);
            throw unanswered;
        }
    }

    private AtomicResult interpret() {
        if (failure != null) {
            throw failure;
        }
        ScriptResult answer = Objects.requireNonNull(reply);
        if (answer.is(Tag.REPLAYED)) {
            return Objects.requireNonNull(receipt).replay(answer.details(), steps);
        }
        if (refusal != null) {
            throw refusal;
        }
        return answer.is(Tag.REFUSED)
                ? AtomicResult.refused(steps, refusedAt(answer), resultOf(refusedAt(answer), answer), false)
                : AtomicResult.applied(steps, step -> resultOf(step, answer), false);
    }

    /** A step's own result or, if it has none, the reply that says why. */
    private static ScriptResult resultOf(int step, ScriptResult reply) {
        if (reply.is(Tag.OK)) {
            return ScriptResult.of(reply.detail(step));
        }
        return reply.is(Tag.REFUSED) && refusedAt(reply) == step ? ScriptResult.of(reply.detail(1)) : reply;
    }

    private static byte[] boundsOf(@Nullable Addition addition) {
        if (addition == null || !addition.isNarrowed()) {
            return NONE;
        }
        List<byte[]> ends = addition.allowed().arguments();
        return Utf8.join(ends.get(0), Utf8.encode(" "), ends.get(1));
    }

    private static boolean repeatsKey(List<AtomicStep> steps) {
        Set<ByteBuffer> seen = new HashSet<>();
        return !steps.stream().allMatch(step -> seen.add(ByteBuffer.wrap(step.keys()[0])));
    }

    private static int refusedAt(ScriptResult reply) {
        return (int) reply.detail(0).number();
    }
}
