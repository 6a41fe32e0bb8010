package dev.flathash.engine.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.flathash.engine.HashEngine;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples in docs/operate/engine.md and docs/reference/engine-commands.md. */
class EngineExamplesTest {

    @Test
    void theEngineStandsAlone() {
        try (HashEngine engine = HashEngine.builder().build()) {
            engine.execute("HSET", "user:1", "name", "Ada", "points", "10");
            Object points = engine.execute("HINCRBY", "user:1", "points", "5");
            Object values = engine.execute("HMGET", "user:1", "name", "points");

            assertThat(points).isEqualTo(15L);
            assertThat(values).isEqualTo(List.of("Ada", "15"));
        }
    }

    @Test
    void manyWritesShareOneWait(@TempDir Path directory) {
        try (HashEngine engine = HashEngine.builder().directory(directory).build()) {
            for (String key : List.of("user:1", "user:2")) {
                engine.executeNoSync("SET".getBytes(UTF_8), key.getBytes(UTF_8), new byte[0]);
            }
            engine.sync();

            assertThat(engine.execute("DBSIZE")).isEqualTo(2L);
        }
    }

    @Test
    void aDirectoryKeepsTheData(@TempDir Path directory, @TempDir Path backups) {
        HashEngine.Builder builder = HashEngine.builder().directory(directory);
        try (HashEngine engine = builder.build()) {
            engine.execute("HSET", "user:1", "name", "Ada");
        }

        try (HashEngine engine = builder.build()) {
            long keys = engine.exportSnapshot(backups.resolve("snapshot.resp"));

            assertThat(keys).isEqualTo(1);
        }
    }
}
