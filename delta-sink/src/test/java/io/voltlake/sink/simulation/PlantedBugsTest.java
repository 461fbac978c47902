package io.voltlake.sink.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Shows that CI's seeds notice when a safety step is missing. Each bug is an edit to a copy of one
 * source file, which is compiled and run in a class loader of its own. The product's own invariants
 * are taken out too, since they would stop some of these bugs first.
 */
@ExtendWith(QuietLog.class)
class PlantedBugsTest {
  enum Bug {
    NO_READ_BACK_AFTER_A_COMMIT(
        "delta/DeltaTableLog", ">= 0 : !headIsUnchanged(state))", ">= 0 : false)", "lost"),
    LOG_CLEANED_NEWEST_FIRST(
        "delta/LogCleaner",
        "headSet(LogFiles.prefix(keepFrom))",
        "headSet(LogFiles.prefix(keepFrom), false).descendingSet()",
        "lost"),
    REWRITE_IGNORES_THE_VACUUM_HORIZON(
        "commit/Rewrite", "file.createdMillis() < state.vacuumHorizon()", "false", "lost"),
    APPEND_IGNORES_THE_VACUUM_HORIZON(
        "commit/WrittenRows", "createdMillis >= state.vacuumHorizon()", "true", "lost"),
    VACUUM_TAKES_NO_SECOND_LOOK(
        "maintenance/Vacuum", "namesInUse(after, cutoff)", "Set.of()", "lost"),
    STAGED_REPEATS_ARE_NOT_CHECKED_AGAIN(
        "commit/Append",
        "staged.canServe(filter.fresh(offset, part.rows()),",
        "staged.canServe(staged.rows(),",
        "duplicate"),
    NO_FENCE(
        "commit/Committer",
        "if (!(role instanceof Role.Owner owner))",
        "if (!(role instanceof Role.Owner owner) || epoch > owner.epoch())",
        "zombie"),
    A_LOST_RACE_COUNTS_AS_WON(
        "delta/EntryWriter",
        "state.version() + 1), entry)",
        "state.version() + 1), entry) || true",
        "lost"),
    REPEATS_ARE_JUDGED_BY_NUMBER_ALONE(
        "commit/Arrivals", "if (timestamps[i] == timestamp)", "if (true)", "lost"),
    ACKNOWLEDGES_BEFORE_THE_COMMIT(
        "lake/TurnQueue",
        "batches.add(waiting);",
        "batches.add(waiting); waiting.receipt().complete(new Receipt(0, 0, 0));",
        "lost"),
    KAFKA_OFFSETS_ARE_TRUSTED(
        "kafka/Bookmark",
        "boolean isLastRead(Message message) { return",
        "boolean isLastRead(Message message) { return true ||",
        "lost");

    private final String file;
    private final String sound;
    private final String faulty;
    private final String verdict;

    Bug(String file, String sound, String faulty, String verdict) {
      this.file = file;
      this.sound = sound;
      this.faulty = faulty;
      this.verdict = verdict;
    }
  }

  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource
  @SuppressWarnings("unchecked") // The other loader's Seeds is not our Seeds, but is a Function.
  void theSeedsCatch(Bug bug) throws Exception {
    compile(bug);
    ClassLoader usual = Thread.currentThread().getContextClassLoader();
    ClassLoader faulty = new FaultyBuild(directory);
    Thread.currentThread().setContextClassLoader(faulty); // For delta-standalone's log store.
    try {
      Object seeds = faulty.loadClass(Seeds.class.getName()).getConstructor().newInstance();
      Optional<String> caught = ((Function<String, Optional<String>>) seeds).apply(bug.verdict);

      assertThat(caught).as("a seed that catches %s", bug).isPresent();
      System.out.println(bug + " is caught by " + caught.get().lines().findFirst().orElseThrow());
    } finally {
      Thread.currentThread().setContextClassLoader(usual);
    }
  }

  private void compile(Bug bug) throws IOException {
    String[] arguments = {
      "-proc:none",
      "-cp",
      System.getProperty("java.class.path"),
      "-d",
      directory.toString(),
      editedCopy(bug.file, bug.sound, bug.faulty),
      editedCopy("commit/Invariants", "if (!holds)", "if (false)")
    };
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments)).isZero();
  }

  private String editedCopy(String file, String sound, String faulty) throws IOException {
    Path original = Path.of("src/main/java/io/voltlake/sink", file + ".java");
    String anySpacing =
        Arrays.stream(sound.split(" ")).map(Pattern::quote).collect(Collectors.joining("\\s*"));
    Matcher place = Pattern.compile(anySpacing).matcher(Files.readString(original));
    assertThat(place.results())
        .as("places in %s that say '%s'. If that code has changed, adapt the bug", original, sound)
        .hasSize(1);
    Path copy = directory.resolve(original.getFileName());
    return Files.writeString(copy, place.replaceFirst(Matcher.quoteReplacement(faulty))).toString();
  }

  /** Loads the sink and its tests anew, and prefers the classes in one directory. */
  private static final class FaultyBuild extends ClassLoader {
    private final Path replacements;

    FaultyBuild(Path replacements) {
      super(PlantedBugsTest.class.getClassLoader());
      this.replacements = replacements;
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve)
        throws ClassNotFoundException {
      if (!name.startsWith("io.voltlake.sink.")) {
        return super.loadClass(name, resolve);
      }
      Class<?> loaded = findLoadedClass(name);
      return loaded == null ? findClass(name) : loaded;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      String file = name.replace('.', '/') + ".class";
      try (InputStream in =
          Files.exists(replacements.resolve(file))
              ? Files.newInputStream(replacements.resolve(file))
              : getParent().getResourceAsStream(file)) {
        if (in == null) {
          throw new ClassNotFoundException(name);
        }
        byte[] bytes = in.readAllBytes();
        return defineClass(name, bytes, 0, bytes.length);
      } catch (IOException e) {
        throw new ClassNotFoundException(name, e);
      }
    }
  }
}
