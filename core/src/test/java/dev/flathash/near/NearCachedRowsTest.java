package dev.flathash.near;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.flathash.HashCache;
import dev.flathash.HashEntity;
import dev.flathash.NearCache;
import dev.flathash.internal.DefaultHashes;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.springframework.data.annotation.Id;

/** A {@link HashCache} of a type that is also near-cached. */
class NearCachedRowsTest extends NearCacheContract {

    @HashEntity(value = "row", ttl = "1h")
    @NearCache
    record Row(@Id long id, String name) {}

    private volatile String name = "Old";

    private HashCache<Long, Row> rows(DefaultHashes owner) {
        return owner.cache(Long.class, Row.class, id -> Optional.of(new Row(id, name)));
    }

    @Test
    void aHitComesFromTheJvmUntilItsOwnEviction() {
        DefaultHashes deaf = withoutReports();
        HashCache<Long, Row> rows = rows(deaf);
        rows.getAll(List.of(1L, 2L, 3L));
        List.of(1L, 2L, 3L).forEach(id -> hold(deaf.repository(Row.class), "row", id));
        if (keepsCopies()) {
            long hits = application.nearCache("row").hits.sum();
            await().until(() -> rows.get(1L).isPresent()
                    && application.nearCache("row").hits.sum() > hits);
        }
        name = "New";

        rows.evict(1L);
        rows.evictAll(List.of(2L, 3L));

        assertThat(rows.getAll(List.of(1L, 2L, 3L)).values())
                .extracting(Row::name)
                .containsExactly("New", "New", "New");
    }

    @Test
    void anEvictionByAnotherInstanceEndsTheCopy() {
        rows((DefaultHashes) hashes).get(1L);
        hold(hashes.repository(Row.class), "row", 1L);
        name = "New";

        rows(open(another())).evict(1L);

        await().until(() ->
                rows((DefaultHashes) hashes).get(1L).orElseThrow().name().equals("New"));
    }
}
