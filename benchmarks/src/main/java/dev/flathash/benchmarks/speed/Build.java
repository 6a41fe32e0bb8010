package dev.flathash.benchmarks.speed;

import static java.util.Objects.requireNonNull;

import dev.flathash.testsupport.Address;
import dev.flathash.testsupport.RedisServer;
import dev.flathash.testsupport.ServerBuild;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;
import org.springframework.util.FileSystemUtils;
import org.springframework.util.ReflectionUtils;

/**
 * FlatHash's lane of a contest, as one build runs it with its own benchmark code. Each build has a server and a copy of
 * every library to itself, so that neither shapes what the JIT compiler makes of the other.
 */
final class Build implements Entrant {

    /** Benchmarks run in their module's directory. */
    static final Path CURRENT = Path.of("..");

    static final Path RELEASE = Path.of("target/release");

    private final RedisServer redis = ServerBuild.REDIS_8_8.start();
    private final Object profiles;
    private final Object operation;
    private final Method call;

    Build(Path tree, String title) throws IOException, ReflectiveOperationException {
        ClassLoader loader = loaderOf(tree);
        ClassLoader own = ClassUtils.overrideThreadContextClassLoader(loader);
        try {
            Object contest = requireNonNull(ReflectionUtils.invokeMethod(
                    method(loader.loadClass(Contest.class.getName()), "titled"), null, title));
            Object lane = ((List<?>) read(contest, "lanes")).get(0);
            Object address = loader.loadClass(Address.class.getName())
                    .getConstructors()[0]
                    .newInstance("127.0.0.1", redis.port());
            profiles = requireNonNull(invoke(read(lane, "contender"), "open", address));
            invoke(profiles, "fill", read(lane, "entities"));
            operation = read(contest, "operation");
            call = method(operation.getClass(), "call");
        } finally {
            Thread.currentThread().setContextClassLoader(own);
        }
    }

    /** Unpacks the latest release from git history, and compiles it. */
    static void compileRelease() throws IOException, InterruptedException {
        FileSystemUtils.deleteRecursively(RELEASE);
        String tree = Files.createDirectories(RELEASE).toAbsolutePath().toString();
        run("bash", CURRENT.resolve(".ci/latest-release").toString(), tree);
        run("mvn", "-q", "-f", tree, "-Pbenchmarks", "-pl", "benchmarks", "-am", "-Dquick", "compile");
    }

    @Override
    public void call(long id, Consumer<Object> results) {
        ReflectionUtils.invokeMethod(call, operation, profiles, id, results);
    }

    @Override
    public void close() {
        try (redis) {
            invoke(profiles, "close");
        }
    }

    /** The compiled modules of a source tree, and the libraries of this run. */
    private static ClassLoader loaderOf(Path tree) throws IOException {
        List<URL> path = new ArrayList<>();
        for (String module :
                List.of("benchmarks", "autoconfigure", "core", "engine", "tests/support", "test-support")) {
            path.add(tree.resolve(module).resolve("target/classes").toUri().toURL());
        }
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (entry.endsWith(".jar") && !new File(entry).getName().startsWith("flathash-")) {
                path.add(Path.of(entry).toUri().toURL());
            }
        }
        return new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    }

    private static void run(String... command) throws IOException, InterruptedException {
        Assert.state(new ProcessBuilder(command).inheritIO().start().waitFor() == 0, "The release was not built");
    }

    private static Object read(Object target, String name) {
        return requireNonNull(new DirectFieldAccessor(target).getPropertyValue(name));
    }

    private static @Nullable Object invoke(Object target, String name, Object... arguments) {
        return ReflectionUtils.invokeMethod(method(target.getClass(), name), target, arguments);
    }

    private static Method method(Class<?> type, String name) {
        Method method = requireNonNull(ReflectionUtils.findMethod(type, name, (Class<?>[]) null), name);
        ReflectionUtils.makeAccessible(method);
        return method;
    }
}
