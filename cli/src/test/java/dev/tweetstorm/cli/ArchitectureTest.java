package dev.tweetstorm.cli;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.simpleName;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the direction of imports that docs/architecture.md describes. */
class ArchitectureTest {
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(location -> !location.contains("test-classes") && !location.contains("-tests.jar"))
            .importPackages("dev.tweetstorm");

    private static String[] packages(String names) {
        return Stream.of(names.split(" "))
                .map(name -> "dev.tweetstorm." + name + "..")
                .toArray(String[]::new);
    }

    @Test
    void noPackagesFormACycle() {
        slices().matching("dev.tweetstorm.(**)").should().beFreeOfCycles().check(SOURCE);
    }

    @ParameterizedTest
    @CsvSource({
        "tweets, tweets",
        "search, tweets",
        "config, tweets search",
        "models, tweets config access",
        "store, tweets search config access asterixdb.client asterixdb.intake",
        "overload, tweets search config access",
        "pipeline, tweets config metrics",
        "spouts, tweets search config metrics pipeline overload access",
        "bolts, tweets config metrics pipeline models",
        "upkeep, tweets config pipeline store",
        "trends, tweets config metrics pipeline store access upkeep",
        "health, tweets config metrics pipeline store",
        "insights, tweets search config store",
        "alerts, tweets config pipeline store insights",
        "dashboard, tweets search config store insights access",
        "containers, tweets access",
        "publish, tweets config spouts.kafka",
        "topology, tweets search config pipeline spouts publish bolts upkeep store models access insights.themes"
    })
    void aPartUsesOnlyWhatLiesBelowIt(String part, String below) {
        classes()
                .that()
                .resideInAnyPackage(packages(part))
                .should()
                .onlyDependOnClassesThat(resideInAnyPackage(packages(part + " " + below))
                        .or(not(resideInAnyPackage("dev.tweetstorm.."))))
                .check(SOURCE);
    }

    @Test
    void theProductDoesNotNeedTheBenchmarks() {
        // This module's class path is the whole product, so no class of theirs may be on it.
        noClasses().should().resideInAnyPackage(packages("bench")).check(SOURCE);
    }

    @Test
    void theStagesKnowNoFamilyOfModels() {
        noClasses()
                .that()
                .resideInAnyPackage(packages("spouts bolts topology models.deploy dashboard"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages("models.lstm models.ngram"))
                .check(SOURCE);
    }

    @Test
    void noRecordIdOrLeaseLeavesTheStore() {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages("store"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages("store.db store.layout store.write store.schema"))
                .check(SOURCE);
    }

    @Test
    void onlyTheStoreSendsStatementsForTheProduct() {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages("store asterixdb"))
                .should()
                .callMethodWhere(
                        target(owner(simpleName("AsterixClient"))).and(target(nameMatching("run|list|stream"))))
                .check(SOURCE);
    }

    @Test
    void whatCanBeTestedWithoutStormDoesNotImportIt() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        packages("tweets search config models store overload trends.filter insights dashboard"))
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.storm..")
                .check(SOURCE);
    }
}
