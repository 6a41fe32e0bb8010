package dev.flathash.autoconfigure.internal.limit.web;

import dev.flathash.Permit;
import dev.flathash.RateLimitExceededException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.web.method.annotation.ExceptionHandlerMethodResolver;
import org.springframework.web.util.UriUtils;

/** The headers and the body of status 429, which Spring MVC, WebFlux and Jersey share. */
final class Refusals {

    /** Written without a message converter, so that neither Jackson nor an {@code Accept} header plays a part. */
    private static final String PROBLEM = """
            {"type":"about:blank","title":"Too Many Requests","status":429,\
            "detail":"Too many requests. Try again in %s s","instance":"%s"}""";

    private static final Pattern NOT_IN_A_PATH = Pattern.compile("[^\\w/%.~!$&'()*+,;=:@-]+");

    private static final int MAX_CAUSES = 16;

    private Refusals() {}

    /** Returns the refusal among an exception's causes. A future, for one, wraps what its task threw. */
    static @Nullable RateLimitExceededException in(Throwable ex) {
        Throwable cause = ex;
        for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++) {
            if (cause instanceof RateLimitExceededException refusal) {
                return refusal;
            }
            cause = cause.getCause();
        }
        return null;
    }

    /** Tells whether a class has a handler that is meant for refusals, and not for all exceptions. */
    static boolean haveHandlerIn(ExceptionHandlerMethodResolver handlers) {
        return !Objects.equals(
                handlers.resolveMethodByExceptionType(RateLimitExceededException.class),
                handlers.resolveMethodByExceptionType(RuntimeException.class));
    }

    /** A grant has the same headers, but for {@code Retry-After}. */
    static void writeHeaders(Permit permit, BiConsumer<String, String> headers) {
        headers.accept("X-RateLimit-Limit", Long.toString(permit.limit()));
        headers.accept("X-RateLimit-Remaining", Long.toString(permit.remaining()));
        headers.accept("X-RateLimit-Reset", seconds(permit.resetAfter()));
        if (!permit.allowed()) {
            headers.accept(HttpHeaders.RETRY_AFTER, seconds(permit.retryAfter()));
        }
    }

    /** The problem detail, in ASCII. */
    static String problem(Permit permit, String path) {
        return PROBLEM.formatted(
                seconds(permit.retryAfter()),
                NOT_IN_A_PATH.matcher(path).replaceAll(odd -> UriUtils.encode(odd.group(), StandardCharsets.UTF_8)));
    }

    /** Rounded up, so that a client that waits as told is let in. */
    private static String seconds(Duration time) {
        return Long.toString(time.plusNanos(999_999_999).toSeconds());
    }
}
