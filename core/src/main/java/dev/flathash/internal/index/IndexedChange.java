package dev.flathash.internal.index;

import dev.flathash.BatchWriteException;
import dev.flathash.OutcomeUnknownException;
import dev.flathash.StoreUnavailableException;
import dev.flathash.internal.entity.Change;
import dev.flathash.internal.entity.Edit;
import dev.flathash.internal.entity.PendingChange;
import dev.flathash.internal.entity.Retry;
import dev.flathash.internal.entity.Step;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.script.Tag;
import dev.flathash.internal.store.Reply;
import dev.flathash.internal.text.Utf8;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DuplicateKeyException;

/** A change to an entity with indexes, over the attempts of its write. {@link IndexedWrite} leads it through them. */
final class IndexedChange {

    /** How far ahead of the store's time an estimate of it may be. Beyond that, a crash would leave a long claim. */
    private static final long LEEWAY = 2_000;

    private static final byte[] NONE = {};

    private final PendingChange pending;
    private final EntityIndexes owner;
    private final List<IndexEdit> edits;

    private boolean apart;
    private byte[] earliest = NONE;
    private byte[] latest = NONE;

    /** The clock of the entity's own node, once that has refused a deadline. */
    private @Nullable Long nodeOffset;

    IndexedChange(PendingChange pending, EntityIndexes owner, List<IndexEdit> edits) {
        this.pending = pending;
        this.owner = owner;
        this.edits = edits;
    }

    PendingChange pending() {
        return pending;
    }

    Change change() {
        return pending.change();
    }

    List<IndexEdit> edits() {
        return edits;
    }

    /** Starts an attempt whose script adds the members. They are never pending, so their deadline has passed. */
    void beginTogether() {
        for (IndexEdit edit : edits) {
            edit.requireMember();
            edit.begin(0);
        }
    }

    /** Starts an attempt whose members are added first. It must reach the entity within so many milliseconds. */
    void beginApart(IndexProtocol protocol, long validity) {
        IndexEdit first =
                edits.stream().filter(IndexEdit::needsMember).findFirst().orElse(null);
        long offset = nodeOffset != null
                ? nodeOffset
                : first == null ? 0 : protocol.storeOffset(first.index(), first.address());
        long now = offset + protocol.tickerMillis();
        apart = true;
        earliest = first == null ? NONE : Utf8.encode(now - LEEWAY);
        latest = first == null ? NONE : Utf8.encode(now + validity);
        edits.forEach(edit -> edit.begin(now + validity));
    }

    /** Adds the step of {@code shared/stamps.lua} to the attempt. */
    void amend() {
        List<byte[]> arguments = new ArrayList<>(2 + 10 * edits.size());
        arguments.add(earliest);
        arguments.add(latest);
        for (IndexEdit edit : edits) {
            edit.addTo(arguments, pending, apart);
        }
        edits.stream()
                .filter(IndexEdit::isIncrement)
                .findFirst()
                .flatMap(IndexEdit::exactSum)
                .ifPresent(pending::amend);
        pending.amend(new Edit.ScriptStep(Step.INDEX, Utf8.encode(arguments.size()), NONE, arguments));
    }

    /** Reads the script's report. Collects the members that are replaced, and returns those that the entity now has. */
    List<Member> written(Reply details, List<Member> replaced, Cleaner cleaner) {
        if (details.size() < 2 || details.at(1).isNull()) {
            // Every stamp is kept.
            return List.of();
        }
        Reply report = details.at(1);
        List<Member> held = new ArrayList<>();
        for (int i = 0; i < edits.size(); i++) {
            IndexEdit edit = edits.get(i);
            byte[] stamp = report.bytesAt(4 * i);
            if (stamp == null || stamp.length > 0) {
                Optional<Member> old = edit.replaced(stamp, valuesAt(report, 4 * i + 1));
                old.ifPresent(replaced::add);
                edit.member().ifPresent(held::add);
                if (old.isEmpty() && edit.needsMember()) {
                    cleaner.sweeperOf(edit.index()).inserted();
                }
                noteReady(report.at(4 * i + 3).number());
            }
        }
        return held;
    }

    /** The edit whose claim the script has refused. */
    IndexEdit refused(ScriptResult refusal) {
        return edits.get((int) refusal.detail(refusal.details().size() - 1).number());
    }

    /** Starts a build if a member went to a shard that is not ready. */
    void noteReady(long ready) {
        if (ready == 0) {
            owner.requestBuild();
        }
    }

    void awaitBuild(Index index) {
        pending.requestRetry(Retry.later(EntityIndexes.beingBuilt(index)));
        owner.ensureBuild(index).ifPresent(this::fail);
    }

    void retryLate(long offset) {
        nodeOffset = offset;
        pending.requestRetry(Retry.now("each attempt took longer than its stamps were valid"));
    }

    /** Corrects the edits that a refusal names. A build's caller must read again instead. */
    void retryStale(Reply stale) {
        for (int i = 0; i < stale.size(); i += 4) {
            IndexEdit edit = edits.get((int) stale.at(i).number());
            edit.requireMember();
            if (edit.dependsOnStart()) {
                edit.startFrom(stale.at(i + 1).number() == 0 ? null : valuesAt(stale, i + 2));
            }
            if (edit.mode() != IndexEdit.Mode.STAMP) {
                pending.requestRetry(Retry.now("other writers kept changing " + edit.index()));
            }
        }
    }

    private static StoredValues valuesAt(Reply reply, int first) {
        return new StoredValues(reply.bytesAt(first), reply.bytesAt(first + 1));
    }

    void failAsDuplicate(Index index) {
        fail(new DuplicateKeyException(
                "%s is %s, and another entity has this value.".formatted(index, index.uniqueness())));
    }

    /** Fails a change that has not been made. That is certain even if the reply of an index was lost. */
    void fail(DataAccessException failure) {
        DataAccessException certain = failure instanceof OutcomeUnknownException
                ? new StoreUnavailableException("Nothing was written, as no reply came from an index", failure)
                : failure;
        pending.fail(certain, BatchWriteException.Outcome.REFUSED);
    }

    boolean was(Tag tag) {
        ScriptResult answer = pending.answer();
        return answer != null && answer.is(tag);
    }

    /** Tells whether the attempt has met an outage or a delay that would also hold up the next write in line. */
    boolean hasToWait() {
        Retry retry = pending.retry();
        return (retry != null && retry.afterPause())
                || (pending.failure() != null && pending.result().endsBatch());
    }
}
