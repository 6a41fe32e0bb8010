package dev.flathash.benchmarks.speed;

import dev.flathash.benchmarks.Estimate;
import dev.flathash.benchmarks.Measurement;
import dev.flathash.testsupport.RedisServer;
import dev.flathash.testsupport.ServerBuild;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs a contest in a JVM of its own, and compares the lanes round by round. */
public final class Speed implements Measurement {

    /** Even, so that the measured rounds begin as the first did. */
    private static final int WARM_ROUNDS = 8;

    private static final int ROUNDS = 20;

    /** Two builds differ by a few percent, and each has all of its libraries to warm up. */
    private static final int TIMES_LONGER_FOR_BUILDS = 3;

    private static boolean releaseIsCompiled;

    private final Contest contest;

    private Speed(Contest contest) {
        this.contest = contest;
    }

    public static List<Speed> all() {
        return Contest.all().stream().map(Speed::new).toList();
    }

    @Override
    public String title() {
        return contest.title();
    }

    @Override
    public void run() throws RunnerException, IOException, InterruptedException {
        if (contest.titleInRelease() != null && !releaseIsCompiled) {
            Build.compileRelease();
            releaseIsCompiled = true;
        }
        double[][] rates = rates();
        Measurement.header("", "Calls a second", "First row against this");
        for (int lane = 0; lane < rates.length; lane++) {
            Measurement.row(
                    contest.lanes().get(lane).label(),
                    String.format(
                            Locale.ROOT, "%,.0f", Estimate.mean(rates[lane]).value()),
                    lane == 0 ? "" : Estimate.ratio(rates[0], rates[lane]).format("%.2f"));
        }
    }

    /** Calls a second, by lane and round. */
    private double[][] rates() throws RunnerException {
        int lanes = contest.lanes().size();
        int longer = contest.titleInRelease() == null ? 1 : TIMES_LONGER_FOR_BUILDS;
        try (RedisServer redis = ServerBuild.REDIS_8_8.start()) {
            Options options = new OptionsBuilder()
                    .include(Turns.class.getName())
                    .param("title", contest.title())
                    .param("redisPort", Integer.toString(redis.port()))
                    .threads(contest.threads())
                    .forks(1)
                    .jvmArgsAppend("-Xms3g", "-Xmx3g", "-XX:+AlwaysPreTouch")
                    .warmupIterations(longer * WARM_ROUNDS * lanes)
                    .warmupTime(TimeValue.milliseconds(300))
                    .measurementIterations(longer * ROUNDS * lanes)
                    .measurementTime(TimeValue.milliseconds(200))
                    .shouldFailOnError(true)
                    .verbosity(VerboseMode.SILENT)
                    .build();
            double[][] rates = new double[lanes][longer * ROUNDS];
            int iteration = 0;
            for (IterationResult result :
                    new Runner(options).runSingle().getAggregatedResult().getIterationResults()) {
                rates[contest.laneOf(iteration)][iteration / lanes] =
                        result.getPrimaryResult().getScore();
                iteration++;
            }
            return rates;
        }
    }
}
