package dev.flathash.autoconfigure.actuate;

import dev.flathash.StoreUnavailableException;
import dev.flathash.inspect.HashInspector;
import dev.flathash.internal.index.Indexes;
import dev.flathash.internal.keys.Keyspaces;
import dev.flathash.migrate.HashJobs;
import dev.flathash.migrate.Job;
import dev.flathash.migrate.RewriteOptions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;
import org.springframework.dao.InvalidDataAccessApiUsageException;

/** {@code /actuator/hashes}: every keyspace in brief, one in detail, and the jobs that repair them. */
@WebEndpoint(id = "hashes")
final class HashesEndpoint {

    private static final int STATUS_ACCEPTED = 202;
    private static final int STATUS_FORBIDDEN = 403;
    private static final int STATUS_CONFLICT = 409;
    private static final String REWRITE = "rewrite";

    private final HashInspector inspector;
    private final HashJobs jobs;
    private final Keyspaces keyspaces;
    private final Indexes indexes;
    private final JobJson jobJson;
    private final boolean allowCompaction;
    private final boolean allowRewrite;

    HashesEndpoint(
            HashInspector inspector,
            HashJobs jobs,
            Keyspaces keyspaces,
            Indexes indexes,
            InspectionProperties properties) {
        this.indexes = indexes;
        this.inspector = inspector;
        this.jobs = jobs;
        this.keyspaces = keyspaces;
        this.jobJson = new JobJson(properties.showKeys());
        this.allowCompaction = properties.allowCompaction();
        this.allowRewrite = properties.allowRewrite();
    }

    /** {@code sample=false} lets a client follow a job at no cost to the store. */
    @ReadOperation
    public WebEndpointResponse<Map<String, Object>> report(@Nullable Boolean sample) {
        return withJobs(
                Boolean.FALSE.equals(sample)
                        ? Map::of
                        : () -> withIndexes(ReportJson.of(inspector.inspect()), name -> true),
                job -> true);
    }

    @ReadOperation
    public WebEndpointResponse<Map<String, Object>> detail(@Selector String keyspace) {
        if (keyspaces.find(keyspace).isEmpty()) {
            return unknownKeyspace();
        }
        return withJobs(
                () -> withIndexes(ReportJson.detail(inspector.inspect(keyspace)), keyspace::equals),
                job -> JobJson.subject(job).equals(keyspace));
    }

    @WriteOperation
    public WebEndpointResponse<Map<String, Object>> compact(@Selector String keyspace) {
        if (!allowCompaction) {
            return forbidden("compaction");
        }
        return keyspaces.find(keyspace).isEmpty() ? unknownKeyspace() : start(() -> jobs.compact(keyspace));
    }

    @DeleteOperation
    public WebEndpointResponse<Map<String, Object>> cancel(@Selector String keyspace) {
        return allowCompaction
                ? stop("compact " + keyspace, "This instance is not compacting that keyspace.")
                : forbidden("compaction");
    }

    /** It drops no field and converts no value. A rewrite that can destroy data must be started from code. */
    @WriteOperation
    public WebEndpointResponse<Map<String, Object>> rewrite(
            @Selector String keyspace, @Selector String job, @Nullable Boolean dryRun) {
        if (!job.equals(REWRITE)) {
            return unknownJob();
        }
        if (!allowRewrite) {
            return forbidden(REWRITE);
        }
        return keyspaces
                .find(keyspace)
                .map(found -> found.content().schema())
                .map(schema -> start(() -> Boolean.TRUE.equals(dryRun)
                        ? jobs.rewrite(schema.type(), RewriteOptions::dryRun)
                        : jobs.rewrite(schema.type())))
                .orElseGet(() -> error(WebEndpointResponse.STATUS_NOT_FOUND, "No entity has that keyspace."));
    }

    @DeleteOperation
    public WebEndpointResponse<Map<String, Object>> cancelRewrite(@Selector String keyspace, @Selector String job) {
        if (!job.equals(REWRITE)) {
            return unknownJob();
        }
        return allowRewrite
                ? stop("rewrite " + keyspace, "This instance is not rewriting that keyspace.")
                : forbidden(REWRITE);
    }

    private WebEndpointResponse<Map<String, Object>> start(Supplier<Job> job) {
        try {
            return respond(STATUS_ACCEPTED, jobJson.of(job.get()));
        } catch (IllegalStateException busy) {
            return error(WebEndpointResponse.STATUS_SERVICE_UNAVAILABLE, String.valueOf(busy.getMessage()));
        } catch (InvalidDataAccessApiUsageException inMigration) {
            return error(STATUS_CONFLICT, String.valueOf(inMigration.getMessage()));
        }
    }

    private WebEndpointResponse<Map<String, Object>> stop(String name, String ifNone) {
        List<Job> running = jobs.list().stream()
                .filter(job -> job.state() == Job.State.RUNNING && job.name().equals(name))
                .toList();
        running.forEach(Job::cancel);
        return running.isEmpty()
                ? error(WebEndpointResponse.STATUS_NOT_FOUND, ifNone)
                : respond(STATUS_ACCEPTED, jobJson.of(running.get(0)));
    }

    private Map<String, Object> withIndexes(Map<String, Object> report, Predicate<String> shownKeyspaces) {
        Map<String, Object> json = new LinkedHashMap<>(report);
        json.put(
                "indexes",
                indexes.status(shownKeyspaces).stream()
                        .map(index -> IndexJson.of(index, jobJson))
                        .toList());
        return json;
    }

    /** Jobs are read first, so a job that is shown as ended had ended before the sample began. */
    private WebEndpointResponse<Map<String, Object>> withJobs(
            Supplier<Map<String, Object>> report, Predicate<Job> shown) {
        List<Map<String, Object>> progress =
                jobs.list().stream().filter(shown).map(jobJson::of).toList();
        try {
            Map<String, Object> json = new LinkedHashMap<>(report.get());
            json.put("jobs", progress);
            return respond(WebEndpointResponse.STATUS_OK, json);
        } catch (StoreUnavailableException ex) {
            return error(WebEndpointResponse.STATUS_SERVICE_UNAVAILABLE, String.valueOf(ex.getMessage()));
        }
    }

    private static WebEndpointResponse<Map<String, Object>> forbidden(String job) {
        return error(STATUS_FORBIDDEN, "Set flathash.inspection.allow-%s=true to allow this.".formatted(job));
    }

    private static WebEndpointResponse<Map<String, Object>> unknownJob() {
        return error(WebEndpointResponse.STATUS_NOT_FOUND, "The only job under a keyspace is rewrite.");
    }

    private static WebEndpointResponse<Map<String, Object>> unknownKeyspace() {
        return error(
                WebEndpointResponse.STATUS_NOT_FOUND,
                "There is no such keyspace. Add one that no class declares to flathash.inspection.keyspaces.");
    }

    private static WebEndpointResponse<Map<String, Object>> error(int status, String message) {
        return respond(status, Map.of("error", message));
    }

    /** As an {@link OperationResponseBody}, it is spelled the same whatever the application's Jackson settings are. */
    private static WebEndpointResponse<Map<String, Object>> respond(int status, Map<String, Object> body) {
        return new WebEndpointResponse<>(OperationResponseBody.of(body), status);
    }
}
