package dev.flathash.internal.repair;

import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.entity.Address;
import dev.flathash.internal.entity.Change;
import dev.flathash.internal.entity.EntityType;
import dev.flathash.internal.entity.HashOperations;
import dev.flathash.internal.entity.StoredEntity;
import dev.flathash.internal.entity.WriteExecutor;
import dev.flathash.internal.job.Run;
import dev.flathash.internal.job.Task;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.script.Tag;
import dev.flathash.internal.store.Reply;
import dev.flathash.internal.store.WriteResult;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.springframework.dao.DataAccessException;

/**
 * Writes the hashes of one type as its class does now, and then has {@link Compaction} pack them. The changes take the
 * path of every other write, so size rules, indexes and near caches hold for them. A change that another write has
 * overtaken is refused, and its entity is read again.
 */
public final class Rewrite implements Task {

    private static final int ATTEMPTS = 32;

    private final EntityType<?> type;
    private final RewritePlan plan;
    private final HashOperations<?> hashes;
    private final RewriteChanges changes;
    private final Compaction compaction;

    public Rewrite(EntityType<?> type, WriteExecutor executor, RewritePlan plan, HashContext context) {
        this.type = type;
        this.plan = plan;
        this.hashes = new HashOperations<>(type, executor, context);
        this.changes = new RewriteChanges(type, plan);
        this.compaction = new Compaction(context, type.scope().keyspace());
    }

    @Override
    public boolean mayJoin() {
        return !plan.dropsOrConverts();
    }

    @Override
    public void perform(Run run) {
        compaction.pass(run, (keys, thresholds) -> {
            Map<ByteBuffer, Boolean> changed = rewrite(keys, run);
            List<byte[]> passed =
                    changed.keySet().stream().map(ByteBuffer::array).toList();
            // A hash that cannot be compact is still as its class writes it, so that is no problem of this job.
            List<Reply> replies = compaction.compact(passed, thresholds, run);
            for (int i = 0; i < passed.size(); i++) {
                run.passed(changed.getOrDefault(ByteBuffer.wrap(passed.get(i)), false)
                        || Compaction.hasCompacted(replies.get(i)));
            }
        });
    }

    /** Tells for each key whether its hash has changed. A key that had to be left is reported, and missing here. */
    private Map<ByteBuffer, Boolean> rewrite(List<byte[]> keys, Run run) {
        Batch batch = new Batch(keys, run);
        List<Address> left = type.addresses().among(keys);
        for (int attempt = 0; attempt < ATTEMPTS && !left.isEmpty(); attempt++) {
            left = batch.attempt(left);
        }
        left.forEach(address -> batch.leave(address, "Other writes kept changing it. Run the job again."));
        return batch.changed;
    }

    /** The keys of one batch, and what has come of them. */
    private final class Batch {

        private final Map<ByteBuffer, Boolean> changed = new HashMap<>();
        private final Run run;

        Batch(List<byte[]> keys, Run run) {
            this.run = run;
            keys.forEach(key -> changed.put(ByteBuffer.wrap(key), false));
        }

        /** Returns the entities that another write has changed since they were read. */
        List<Address> attempt(List<Address> addresses) {
            List<Address> overtaken = new ArrayList<>();
            hashes.stored(addresses, changes.obsoleteFields())
                    .forEachRemaining(page -> page.stream()
                            .flatMap(entity -> entity.flatMap(this::map).stream())
                            // The changes of one write must have the same number of keys.
                            .collect(Collectors.groupingBy(
                                    change -> change.address().keys().length))
                            .values()
                            .forEach(group -> overtaken.addAll(write(group))));
            return type.addresses().among(overtaken.stream().map(Address::key).toList());
        }

        private Optional<Change> map(StoredEntity stored) {
            try {
                Optional<Change> change = changes.map(stored);
                hashes.checkSizes(change.stream().toList());
                return change;
            } catch (DataAccessException failure) {
                leave(stored.address(), failure);
            } catch (IllegalArgumentException cannotBeStored) {
                leave(stored.address(), String.valueOf(cannotBeStored.getMessage()));
            }
            return Optional.empty();
        }

        private List<Address> write(List<Change> group) {
            if (run.isDry()) {
                group.forEach(
                        change -> changed.put(ByteBuffer.wrap(change.address().key()), true));
                return List.of();
            }
            List<WriteResult<ScriptResult>> results = hashes.writeAll(group);
            List<Address> overtaken = new ArrayList<>();
            for (int i = 0; i < group.size(); i++) {
                Address address = group.get(i).address();
                try {
                    ScriptResult result = results.get(i).orThrow();
                    if (result.is(Tag.CONFLICT)) {
                        overtaken.add(address);
                    } else if (result.is(Tag.FIELDS)) {
                        leave(address, "It has too many fields to take one more.");
                    } else {
                        changed.put(ByteBuffer.wrap(address.key()), result.isOkUnless(address.key(), Tag.ABSENT));
                    }
                } catch (DataAccessException failure) {
                    leave(address, failure);
                }
            }
            return overtaken;
        }

        private void leave(Address address, DataAccessException failure) {
            changed.remove(ByteBuffer.wrap(address.key()));
            run.failed(address.key(), failure);
        }

        void leave(Address address, String reason) {
            changed.remove(ByteBuffer.wrap(address.key()));
            run.failed(address.key(), reason);
        }
    }
}
