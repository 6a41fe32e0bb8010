package dev.flathash.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.flathash.HashEntity;
import dev.flathash.Hashes;
import dev.flathash.contract.Application;
import dev.flathash.contract.Contract;
import dev.flathash.contract.CountingBackend;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.data.annotation.Id;

/** The counts of arguments that docs/operate/redis.md gives for ElastiCache Serverless. */
class ManagedServicesTest extends Contract {

    private static final int MOST_ARGUMENTS = 3_999;

    @HashEntity("wide")
    record Wide(@Id String id, int a, int b, int c, int d, int e, int f, int g, int h, int i, int j, int k) {}

    @Test
    void theLargestCallsThatTheManualAllowsFitARequest() {
        CountingBackend backend = new CountingBackend(store.backend());
        Hashes counted = new Application(backend).hashes();

        counted.atomically(write -> {
            write.once("r1");
            IntStream.range(0, 100).forEach(id -> write.insert(new Wide("{s}" + id, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1)));
        });
        assertThat(backend.lastTrip().get(0).words().length).isBetween(100 * (14 + 2 * 12), MOST_ARGUMENTS);

        counted.counters("cart", Integer.class)
                .subtract(1, IntStream.range(0, 798).boxed().collect(Collectors.toMap(sku -> sku, sku -> 1L)));
        assertThat(backend.lastTrip().get(0).words().length).isBetween(MOST_ARGUMENTS - 4, MOST_ARGUMENTS);
    }
}
