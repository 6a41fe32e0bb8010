package dev.flathash.autoconfigure;

import dev.flathash.Hashes;
import dev.flathash.internal.DefaultHashJobs;
import dev.flathash.internal.EntityRepositories;
import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.index.IndexTiming;
import dev.flathash.internal.index.Indexes;
import dev.flathash.internal.job.JobRunner;
import dev.flathash.internal.migrate.Migrations;
import dev.flathash.internal.upkeep.Upkeep;
import dev.flathash.internal.upkeep.UpkeepTiming;
import dev.flathash.migrate.HashJobs;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Provides {@link HashJobs}, what starts and runs jobs, and the migrations of {@code flathash.migration}. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties({JobProperties.class, MigrationProperties.class})
final class JobsConfiguration {

    @Bean
    Migrations flatHashMigrations(MigrationProperties properties, BeanFactory beans, Environment environment) {
        MigrationProperties.refuseUnknownNames(environment);
        return new Migrations(properties.migration().values().stream()
                .map(move -> move.toPlan(beans))
                .toList());
    }

    @Bean
    JobRunner flatHashJobRunner(HashContext context, JobProperties jobs) {
        return new JobRunner(jobs.rate(), context.ticker(), context.redactor());
    }

    @Bean
    Upkeep flatHashUpkeep(HashContext context, JobRunner runner, ConfigurableApplicationContext application) {
        Upkeep upkeep = new Upkeep(context, runner, UpkeepTiming.DEFAULTS);
        upkeep.readLedgerWithNextScript();
        upkeep.holdUntil(application::isRunning);
        return upkeep;
    }

    @Bean
    Indexes flatHashIndexes(HashContext context, Upkeep upkeep) {
        return new Indexes(context, upkeep, IndexTiming.DEFAULTS);
    }

    @Bean
    @ConditionalOnMissingBean
    HashJobs flatHashJobs(
            HashContext context,
            Hashes hashes,
            EntityRepositories repositories,
            Migrations migrations,
            MigrationProperties moves,
            JobRunner runner,
            Indexes indexes) {
        moves.migration().values().forEach(move -> hashes.repository(move.entity()));
        return new DefaultHashJobs(context, repositories, migrations, indexes, runner);
    }

    @Bean
    MigrationStarter flatHashMigrationStarter(MigrationProperties properties, Migrations migrations, HashJobs jobs) {
        return new MigrationStarter(properties.migration().values(), migrations, jobs);
    }
}
