package dev.flathash.internal.index;

import dev.flathash.HashIndex;
import dev.flathash.internal.entity.EntityType;
import dev.flathash.internal.job.Run;
import dev.flathash.internal.store.CursorLostException;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.text.Utf8;
import dev.flathash.internal.upkeep.Chore;
import dev.flathash.internal.upkeep.Upkeep;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The pass that mends the indexes of a type, in the background or as {@code reindex}. It gives every entity its
 * members, and then walks each index to remove the dead members and to count duplicates.
 */
record IndexCheck(
        EntityIndexes indexes, EntityType<?> type, HashStore hashes, IndexStore store, IndexBuild builds, Upkeep upkeep)
        implements Chore {

    /** It names the set of indexes, so a deploy or a rollback that changes the set starts a new schedule. */
    @Override
    public String name() {
        return nameFor(indexes.all());
    }

    @Override
    public String jobName() {
        return "verify-index " + indexes.keyspace();
    }

    /** An index that is not ready is left to its build, which is followed by a pass. */
    @Override
    public Result perform(Run run) {
        if (!run.retrying(indexes::areReady)) {
            return Result.SETTLED;
        }
        if (!indexes.all().isEmpty()) {
            builds.pass(indexes.all(), List.of(), run);
            indexes.all().forEach(index -> walk(index, run));
        }
        UndeclaredIndexes undeclared = UndeclaredIndexes.find(type, indexes.all(), hashes, run);
        undeclared.sweep(run);
        if (indexes.all().isEmpty() && undeclared.shards().isEmpty()) {
            return Result.NOTHING_LEFT;
        }
        // A repair means that some program wrote without keeping the indexes, and it may still be running.
        return run.hasChanges() ? Result.UNSETTLED : Result.SETTLED;
    }

    /** Also builds what is not ready, and removes the indexes that the type no longer declares. */
    void reindex(Run run) {
        UndeclaredIndexes undeclared = UndeclaredIndexes.find(type, indexes.all(), hashes, run);
        builds.rebuild(undeclared.stampFields(), run);
        if (!run.isDry()) {
            run.retrying(() -> store.drop(undeclared.shards()));
        }
        indexes.all().forEach(index -> walk(index, run));
    }

    /** The duplicates that the last pass of any instance has counted. It sends nothing. */
    long duplicatesOf(Index index) {
        String count = upkeep.finding(findingFor(index));
        return count.isEmpty() ? 0 : Long.parseLong(count);
    }

    private void walk(Index index, Run run) {
        boolean unique = index.kind() == HashIndex.Kind.UNIQUE;
        Duplicates duplicates = new Duplicates(index, store);
        for (byte[] shard : index.shards()) {
            run.inBatches(new ShardPages(hashes, shard), batch -> {
                List<Member> members =
                        batch.stream().map(bytes -> new Member(index, bytes)).toList();
                if (!run.isDry()) {
                    store.removeDead(index, members);
                }
                if (unique) {
                    duplicates.report(members, run);
                }
            });
        }
        if (unique && !run.isDry()) {
            if (!run.retrying(() -> store.isReady(index))) {
                throw CursorLostException.because("a part of the index of %s was lost".formatted(index), null);
            }
            long count = duplicates.count();
            run.retrying(() -> upkeep.publish(findingFor(index), count == 0 ? "" : Long.toString(count)));
        }
    }

    private String findingFor(Index index) {
        return nameFor(List.of(index)) + " duplicates";
    }

    private String nameFor(List<Index> some) {
        return some.stream()
                .map(index -> Utf8.decode(index.stampField()))
                .sorted()
                .collect(Collectors.joining("", "indexes{" + indexes.keyspace() + "}", ""));
    }
}
