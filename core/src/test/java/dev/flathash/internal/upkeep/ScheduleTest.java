package dev.flathash.internal.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.flathash.BatchWriteException.Result;
import dev.flathash.internal.job.Run;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScheduleTest {

    private static final UpkeepTiming TIMING = UpkeepTiming.DEFAULTS;
    private static final Schedule LONG_SETTLED = new Schedule(1_000_000, 50_000_000, 86_400_000, 7);

    private final ChoreState state = new ChoreState(new Nothing(), false, TIMING);

    @Test
    void restsGrowFromAMinuteToADayAndStartAgainWhenAPassFindsSomething() {
        List<Long> minutes = new ArrayList<>();
        Schedule schedule = Schedule.begin(0, 0, TIMING);
        for (int pass = 0; pass < 9; pass++) {
            schedule = schedule.afterPass(0, pass == 8 ? Chore.Result.UNSETTLED : Chore.Result.SETTLED, TIMING);
            minutes.add(schedule.due() / 60_000);
        }

        assertThat(minutes).containsExactly(1L, 4L, 16L, 64L, 256L, 1024L, 1440L, 1440L, 1L);
    }

    @Test
    void anInstanceThatJoinsRunningOnesBringsNoPass() {
        assertThat(state.plan(LONG_SETTLED, 1_001_000, 7).schedule()).isEqualTo(LONG_SETTLED);

        assertThat(state.plan(LONG_SETTLED.reportedAt(1_020_000), 1_021_000, 7).schedule())
                .isEqualTo(LONG_SETTLED.reportedAt(1_021_000));
    }

    @Test
    void anInstanceThatFindsNoOtherBringsOneHoweverShortTheGapWas() {
        Schedule waiting = state.plan(LONG_SETTLED, 1_000_001, 7).schedule();
        waiting = state.plan(waiting, 1_020_001, 7).schedule();

        assertThat(state.plan(waiting, 1_030_001, 7).schedule().due()).isEqualTo(1_040_001);
    }

    @Test
    void anOverduePassWaitsForNoSettlingAfterASilenceSoThatShortRunsMakeIt() {
        Schedule leftByAShortRun = state.plan(null, 1_000_000, 7).schedule();

        ChoreState anHourLater = new ChoreState(new Nothing(), false, TIMING);

        assertThat(anHourLater.plan(leftByAShortRun, 4_600_000, 7).schedule().due())
                .isEqualTo(4_600_000);
    }

    @Test
    void otherMastersAndAClockThatWasSetBackBringOne() {
        assertThat(state.plan(LONG_SETTLED, 1_000_000, 8).schedule().due()).isEqualTo(1_010_000);
        assertThat(state.plan(LONG_SETTLED, 5_000, 7).schedule().due()).isEqualTo(15_000);
    }

    @Test
    void aScheduleIsStoredInThisFormatAndAnyOtherTextStartsItAgain() {
        assertThat(LONG_SETTLED.text()).isEqualTo("1000000 50000000 86400000 7");
        assertThat(Schedule.parse("1000000 50000000 86400000 7")).isEqualTo(LONG_SETTLED);
        assertThat(Schedule.parse("soon")).isNull();
    }

    private record Nothing(String name, String jobName) implements Chore {

        Nothing() {
            this("nothing", "nothing");
        }

        @Override
        public Result perform(Run run) {
            return Result.SETTLED;
        }
    }
}
