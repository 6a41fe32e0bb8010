package dev.flathash.autoconfigure;

import dev.flathash.HashConversions;
import dev.flathash.HashEntity;
import dev.flathash.HashRepository;
import dev.flathash.Hashes;
import dev.flathash.autoconfigure.internal.limit.Limits;
import dev.flathash.autoconfigure.internal.repository.HashTypes;
import dev.flathash.autoconfigure.internal.repository.RepositoryRegistrar;
import dev.flathash.internal.DefaultHashes;
import dev.flathash.internal.EntityRepositories;
import dev.flathash.internal.cache.ConnectionPools;
import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.index.Indexes;
import dev.flathash.internal.job.JobRunner;
import dev.flathash.internal.keys.Keyspaces;
import dev.flathash.internal.migrate.Migrations;
import dev.flathash.internal.retry.Ticker;
import dev.flathash.internal.schedule.Scheduler;
import dev.flathash.internal.store.Backend;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.telemetry.HashEvents;
import dev.flathash.internal.text.Codecs;
import dev.flathash.internal.text.Redactor;
import dev.flathash.internal.upkeep.Upkeep;
import io.micrometer.observation.ObservationRegistry;
import java.time.Clock;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration;
import org.springframework.boot.data.redis.autoconfigure.DataRedisRepositoriesAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.env.Environment;
import org.springframework.data.domain.AuditorAware;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.util.function.SingletonSupplier;

/**
 * Provides {@link Hashes} on the embedded engine or on Redis, and a {@link HashRepository} for each {@link HashEntity}
 * of the application.
 */
@AutoConfiguration(after = DataRedisAutoConfiguration.class, before = DataRedisRepositoriesAutoConfiguration.class)
@EnableConfigurationProperties({FlatHashProperties.class, RuleProperties.class, EmbeddedProperties.class})
@Import({
    EmbeddedConfiguration.class,
    RedisConfiguration.class,
    ConnectionPoolsConfiguration.class,
    JobsConfiguration.class,
    LimitsConfiguration.class,
    RestConfiguration.class,
    RepositoryRegistrar.class
})
@ImportRuntimeHints(FlatHashRuntimeHints.class)
public final class FlatHashAutoConfiguration {

    FlatHashAutoConfiguration() {}

    @Bean
    Scheduler flatHashScheduler() {
        return new Scheduler();
    }

    @Bean
    HashContext flatHashContext(
            Backend backend,
            Scheduler scheduler,
            FlatHashProperties properties,
            RuleProperties rules,
            ObjectProvider<HashConversions> conversions,
            ObjectProvider<HashEvents> events,
            ObjectProvider<ObservationRegistry> observations,
            ObjectProvider<Clock> clock,
            ListableBeanFactory beans,
            Environment environment) {
        PropertyNames.refuseUnknown(environment);
        // The other properties of inspection are bound only with the actuator.
        boolean showKeys = Binder.get(environment)
                .bind("flathash.inspection.show-keys", Boolean.class)
                .orElse(false);
        Redactor redactor = new Redactor(properties.keyPrefix(), showKeys);
        return new HashContext(
                new HashStore(backend, properties.sharded(), redactor),
                new Keyspaces(properties.keyPrefix(), redactor),
                new Codecs(conversions.getIfAvailable(() -> new HashConversions(List.of())), redactor),
                rules.toSettings(),
                events.getIfAvailable(() -> HashEvents.NONE),
                observations.getIfUnique(() -> ObservationRegistry.NOOP),
                clock.getIfUnique(Clock::systemUTC),
                Ticker.SYSTEM,
                scheduler,
                environment::resolveRequiredPlaceholders,
                properties.auditing(),
                auditor(beans));
    }

    /** The bean is asked for only by a write, as it may well depend on a repository. */
    private static @Nullable AuditorAware<?> auditor(ListableBeanFactory beans) {
        if (countAuditors(beans) == 0) {
            return null;
        }
        Supplier<AuditorAware<?>> bean = SingletonSupplier.of(() -> beans.getBean(AuditorAware.class));
        return () -> bean.get().getCurrentAuditor().map(Object.class::cast);
    }

    /** Has Spring choose among several auditors now, so that the start fails and not the first write. */
    @Bean
    SmartInitializingSingleton flatHashAuditorChoice(
            HashTypes types, ObjectProvider<Hashes> hashes, ListableBeanFactory beans) {
        return () -> {
            if (countAuditors(beans) > 1 && types.needAuditor(hashes.getObject())) {
                beans.getBean(AuditorAware.class);
            }
        };
    }

    private static int countAuditors(ListableBeanFactory beans) {
        return BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, AuditorAware.class, true, false).length;
    }

    @Bean
    EntityRepositories flatHashRepositories(HashContext context, Migrations migrations, Indexes indexes) {
        return new EntityRepositories(context, migrations, indexes);
    }

    @Bean
    @ConditionalOnMissingBean
    Hashes flatHashes(
            HashContext context,
            EntityRepositories repositories,
            JobRunner jobs,
            Upkeep upkeep,
            HashTypes types,
            Limits limits,
            ObjectProvider<PlatformTransactionManager> transactionManagers,
            ObjectProvider<ConnectionPools> pools) {
        DefaultHashes hashes = new DefaultHashes(context, repositories, jobs, upkeep);
        limits.forEach(hashes::defineLimiter);
        hashes.cacheLoads().setManagers(transactionManagers);
        pools.ifAvailable(hashes.cacheLoads()::setPools);
        types.registerWith(hashes);
        return hashes;
    }

    @Bean
    BackgroundLifecycle flatHashLifecycle(
            ConfigurableApplicationContext context,
            Scheduler scheduler,
            JobRunner jobs,
            Indexes indexes,
            Backend backend) {
        return new BackgroundLifecycle(context, scheduler, jobs, indexes, backend);
    }

    @Bean
    ShutdownOrder flatHashShutdownOrder(ConfigurableApplicationContext context) {
        return new ShutdownOrder(context);
    }
}
