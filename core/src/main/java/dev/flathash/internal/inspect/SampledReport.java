package dev.flathash.internal.inspect;

import dev.flathash.inspect.HashReport;
import dev.flathash.inspect.KeyspaceReport;
import dev.flathash.inspect.Thresholds;
import java.util.Map;

/**
 * One sample of every keyspace, with what only the endpoint shows.
 *
 * @param strings the counts of strings that belong to no keyspace, such as receipts, by name
 */
public record SampledReport(
        String backend, Thresholds thresholds, Map<String, KeyspaceReport> keyspaces, Map<String, StringSample> strings)
        implements HashReport {}
