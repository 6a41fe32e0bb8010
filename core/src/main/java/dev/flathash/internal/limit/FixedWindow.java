package dev.flathash.internal.limit;

import dev.flathash.internal.rules.Addition;
import dev.flathash.internal.rules.RuleSettings;
import dev.flathash.internal.script.Bundle;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.script.Tag;
import dev.flathash.internal.store.Script;
import dev.flathash.internal.store.ScriptCall;
import dev.flathash.internal.text.Durations;
import java.time.Duration;
import org.springframework.format.annotation.DurationFormat;
import org.springframework.format.datetime.standard.DurationFormatterUtils;
import org.springframework.util.Assert;

/** The {@code fixed-window} script. The key's lifetime is the window, so only the store's clock counts. */
final class FixedWindow implements Algorithm {

    private static final Script SCRIPT = Bundle.script("fixed-window");

    private final long limit;
    private final Duration window;

    FixedWindow(long limit, Duration window) {
        Assert.isTrue(limit >= 0, "A limit must not be negative");
        this.limit = limit;
        this.window = Duration.ofMillis(Durations.millis(window, "A window"));
    }

    @Override
    public String owner() {
        return "a fixed window of " + DurationFormatterUtils.print(window, DurationFormat.Style.COMPOSITE);
    }

    @Override
    public void checkFits(RuleSettings limits) {
        Assert.isTrue(
                Addition.fitting(limits.maxValueBytes()).contains(limit),
                () -> "The limit " + limit + " has more digits than maxValueBytes allows");
    }

    /** A limit may be zero, so a cost above it is refused like any other call. */
    @Override
    public void checkCost(long cost) {}

    @Override
    public byte[] longestField(byte[] action) {
        return action;
    }

    @Override
    public ScriptCall call(byte[] key, int maxFields, byte[] action, long cost) {
        return SCRIPT.call(key)
                .with(maxFields)
                .with(action)
                .with(limit - cost)
                .with(window.toMillis())
                .with(cost);
    }

    @Override
    public Decision interpret(ScriptResult result, byte[] key, long cost) {
        boolean allowed = result.isOkUnless(key, Tag.BOUNDS);
        String state = result.detail(0).text();
        int space = state.indexOf(' ');
        long count = Long.parseLong(state, 0, space, 10);
        long millis = Long.parseLong(state, space + 1, state.length(), 10);
        long before = Math.max(0, limit - Math.max(0, count));
        Duration left = millis < 0 ? window : Duration.ofMillis(Math.max(1, millis));
        return allowed
                ? new Decision(true, Math.max(0, before - cost), Duration.ZERO, limit, left)
                : new Decision(false, before, left, limit, left);
    }

    @Override
    public Decision exhausted(long cost) {
        return new Decision(false, 0, window, limit, window);
    }
}
