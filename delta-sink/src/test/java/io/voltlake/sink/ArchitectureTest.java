package io.voltlake.sink;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Random;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules of docs/design.md, for all three modules. */
class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.voltlake");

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
