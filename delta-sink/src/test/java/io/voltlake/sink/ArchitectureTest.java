package io.voltlake.sink;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules of docs/design.md, for all three modules. */
class ArchitectureTest {
  private static final String SINK = "io.voltlake.sink.";
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.voltlake");

  /** From the bottom up. A package may use only those of earlier rows. */
  private static final List<List<String>> LAYERS =
      List.of(
          List.of("commit", "config"),
          List.of("cut", "ddl", "storage"),
          List.of("files.finished", "parquet", "table", "volt"),
          List.of("cut.table", "delta", "text"),
          List.of("columns"),
          List.of("files.csv", "kafka", "maintenance"),
          List.of("lake"),
          List.of("catalog", "files", "retract", "server"),
          List.of("mirror"),
          List.of("admin", "privacy"),
          List.of("daemon"),
          List.of("cli", "connect"));

  @Test
  void eachPackageOfTheSinkUsesOnlyLowerLayers() {
    for (JavaClass type : PRODUCT.that(resideInAnyPackage(SINK + "."))) {
      assertThat(layerOf(type)).as("the layer of %s", type.getPackageName()).isNotNegative();
      assertThat(type.getDirectDependenciesFromSelf())
          .filteredOn(use -> !use.getTargetClass().getPackageName().equals(type.getPackageName()))
          .filteredOn(use -> layerOf(use.getTargetClass()) >= layerOf(type))
          .isEmpty();
    }
  }

  private static int layerOf(JavaClass type) {
    return IntStream.range(0, LAYERS.size())
        .filter(
            layer ->
                LAYERS.get(layer).stream()
                    .anyMatch(name -> type.getPackageName().equals(SINK + name)))
        .findFirst()
        .orElse(-1);
  }

  @Test
  void theCheckerNeedsNoneOfTheModulesBesideIt() {
    String[] checker =
        Stream.of("audit", "check", "cli", "history", "table")
            .map(name -> "io.voltlake.check." + name)
            .toArray(String[]::new);
    noClasses()
        .that()
        .resideInAnyPackage(checker)
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("io.voltlake..").and(not(resideInAnyPackage(checker))))
        .check(PRODUCT);
  }

  @ParameterizedTest
  @CsvSource({
    "org.apache.parquet.., parquet",
    "io.delta.., delta",
    "io.minio.., storage",
    "com.azure.., storage",
    "picocli.., cli",
    "io.micrometer.., admin"
  })
  void onePackageOfTheSinkSeesEachLibrary(String library, String owner) {
    noClasses()
        .that()
        .resideInAPackage("io.voltlake.sink..")
        .and()
        .resideOutsideOfPackage("io.voltlake.sink." + owner)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(PRODUCT);
  }

  @Test
  void theRulesOfCutsHaveNoIoThreadsOrClockOfTheirOwn() {
    noClasses()
        .that()
        .resideInAPackage("io.voltlake.sink.cut")
        .should()
        .dependOnClassesThat()
        .resideOutsideOfPackages("io.voltlake.sink.cut", "io.voltlake.sink.commit", "java..")
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(Thread.class, System.class, Files.class, Executors.class, Random.class)
        .orShould()
        .callMethod(Instant.class, "now")
        .check(PRODUCT);
  }

  @Test
  void theCommitRulesHaveNoIoThreadsOrClockOfTheirOwn() {
    noClasses()
        .that()
        .resideInAPackage("io.voltlake.sink.commit")
        .should()
        .dependOnClassesThat()
        .resideOutsideOfPackages(
            "io.voltlake.sink.commit", "io.voltlake.connector.row", "java..", "org.jspecify..")
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(
            Thread.class, System.class, Files.class, Executors.class, Instant.class, Random.class)
        .check(PRODUCT);
  }

  @Test
  void theCheckerSharesNoCodeWithTheSink() {
    noClasses()
        .that()
        .resideInAPackage("io.voltlake.check..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.voltlake.sink..")
        .check(PRODUCT);
  }

  @Test
  void rowsAndTheWireNeedOnlyTheJdk() {
    noClasses()
        .that(resideInAnyPackage("io.voltlake.connector.row", "io.voltlake.connector.wire"))
        .should()
        .dependOnClassesThat()
        .resideOutsideOfPackages(
            "io.voltlake.connector.row",
            "io.voltlake.connector.wire",
            "java..",
            "javax..",
            "org.jspecify..")
        .check(PRODUCT);
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("io.voltlake.(*).(*)..").should().beFreeOfCycles().check(PRODUCT);
  }
}
