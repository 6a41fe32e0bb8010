package dev.flathash.contract;

import dev.flathash.HashConversions;
import dev.flathash.HashRuleViolationException;
import dev.flathash.Hashes;
import dev.flathash.RateLimiter;
import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.keys.Keyspaces;
import dev.flathash.internal.retry.Ticker;
import dev.flathash.internal.rules.RuleSettings;
import dev.flathash.internal.schedule.Scheduler;
import dev.flathash.internal.store.Backend;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.telemetry.CacheStatistics;
import dev.flathash.internal.telemetry.HashEvents;
import dev.flathash.internal.text.Codecs;
import dev.flathash.internal.text.Redactor;
import dev.flathash.testsupport.Cleanup;
import io.micrometer.observation.ObservationRegistry;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.springframework.data.domain.AuditorAware;

/** Puts {@link Hashes} together as the auto-configuration does, and records the events that it would count. */
public final class Application implements HashEvents {

    private final List<String> events = new CopyOnWriteArrayList<>();
    private final Map<String, CacheStatistics> nearCaches = new ConcurrentHashMap<>();
    private final Backend backend;

    private String prefix = "";
    private boolean sharded;
    private boolean showKeys;
    private RuleSettings rules = RuleSettings.DEFAULTS;
    private HashConversions conversions = new HashConversions(List.of());
    private ObservationRegistry observations = ObservationRegistry.NOOP;
    private Clock clock = Clock.systemUTC();
    private Ticker ticker = Ticker.SYSTEM;
    private UnaryOperator<String> placeholders = UnaryOperator.identity();
    private boolean auditing = true;
    private AuditorAware<?> auditor;

    public Application(Backend backend) {
        this.backend = backend;
    }

    public Application prefix(String prefix) {
        this.prefix = prefix;
        return this;
    }

    /** As with {@code flathash.sharded=true}. */
    public Application sharded() {
        this.sharded = true;
        return this;
    }

    public Application showKeys() {
        this.showKeys = true;
        return this;
    }

    public Application rules(RuleSettings rules) {
        this.rules = rules;
        return this;
    }

    public Application warnMode() {
        return rules(new RuleSettings(
                true, rules.maxFields(), rules.maxValueBytes(), rules.maxOverflowBytes(), rules.referenceWords()));
    }

    public Application converters(Object... converters) {
        return conversions(new HashConversions(List.of(converters)));
    }

    public Application conversions(HashConversions conversions) {
        this.conversions = conversions;
        return this;
    }

    public Application observations(ObservationRegistry observations) {
        this.observations = observations;
        return this;
    }

    public Application clock(Clock clock) {
        this.clock = clock;
        return this;
    }

    public Application ticker(Ticker ticker) {
        this.ticker = ticker;
        return this;
    }

    public Application placeholders(UnaryOperator<String> placeholders) {
        this.placeholders = placeholders;
        return this;
    }

    public Application auditor(AuditorAware<?> auditor) {
        this.auditor = auditor;
        return this;
    }

    public Application withoutAuditing() {
        this.auditing = false;
        return this;
    }

    public HashContext context() {
        Redactor redactor = new Redactor(prefix, showKeys);
        return new HashContext(
                new HashStore(backend, sharded, redactor),
                new Keyspaces(prefix, redactor),
                new Codecs(conversions, redactor),
                rules,
                this,
                observations,
                clock,
                ticker,
                new Scheduler(),
                placeholders,
                auditing,
                auditor);
    }

    /** It is closed when the test ends. */
    public Hashes hashes() {
        return Cleanup.AFTER_TEST.add(Parts.hashes(context()));
    }

    public List<String> events() {
        return events;
    }

    /** The near cache of a keyspace, or null if it has none. */
    public CacheStatistics nearCache(String keyspace) {
        return nearCaches.get(keyspace);
    }

    @Override
    public void nearCacheOpened(String keyspace, CacheStatistics statistics) {
        nearCaches.put(keyspace, statistics);
    }

    @Override
    public void ruleBreached(String keyspace, HashRuleViolationException.Rule rule, boolean refused) {
        events.add(keyspace + " " + rule + (refused ? " refused" : " warned"));
    }

    @Override
    public void incrementRefused(String keyspace) {
        events.add(keyspace + " increment refused");
    }

    @Override
    public void overflowLost(String keyspace) {
        events.add(keyspace + " overflow lost");
    }

    @Override
    public void limiterDecided(String keyspace, boolean allowed) {
        events.add(keyspace + (allowed ? " allowed" : " denied"));
    }

    @Override
    public void limiterOutage(String keyspace, RateLimiter.OutagePolicy policy) {
        events.add(keyspace + " outage " + policy);
    }

    @Override
    public void leaseLost(String keyspace) {
        events.add(keyspace + " lease lost");
    }

    @Override
    public void settingsRefreshFailed(String name, boolean outage) {
        events.add(name + (outage ? " outage" : " bad value"));
    }

    @Override
    public void cacheRead(String keyspace, int hits, int misses) {
        events.add(keyspace + " " + hits + " hits " + misses + " misses");
    }

    @Override
    public void cacheSkipped(String keyspace, Uncached cause) {
        events.add(keyspace + " uncached " + cause);
    }

    @Override
    public void cacheEvictionsDeferred(String keyspace, int ids) {
        events.add(keyspace + " deferred " + ids);
    }
}
