package dev.flathash.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.flathash.HashEntity;
import dev.flathash.HashRepository;
import dev.flathash.NearCache;
import dev.flathash.contract.Jobs;
import dev.flathash.contract.Parts;
import dev.flathash.internal.DefaultHashJobs;
import dev.flathash.internal.inspect.DefaultHashInspector;
import dev.flathash.internal.inspect.EncodingListener;
import dev.flathash.internal.inspect.InspectionSettings;
import dev.flathash.internal.migrate.Migrations;
import dev.flathash.internal.script.Bundle;
import dev.flathash.testsupport.RedisServer;
import dev.flathash.testsupport.ServerBuild;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.data.annotation.Id;

/** Operators alert on a server's count of errors, so routine work must not add to it. */
class ServerErrorsTest {

    @NearCache
    @HashEntity("book")
    record Book(@Id long id, String title) {}

    @ParameterizedTest
    @MethodSource("dev.flathash.testsupport.ServerBuild#enabled")
    void routineWorkCountsAsNoError(ServerBuild build) {
        try (RedisServer server = build.start();
                Shop shop = Shop.at(server.address(), Shop.PATIENT);
                DefaultHashJobs jobs = Parts.jobs(shop.context, new Migrations(List.of()), Jobs.RATE)) {
            HashRepository<Book> books = shop.hashes.repository(Book.class);
            DefaultHashInspector inspector = new DefaultHashInspector(
                    shop.context,
                    new InspectionSettings(10, 1000, Duration.ofMinutes(1), false),
                    EncodingListener.NONE);
            Map<String, Runnable> routines = Map.of(
                    "a fill of a near cache",
                    () -> books.findById(books.save(new Book(1, "Emma")).id()),
                    "a background sample",
                    inspector::sampleEncodings,
                    "a health check",
                    () -> shop.context.store().health(Bundle.sources(), ""),
                    "a compaction",
                    () -> {
                        server.client().call("HSET", "book:2", "title", "x".repeat(65));
                        server.client().call("HSET", "book:2", "title", "Short");
                        assertThat(Jobs.completed(jobs.compact("book"))
                                        .progress()
                                        .changed())
                                .isOne();
                    });

            assertThat(routines).allSatisfy((name, routine) -> {
                // The first run connects, and teaches the server its scripts.
                routine.run();
                server.client().call("CONFIG", "RESETSTAT");
                routine.run();
                assertThat(server.client().text("INFO", "errorstats")).as(name).doesNotContain("errorstat_");
            });
            assertThat(shop.application.nearCache("book").puts.sum()).isPositive();

            server.client().call("ACL", "SETUSER", "default", "-config");
            inspector.sampleEncodings();
            inspector.sampleEncodings();
            assertThat(server.client().text("INFO", "errorstats").lines())
                    .as("only the first sample learns that CONFIG is denied")
                    .contains("errorstat_NOPERM:count=1");
        }
    }
}
