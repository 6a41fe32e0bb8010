package dev.flathash.internal.migrate;

import dev.flathash.internal.entity.Address;
import dev.flathash.internal.entity.EntityType;
import dev.flathash.internal.job.Run;
import dev.flathash.internal.job.Task;
import dev.flathash.internal.migrate.EntityLocks.Locked;
import dev.flathash.internal.store.HashStore;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.dao.InvalidDataAccessResourceUsageException;

/**
 * Gives every old entity its hash and, if asked, deletes its strings. Then it goes through the hashes, for those whose
 * strings a program that knows nothing of the migration has deleted.
 */
record Backfill(
        HashStore store,
        EntityType<?> type,
        OldCopies olds,
        CopyStates<?> states,
        BackfillRecord record,
        EntityLocks locks,
        CopySynchronizer<?> synchronizer,
        BackfillValidator validator) {

    private static final String STRINGS_GONE =
            "Its old copy is gone. If the entity was deleted, delete the hash. If not, delete its field @old."
                    + " See \"Leave the deleting of old strings to the migration\" in FlatHash's CHANGELOG.md.";

    Task task(boolean removesOld) {
        return run -> new Pass(removesOld, run).perform();
    }

    private final class Pass {

        private final boolean removesOld;
        private final Run run;
        private boolean leftWithoutHash;
        private boolean leftWithoutStrings;

        Pass(boolean removesOld, Run run) {
            this.removesOld = removesOld;
            this.run = run;
        }

        /** A scan that may have skipped keys throws, so the record is written only after two whole passes. */
        void perform() {
            run.inBatches(olds.scanKeys(), keys -> {
                List<Address> entities = olds.entitiesAt(keys, this::meetStray);
                for (Iterator<List<Address>> groups = olds.groups(entities); groups.hasNext(); ) {
                    for (Locked<Address> turn : inTurns(groups.next())) {
                        try (turn) {
                            move(turn.items());
                        }
                    }
                }
            });
            run.inBatches(store.scanKeys(type.scope().keyspace().pattern()), keys -> {
                List<Address> entities = type.addresses().among(keys).stream()
                        .filter(address -> !olds.hasSeparator(address))
                        .toList();
                List<Address> left = withoutStrings(entities).stream()
                        .map(CopyState::address)
                        .toList();
                for (Locked<Address> turn : inTurns(left)) {
                    try (turn) {
                        sweep(turn.items());
                    }
                }
            });
            // Once this backfill is recorded, the hashes that were left without strings would count as deleted.
            if (!run.isDry() && !leftWithoutStrings) {
                record.write(!leftWithoutHash, run.hasFailures());
            }
        }

        private void meetStray(byte[] key) {
            if (!olds.isDropped(key)) {
                run.failed(key, olds.strayReason(key, type.model().type().getSimpleName()));
                return;
            }
            if (removesOld && !run.isDry()) {
                store.run(StringCommands.delete(key)).requireSuccess();
            }
            run.passed(removesOld);
        }

        private Iterable<Locked<Address>> inTurns(List<Address> addresses) {
            return run.isDry() ? locks.none(addresses) : locks.inTurns(addresses, address -> address);
        }

        private void move(List<Address> addresses) {
            Map<Boolean, List<CopyState>> byValidity = statesOf(addresses).stream()
                    .filter(entity -> entity.old().exists())
                    .collect(Collectors.partitioningBy(entity -> validator.passes(entity.old(), run)));
            List<CopyState> valid = byValidity.getOrDefault(true, List.of());
            List<CopyState> invalid = byValidity.getOrDefault(false, List.of());
            leftWithoutHash |= invalid.stream().anyMatch(CopyState::isBehind);
            if (!run.isDry()) {
                // An outdated hash would hide strings that cannot be copied from every later query.
                synchronizer.deleteHashes(
                        invalid.stream().filter(CopyState::isOutdated).toList());
                copy(valid.stream().filter(CopyState::isBehind).toList());
            }
            List<CopyState> overtaken = removesOld && !run.isDry()
                    ? synchronizer.removeOld(
                            valid.stream().filter(CopyState::isDisposable).toList())
                    : List.of();
            valid.forEach(entity -> count(entity, overtaken.contains(entity)));
        }

        private void count(CopyState entity, boolean overtaken) {
            String surplus = entity.old().content().surplus();
            if (overtaken || entity.isConflict() || (removesOld && entity.differs())) {
                run.failed(entity.old().key(), CopyState.CONFLICT);
            } else if (surplus != null) {
                run.failed(entity.old().key(), surplus);
            } else {
                run.passed(removesOld || entity.isBehind());
            }
        }

        /** One key of another type fails the whole read. The entities are then read one by one. */
        private List<CopyState> statesOf(List<Address> addresses) {
            try {
                return states.of(addresses);
            } catch (InvalidDataAccessResourceUsageException noHash) {
                if (addresses.size() == 1) {
                    run.failed(addresses.get(0).key(), noHash);
                    leftWithoutHash = true;
                    return List.of();
                }
                return addresses.stream()
                        .flatMap(address -> statesOf(List.of(address)).stream())
                        .toList();
            }
        }

        /** Looks again after the copy, as a program that takes no lock may have deleted the strings in between. */
        private void copy(List<CopyState> behind) {
            synchronizer.pull(behind);
            synchronizer.deleteHashes(
                    withoutStrings(behind.stream().map(CopyState::address).toList()));
        }

        private List<CopyState> withoutStrings(List<Address> addresses) {
            return states.of(olds.absent(addresses)).stream()
                    .filter(CopyState::lostItsStrings)
                    .toList();
        }

        private void sweep(List<Address> addresses) {
            List<CopyState> entities = withoutStrings(addresses);
            if (!run.isDry()) {
                synchronizer.deleteHashes(
                        entities.stream().filter(CopyState::isOrphan).toList());
            }
            for (CopyState entity : entities) {
                if (entity.isOrphan()) {
                    run.passed(true);
                } else {
                    leftWithoutStrings = true;
                    run.failed(entity.address().key(), STRINGS_GONE);
                }
            }
        }
    }
}
