package dev.flathash.internal.store;

import dev.flathash.CrossSlotException;
import dev.flathash.OutcomeUnknownException;
import dev.flathash.StoreUnavailableException;
import dev.flathash.internal.text.Redactor;
import dev.flathash.internal.text.Utf8;
import java.io.IOException;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.InvalidDataAccessResourceUsageException;
import org.springframework.dao.PermissionDeniedDataAccessException;

/** Turns a {@link Failure} into the exception that tells a caller what happened to their data. */
public final class Failures {

    /** Codes are looked for anywhere, as Redis 6.2 wraps the errors of a script in words of its own. */
    private static final Pattern CODE =
            Pattern.compile("\\b(WRONGTYPE|OOM|NOPERM|NOAUTH|WRONGPASS|LOADING|BUSY|READONLY|MASTERDOWN"
                    + "|CLUSTERDOWN|TRYAGAIN|MOVED|ASK(?= \\d)|MISCONF|NOREPLICAS|IOERR|CROSSSLOT)\\b");

    private static final Pattern DENIED_IN_SCRIPT = Pattern.compile("ACL failure|The user executing the script");

    /** Outages without a code: a write on a cluster that only reads, a full server, a proxy that cannot dial. */
    private static final Pattern UNAVAILABLE = Pattern.compile("while the cluster is down|^ERR max number of clients"
            + "|^(ERR )?(Connection refused|No route to host|Host is down|Network is unreachable|no upstream host)");

    /** A proxy (twemproxy, Envoy) has passed the command on and got no reply. */
    private static final Pattern LOST_BY_PROXY =
            Pattern.compile("^(ERR )?(Connection timed out|Operation timed out|Connection reset by peer"
                    + "|Broken pipe|unknown$|upstream failure)");

    private Failures() {}

    /** Tells whether the store answered that it takes no writes now, though it may serve reads. */
    public static boolean isWriteRefused(DataAccessException failure) {
        // An error reply of the store has no cause. A failure of the connection has one.
        return failure instanceof DataAccessResourceFailureException && failure.getCause() == null;
    }

    static DataAccessException translate(Failure failure, Command command, Redactor redactor) {
        String subject = command.key() != null
                ? "key " + redactor.quote(command.key())
                : "command " + Utf8.quote(command.words()[0]);
        Failure redacted = failure instanceof Failure.Rejected rejected
                ? new Failure.Rejected(redactor.redactError(rejected.error()))
                : failure;
        return translate(redacted, subject, command.writes());
    }

    /** Translates the failure of a step, which {@code subject} names. */
    public static DataAccessException translate(Failure failure, String subject, boolean writes) {
        if (failure instanceof Failure.Rejected rejected) {
            return LOST_BY_PROXY.matcher(rejected.error()).find()
                    ? unanswered(new IOException("The proxy answered " + Utf8.quote(rejected.error())), subject, writes)
                    : rejected(rejected.error(), subject);
        }
        if (failure instanceof Failure.Mistake mistake) {
            return new InvalidDataAccessResourceUsageException(
                    "Nothing was sent for %s. %s".formatted(subject, mistake.advice()), mistake.cause());
        }
        if (failure instanceof Failure.NotSent notSent) {
            return new StoreUnavailableException(
                    "The store cannot be reached, so nothing was sent for " + subject + why(notSent.cause()),
                    notSent.cause());
        }
        return unanswered(((Failure.Unanswered) failure).cause(), subject, writes);
    }

    private static DataAccessException unanswered(Throwable cause, String subject, boolean writes) {
        return writes
                ? new OutcomeUnknownException(
                        "No reply came to a write of %s, so it may or may not have been applied".formatted(subject)
                                + why(cause),
                        cause)
                : new StoreUnavailableException("No reply came to a read of " + subject + why(cause), cause);
    }

    private static String why(Throwable cause) {
        Throwable root = NestedExceptionUtils.getMostSpecificCause(cause);
        return ": "
                + Objects.requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
    }

    private static String code(String error) {
        Matcher matcher = CODE.matcher(error);
        if (matcher.find()) {
            return matcher.group();
        }
        if (DENIED_IN_SCRIPT.matcher(error).find()) {
            return "NOPERM";
        }
        return UNAVAILABLE.matcher(error).find() ? "TRYAGAIN" : "";
    }

    /** Translates an error that a script caught for one key and passed on. */
    public static DataAccessException rejected(String error, byte[] key, Redactor redactor) {
        return rejected(redactor.redactError(error), "key " + redactor.quote(key));
    }

    private static DataAccessException rejected(String error, String subject) {
        String answer = " The store answered " + Utf8.quote(error) + ".";
        return switch (code(error)) {
            case "WRONGTYPE" ->
                new InvalidDataAccessResourceUsageException(
                        "Data of another type is stored for %s. Move it, or use another keyspace.%s"
                                .formatted(subject, answer));
            case "OOM" ->
                new DataAccessResourceFailureException(
                        "The store is out of memory and refused a write of %s. Delete data or raise its limit.%s"
                                .formatted(subject, answer));
            case "NOAUTH", "WRONGPASS" ->
                new PermissionDeniedDataAccessException(
                        "Redis refused the login for %s. Check spring.data.redis.username and password.%s"
                                .formatted(subject, answer),
                        new IllegalStateException(error));
            case "MOVED", "ASK" ->
                new InvalidDataAccessResourceUsageException(
                        "Another node of a cluster has %s. Check that spring.data.redis.cluster.nodes is set.%s"
                                .formatted(subject, answer));
            case "CROSSSLOT" ->
                new CrossSlotException("The keys of a call for %s are in different slots, so nothing ran.%s"
                        .formatted(subject, answer));
            case "NOPERM" ->
                new PermissionDeniedDataAccessException(
                        "The Redis user lacks a permission for %s. Grant it in the user's ACL.%s"
                                .formatted(subject, answer),
                        new IllegalStateException(error));
            case "IOERR" ->
                new OutcomeUnknownException(
                        "A write of %s may not last.%s".formatted(subject, answer), new IllegalStateException(error));
            case "" ->
                new InvalidDataAccessResourceUsageException("A call failed for %s.%s".formatted(subject, answer));
            default ->
                new StoreUnavailableException("The store cannot serve %s now.%s".formatted(subject, answer), null);
        };
    }
}
