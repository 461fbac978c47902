package io.voltlake.sink.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A config file and its overlays. The overlay {@code qa} is the file's {@code env.qa.*} keys, and
 * then, beside {@code voltlake.properties}, the file {@code voltlake-qa.properties}.
 */
final class ConfigFile {
  private static final Pattern OVERLAY_KEY = Pattern.compile("env\\.([^.]+)\\.(.+)");

  private final Path file;
  private final List<Assignment> base = new ArrayList<>();
  private final Map<String, List<Assignment>> inline = new TreeMap<>();

  ConfigFile(Path file, List<String> problems) throws IOException {
    this.file = file;
    for (Assignment assignment : PropertiesFile.read(file, problems)) {
      Matcher overlay = OVERLAY_KEY.matcher(assignment.key());
      if (overlay.matches()) {
        inline
            .computeIfAbsent(overlay.group(1), name -> new ArrayList<>())
            .add(assignment.withKey(overlay.group(2)));
      } else {
        base.add(assignment);
      }
    }
  }

  List<Assignment> base() {
    return base;
  }

  List<Assignment> overlay(String name, List<String> problems) throws IOException {
    List<Assignment> overlay = new ArrayList<>(inline.getOrDefault(name, List.of()));
    String fileName = String.valueOf(file.getFileName());
    Path sibling = file.resolveSibling(fileName.replaceFirst("(\\.[^.]*)?$", "-" + name + "$1"));
    if (Files.exists(sibling)) {
      overlay.addAll(PropertiesFile.read(sibling, problems));
    } else if (overlay.isEmpty()) {
      problems.add(
          "--env %s: there is no %s, and %s has no env.%s.* key%s"
              .formatted(
                  name,
                  sibling,
                  fileName,
                  name,
                  inline.isEmpty()
                      ? ""
                      : "; it has keys for " + String.join(", ", inline.keySet())));
    }
    return overlay;
  }

  /** The file's keys for the other environments, so that a typo in them is seen early. */
  List<Assignment> overlaysOtherThan(@Nullable String name) {
    return inline.entrySet().stream()
        .filter(overlay -> !overlay.getKey().equals(name))
        .flatMap(overlay -> overlay.getValue().stream())
        .toList();
  }
}
