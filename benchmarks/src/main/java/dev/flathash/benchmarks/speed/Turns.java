package dev.flathash.benchmarks.speed;

import dev.flathash.testsupport.Address;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;
import org.openjdk.jmh.infra.Control;
import org.openjdk.jmh.infra.ThreadParams;

/**
 * The one JMH benchmark. Each iteration belongs to the next lane of a contest, so that the machine's noise, which lasts
 * longer than an iteration, falls on all lanes alike.
 */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the set-up.
public class Turns {

    private static final long IDLE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    @Param("")
    public String title;

    @Param("0")
    public int redisPort;

    private Contest contest;
    private List<Entrant> entrants;
    private int iteration;
    private Contest.Lane lane;
    private Entrant entrant;

    @Setup(Level.Trial)
    public void open() throws IOException, ReflectiveOperationException {
        contest = Contest.titled(title);
        String released = contest.titleInRelease();
        entrants = released != null
                ? List.of(new Build(Build.CURRENT, released), new Build(Build.RELEASE, released))
                : contest.lanes().stream()
                        .map(each -> Entrant.of(each, contest.operation(), new Address("127.0.0.1", redisPort)))
                        .toList();
    }

    @Setup(Level.Iteration)
    public void takeTurn() {
        int index = contest.laneOf(iteration++);
        lane = contest.lanes().get(index);
        entrant = entrants.get(index);
    }

    /** Each thread draws from ids of its own. One that the lane has no use for sits the iteration out. */
    @Benchmark
    public void call(ThreadParams thread, Control control, Blackhole results) {
        if (thread.getThreadIndex() < lane.threads()) {
            int share = lane.entities() / lane.threads();
            long id = 1
                    + (long) thread.getThreadIndex() * share
                    + ThreadLocalRandom.current().nextInt(share);
            entrant.call(id, results::consume);
            return;
        }
        // JMH adds up the threads' own rates, so a call that returned at once could count for millions a second.
        do {
            LockSupport.parkNanos(IDLE_NANOS);
        } while (control.startMeasurement && !control.stopMeasurement);
    }

    @TearDown(Level.Trial)
    public void close() {
        entrants.forEach(Entrant::close);
    }
}
