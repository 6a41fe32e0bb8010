package dev.flathash.internal.index;

import static java.util.Objects.requireNonNull;

import dev.flathash.CrossSlotException;
import dev.flathash.HashRuleViolationException;
import dev.flathash.internal.entity.PendingChange;
import dev.flathash.internal.entity.Retry;
import dev.flathash.internal.entity.WriteSender;
import dev.flathash.internal.entity.WriteSet;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.script.Tag;
import dev.flathash.internal.store.Reply;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.dao.DataAccessException;

/**
 * Sends each attempt of one write so that no index ever holds too little.
 *
 * <p>Where entity and index can share a script, that script checks the unique values, adds the members and writes the
 * entity. The members that it has replaced are removed a moment later.
 *
 * <p>Elsewhere the same edits are sent apart, and a step with nothing to send makes no round trip:
 *
 * <ol>
 *   <li>Add the new members, and wait for the replies.
 *   <li>Send the changes. The script stores value and stamp, or refuses if the deadline has passed.
 *   <li>Remove the members that were replaced, or the new ones after a refusal. After an unknown outcome remove
 *       nothing.
 * </ol>
 */
final class IndexedWrite implements WriteSender {

    private final IndexProtocol protocol;
    private final IndexStore store;
    private final List<IndexedChange> all;
    private final WriteSender entities;
    private final Starts starts;

    private boolean apart;
    private long started;
    private long lastAttempt;

    /** The members that step 1 has added, and that no entity may hold yet. */
    private final Set<Member> unused = new LinkedHashSet<>();

    IndexedWrite(IndexProtocol protocol, List<IndexedChange> all, WriteSender entities) {
        this.protocol = protocol;
        this.store = protocol.store;
        this.all = all;
        this.entities = entities;
        this.starts = new Starts(edits(all), protocol);
    }

    @Override
    public void send(WriteSet writes) {
        boolean allOrNone = !writes.isBatch();
        List<IndexedChange> changes = open();
        List<IndexedChange> sent = List.of();
        try {
            starts.find(changes);
            makeMembers(changes, allOrNone);
            if (apart) {
                addMembers(changes);
            }
            List<IndexedChange> ready = open();
            sent = allOrNone && ready.size() < changes.size() ? List.of() : ready;
            sent.forEach(IndexedChange::amend);
        } catch (DataAccessException failure) {
            writes.fail(failure);
        }

        entities.send(writes);

        List<Member> replaced = new ArrayList<>();
        Map<Index, Map<Member, IndexedChange>> rivals = new HashMap<>();
        for (IndexedChange change : sent) {
            settle(change, replaced, rivals);
        }
        removeMembers(sent, replaced);
        rivals.forEach(this::resolve);
        if (sent.stream().anyMatch(change -> change.was(Tag.OK))) {
            protocol.cleaner.sweepSoon();
        }
        prepareRetry(allOrNone);
    }

    @Override
    public void close() {
        starts.passTurns(!all.isEmpty() && all.get(0).was(Tag.OK));
    }

    /** The changes that this attempt has neither failed nor put off, and that no earlier one has ended. */
    private List<IndexedChange> open() {
        List<IndexedChange> open = new ArrayList<>(all);
        open.removeIf(change -> change.pending().hasEndedAttempt());
        return open;
    }

    /** Decides whether the members travel with the changes or apart, and gives them their stamps. */
    private void makeMembers(List<IndexedChange> changes, boolean allOrNone) {
        apart = !changes.isEmpty()
                && !store.sharesScripts(changes.get(0).edits().get(0).index());
        if (apart) {
            started = protocol.tickerMillis();
            long validity = protocol.validity(lastAttempt);
            changes.forEach(change -> change.beginApart(protocol, validity));
        } else {
            changes.forEach(IndexedChange::beginTogether);
        }
        if (allOrNone && changes.size() > 1) {
            IndexEdit.refuseSecondClaims(edits(changes));
        }
    }

    /** Step 1. A change whose value is taken is still sent, as its script may have another reason to refuse it. */
    private void addMembers(List<IndexedChange> changes) {
        Set<Member> claims = new HashSet<>();
        List<Member> members = new ArrayList<>();
        for (IndexEdit edit : edits(changes)) {
            edit.member().ifPresent(members::add);
            edit.member().filter(member -> edit.claims()).ifPresent(claims::add);
        }
        Map<Member, Reply> replies = store.add(members, claims::contains);
        for (IndexedChange change : changes) {
            for (IndexEdit edit : change.edits()) {
                edit.member().ifPresent(member -> added(change, edit, member, requireNonNull(replies.get(member))));
            }
        }
    }

