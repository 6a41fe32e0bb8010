package dev.flathash;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.targetOwner;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.type;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.name;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.flathash.internal.retry.Ticker;
import dev.flathash.internal.store.Node;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {

    private static final JavaClasses CORE = new ClassFileImporter()
            .importUrl(Hashes.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void coreDoesNotUseBoot() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.springframework.boot..")
                .check(CORE);
    }

    @Test
    void onlyTheAdaptersKnowABackend() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..internal.embedded..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.flathash.engine..", "..internal.embedded..")
                .check(CORE);
        noClasses()
                .that()
                .resideOutsideOfPackage("..internal.redis..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.lettuce..", "org.springframework.data.redis..", "..internal.redis..")
                .check(CORE);
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.flathash.engine.internal..")
                .check(CORE);
    }

    @Test
    void featuresReachStorageOnlyThroughTheHashStore() {
        noClasses()
                .that()
                .resideOutsideOfPackages("..internal.store..", "..internal.embedded..", "..internal.redis..")
                .should()
                .dependOnClassesThat()
                .areAssignableTo(Node.class)
                .check(CORE);
    }

    /** It lists the shared packages, so that a new feature is covered without being named here. */
    @Test
    void entityMappingAndStoreDependOnNoFeature() {
        String[] shared = Stream.of(
                        "context",
                        "entity",
                        "keys",
                        "mapping",
                        "retry",
                        "rules",
                        "schedule",
                        "script",
                        "store",
                        "telemetry",
                        "text")
                .map(name -> "dev.flathash.internal." + name)
                .toArray(String[]::new);
        noClasses()
                .that()
                .resideInAnyPackage("..internal.entity", "..internal.mapping", "..internal.store")
                .should()
                .dependOnClassesThat(resideInAPackage("dev.flathash.internal..").and(not(resideInAnyPackage(shared))))
                .check(CORE);
    }

    /** The assembly is the package {@code dev.flathash.internal} itself. Queries are built on indexes. */
    @ParameterizedTest
    @ValueSource(strings = {"alias", "atomic", "cache", "index query", "migrate", "near", "query", "repair"})
    void onlyTheAssemblyNamesAFeature(String names) {
        String[] feature = Stream.of(names.split(" "))
                .map(name -> "dev.flathash.internal." + name)
                .toArray(String[]::new);
        noClasses()
                .that(not(resideInAnyPackage(feature)))
                .and()
                .resideOutsideOfPackage("dev.flathash.internal")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(feature)
                .check(CORE);
    }

    @Test
    void theApiIsInItsThreePackagesAndUsesNothingInternal() {
        classes()
                .that(not(resideInAPackage("dev.flathash.internal..")))
                .should()
                .resideInAnyPackage("dev.flathash", "dev.flathash.inspect", "dev.flathash.migrate")
                .check(CORE);
        noClasses()
                .that()
                .resideOutsideOfPackage("..internal..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.flathash.internal..")
                .check(CORE);
    }

    @Test
    void internalPackagesHaveNoCycles() {
        slices().matching("dev.flathash.internal.(*)..")
                .should()
                .beFreeOfCycles()
                .check(CORE);
    }

    @Test
    void onlyTheSystemTickerReadsElapsedTime() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(Ticker.SYSTEM.getClass())
                .should()
                .accessTargetWhere(target(name("nanoTime")).and(targetOwner(type(System.class))))
                .check(CORE);
    }

    @Test
    void everyPackageIsNullMarked() {
        assertThat(CORE).allMatch(type -> type.getPackage().isAnnotatedWith(NullMarked.class));
    }
}
