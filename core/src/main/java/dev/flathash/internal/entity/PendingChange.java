package dev.flathash.internal.entity;

import static java.util.Objects.requireNonNull;

import dev.flathash.BatchWriteException;
import dev.flathash.internal.rules.Addition;
import dev.flathash.internal.rules.FieldLimit;
import dev.flathash.internal.script.Lifetime;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.script.Tag;
import dev.flathash.internal.store.ScriptCall;
import dev.flathash.internal.store.WriteResult;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;

/**
 * A {@link Change} while it is being written. It encodes each attempt, asks the rules about the result, and keeps the
 * limits that they have widened. It sends nothing.
 */
public final class PendingChange {

    /** The place of a detail in the reply of {@code shared/change.lua}. */
    private static final int BESIDE_MARKER = 3;

    private final Change change;
    private final FieldLimit fieldLimit;

    /** The change's edits, as far as the rules have widened them. */
    private List<Edit> edits;

    private final List<Edit> amendments = new ArrayList<>();
    private final List<byte[]> namedKeys = new ArrayList<>();

    private @Nullable EncodedEdits encoded;
    private @Nullable WriteResult<ScriptResult> result;
    private @Nullable Retry retry;

    public PendingChange(Change change) {
        this.change = change;
        this.edits = change.edits();
        this.fieldLimit = new FieldLimit(change.rules(), change.address().key());
        if (change.copiesFields()) {
            fieldLimit.exempt();
        }
    }

    public Change change() {
        return change;
    }

    /** Has this attempt make an edit after the change's own. */
    public void amend(Edit edit) {
        amendments.add(edit);
    }

    /** Has this attempt's script call declare a key that an amendment names. */
    public void declare(byte[] key) {
        namedKeys.add(key);
    }

    /** The keys that amendments of these changes name. One that several name as the same array comes once. */
    public static Collection<byte[]> namedKeys(List<PendingChange> changes) {
        Set<byte[]> keys = Set.of();
        for (PendingChange pending : changes) {
            if (!pending.namedKeys.isEmpty()) {
                keys = keys.isEmpty() ? Collections.newSetFromMap(new IdentityHashMap<>()) : keys;
                keys.addAll(pending.namedKeys);
            }
        }
        return keys;
    }

    /** The result of the latest attempt. */
    public WriteResult<ScriptResult> result() {
        return requireNonNull(result);
    }

    public void fail(DataAccessException failure, BatchWriteException.Outcome otherwise) {
        result = WriteResult.failed(failure, otherwise);
        retry = null;
    }

    /** Takes the script's answer as the result, unless a rule throws or asks for another attempt. */
    public void settle(ScriptResult answer) {
        retry = needsRetry(answer) ? Retry.AT_ONCE : null;
        result = WriteResult.written(answer);
    }

    public void requestRetry(Retry request) {
        retry = request;
    }

    public @Nullable Retry retry() {
        return retry;
    }

    /** What the script has answered to the latest attempt, if anything. */
    public @Nullable ScriptResult answer() {
        return result == null ? null : result.value();
    }

    /** The failure of the latest attempt, if it had one. */
    public @Nullable DataAccessException failure() {
        return result == null ? null : result.failure();
    }

    void beginAttempt() {
        amendments.clear();
        namedKeys.clear();
        encoded = null;
        result = null;
        retry = null;
    }

    public boolean hasEndedAttempt() {
        return result != null || retry != null;
    }

    boolean isFinal() {
        return result != null && retry == null;
    }

    /** Tells whether an integer increment is all there is to do, which has a script of its own. */
    public boolean isSoleAddition() {
        return edits.size() == 1
                && !isAmended()
                && change.address().keys().length == 1
                && edits.get(0) instanceof Edit.Add add
                && add.ifMissing() == null
                && add.addition() instanceof Addition;
    }

    boolean isAmended() {
        return !amendments.isEmpty();
    }

    /** Tells whether the attempt has set a field beside a marker, which is now to be removed with its string. */
    boolean hasReplacedLongValue() {
        ScriptResult answer = answer();
        return answer != null && answer.is(Tag.OK) && answer.details().size() > BESIDE_MARKER;
    }

    EncodedEdits encoded() {
        encoded = encoded != null ? encoded : new EncodedEdits(edits, amendments, change.rules());
        return encoded;
    }

    /** The options of the next attempt. */
    Options options() {
        return new Options(fieldLimit.maxFields(), change.lifetime(), change.intent() == Change.Intent.UPDATE);
    }

    /**
     * Adds the next attempt as the arguments of {@code entity-increment.lua} or {@code entity-write.lua}.
     *
     * @param mustExist refuses an absent entity, as an update does in any case
     */
    public ScriptCall addAloneTo(ScriptCall call, boolean mustExist) {
        int maxFields = fieldLimit.maxFields();
        if (isSoleAddition()) {
            return change.lifetime()
                    .addTo(call.with(maxFields))
                    .with(((Edit.Add) edits.get(0)).addition().arguments());
        }
        boolean required = mustExist || change.intent() == Change.Intent.UPDATE;
        call.with(change.address().keys().length);
        return encoded().addTo(new Options(maxFields, change.lifetime(), required).addTo(call));
    }

    /** Asks each rule about the result of an attempt. A rule that refuses it for good throws. */
    private boolean needsRetry(ScriptResult attempt) {
        if (attempt.is(Tag.SIZE)) {
            throw change.rules()
                    .valueViolation(
                            change.address().key(),
                            attempt.detail(0).bytes(),
                            attempt.detail(1).number());
        }
        for (int i = 0; i < edits.size() && !attempt.is(Tag.OK); i++) {
            Edit wider = edits.get(i).retryAfter(attempt);
            if (wider != null) {
                edits = new ArrayList<>(edits);
                edits.set(i, wider);
                return true;
            }
        }
        return fieldLimit.needsRetry(attempt);
    }

    /** What the changes of one script call have in common. */
    record Options(int maxFields, Lifetime lifetime, boolean mustExist) {

        ScriptCall addTo(ScriptCall call) {
            return lifetime.addTo(call.with(maxFields)).with(mustExist ? 1 : 0);
        }
    }
}