    private void added(IndexedChange change, IndexEdit edit, Member member, Reply reply) {
        DataAccessException failure = reply.failure();
        if (failure != null) {
            change.fail(failure);
        } else if (!reply.isList()) {
            unused.add(member);
            change.noteReady(reply.number());
        } else if (ScriptResult.of(reply).is(Tag.TAKEN)) {
            edit.refuseFor(reply.at(1).bytes());
        } else if (change.pending().failure() == null) {
            change.awaitBuild(edit.index());
        }
    }

    /** Step 3. */
    private void removeMembers(List<IndexedChange> sent, List<Member> obsolete) {
        if (apart && sent.stream().anyMatch(change -> change.pending().answer() != null)) {
            lastAttempt = protocol.tickerMillis() - started;
            protocol.attemptTook(lastAttempt);
        }
        obsolete.addAll(unused);
        unused.clear();
        if (apart) {
            protocol.cleaner.removeNow(obsolete);
        } else {
            protocol.cleaner.removeSoon(obsolete);
        }
    }

    private void prepareRetry(boolean allOrNone) {
        if (allOrNone && all.size() > 1 && all.stream().anyMatch(change -> change.was(Tag.STALE))) {
            // The script tells of one stale change at a time, so finding out each would take an attempt.
            edits(all).forEach(IndexEdit::requireMember);
            edits(all).forEach(IndexEdit::dropGuess);
        }
        if (starts.hasTurns() && all.stream().anyMatch(IndexedChange::hasToWait)) {
            starts.giveUpTurns();
        }
    }

    /** Interprets the script's answer. It collects the members that are replaced, and those that refused a claim. */
    private void settle(IndexedChange change, List<Member> obsolete, Map<Index, Map<Member, IndexedChange>> rivals) {
        PendingChange pending = change.pending();
        ScriptResult result = pending.answer();
        if (result == null) {
            if (pending.failure() instanceof CrossSlotException
                    && !apart
                    && !store.sharesScripts(change.edits().get(0).index())) {
                // The store has only now learnt that it is sharded.
                pending.requestRetry(Retry.AT_ONCE);
            } else if (pending.retry() == null && !(pending.failure() instanceof HashRuleViolationException)) {
                // The change may have been made.
                change.edits().forEach(edit -> edit.member().ifPresent(unused::remove));
            }
            return;
        }
        switch (result.tag()) {
            case OK ->
                change.written(result.details(), obsolete, protocol.cleaner).forEach(unused::remove);
            case REPLAYED -> change.edits().forEach(edit -> edit.member().ifPresent(unused::remove));
            case LATE -> change.retryLate(protocol.learnTime(result.detail(0).number()));
            case STALE -> change.retryStale(result.details());
            case UNBUILT -> change.awaitBuild(change.refused(result).index());
            case TAKEN -> {
                IndexEdit edit = change.refused(result);
                Member rival = edit.rival(result.details().bytesAt(0));
                if (rival == null) {
                    change.failAsDuplicate(edit.index());
                } else {
                    rivals.computeIfAbsent(edit.index(), index -> new LinkedHashMap<>())
                            .put(rival, change);
                }
            }
            default -> {}
        }
    }

    /** Reads the entities whose members refused claims, to tell a duplicate from a dead or a pending member. */
    private void resolve(Index index, Map<Member, IndexedChange> rivals) {
        try {
            store.check(index, List.copyOf(rivals.keySet())).forEach((rival, finding) -> {
                IndexedChange change = requireNonNull(rivals.get(rival));
                if (finding.valueHeld()) {
                    change.failAsDuplicate(index);
                } else {
                    String reason = finding.dead()
                            ? "its value for %s was held by writes that came and went"
                            : "another write has claimed its value for %s, and has not ended";
                    change.pending().requestRetry(new Retry(!finding.dead(), reason.formatted(index)));
                }
            });
        } catch (DataAccessException failure) {
            rivals.values().forEach(change -> change.fail(failure));
        }
    }

    static List<IndexEdit> edits(List<IndexedChange> changes) {
        List<IndexEdit> edits = new ArrayList<>();
        changes.forEach(change -> edits.addAll(change.edits()));
        return edits;
    }
}
