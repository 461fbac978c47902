package io.voltlake.sink.ddl;

import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.config.TextFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts a sqlcmd script into statements, past its comments, literals and one-line directives. */
final class DdlScript {
  private static final int MAX_MEGABYTES = 16;
  private static final int MAX_NESTING = 16;
  private static final Set<String> DIRECTIVES =
      Set.of(
          "file",
          "load",
          "remove",
          "echo",
          "echoerror",
          "go",
          "show",
          "list",
          "help",
          "exit",
          "quit",
          "desc",
          "describe",
          "recall");
  private static final Pattern COMMENT = Pattern.compile("(?i)\\s(//|--(?!(inline)?batch\\b)).*");
  private static final Pattern ARGUMENT = Pattern.compile("(['\"])(.*?)\\1|\\S+");

  private final String text;
  private final Path origin;
  private final int nesting;
  private final Consumer<Statement> reader;
  private final List<String> tokens = new ArrayList<>();
  private String batchEnd = "";
  private int position;
  private int line = 1;
  private int statementLine;

  private DdlScript(String text, Path origin, int nesting, Consumer<Statement> reader) {
    this.text = text.replace("\uFEFF", "").replace("\r\n", "\n").replace('\r', '\n');
    this.origin = origin;
    this.nesting = nesting;
    this.reader = reader;
  }

  static void read(Path file, Consumer<Statement> reader) {
    new DdlScript(contentOf(file), file, 0, reader).run();
  }

  static void parse(String text, Consumer<Statement> reader) {
    new DdlScript(text, Path.of("DDL"), 0, reader).run();
  }

  private static String contentOf(Path file) {
    try {
      return TextFile.read(file, MAX_MEGABYTES);
    } catch (IOException e) {
      throw new SettingsException("the DDL file " + e.getMessage());
    }
  }

  private void run() {
    while (position < text.length()) {
      char next = text.charAt(position);
      if (Character.isWhitespace(next) || Character.isSpaceChar(next)) {
        moveTo(position + 1);
      } else if (endsBatch()) {
        batchEnd = "";
        endStatement();
        moveTo(endOfLine());
      } else if (text.startsWith("--", position) || text.startsWith("//", position)) {
        moveTo(endOfLine());
      } else if (text.startsWith("/*", position)) {
        enclosed("/*", "*/");
      } else if (next == ';') {
        position++;
        endStatement();
      } else if (!tokens.isEmpty() || !directive()) {
        statementLine = tokens.isEmpty() ? line : statementLine;
        tokens.add(token(next));
      }
    }
    endStatement();
  }

  private String token(char first) {
    if (first == '\'' || text.startsWith("###", position)) {
      String mark = first == '\'' ? "'" : "###";
      enclosed(mark, mark);
      return mark;
    } else if (first == '"') {
      return enclosed("\"", "\"").toLowerCase(Locale.ROOT);
    }
    String word = word();
    position += Math.max(1, word.length());
    return word.isEmpty() ? String.valueOf(first) : word.toLowerCase(Locale.ROOT);
  }

  private String word() {
    int end = position;
    while (end < text.length() && Character.isJavaIdentifierPart(text.charAt(end))) {
      end++;
    }
    return text.substring(position, end);
  }

  /** The marker of an inline batch ends a statement too, if it stands alone on its line. */
  private boolean endsBatch() {
    if (batchEnd.isEmpty() || !text.startsWith(batchEnd, position)) {
      return false;
    }
    String rest =
        COMMENT
            .matcher(text.substring(position + batchEnd.length(), endOfLine()))
            .replaceFirst("")
            .strip();
    return tokens.isEmpty()
        ? rest.isEmpty() || rest.equals(";")
        : rest.isEmpty()
            && text.substring(text.lastIndexOf('\n', position) + 1, position).isBlank();
  }

  /** Directives end with their line, and need no semicolon. */
  private boolean directive() {
    String keyword = word().toLowerCase(Locale.ROOT);
    if (!DIRECTIVES.contains(keyword)) {
      return false;
    }
    String whole = text.substring(position, endOfLine());
    String command =
        keyword.startsWith("echo")
            ? whole
            : COMMENT.matcher(whole).replaceFirst("").split(";", 2)[0];
    if (keyword.equals("file")) {
      fileDirective(command.substring(keyword.length()));
    }
    position += command.length();
    return true;
  }

  private void fileDirective(String arguments) {
    Matcher argument = ARGUMENT.matcher(arguments);
    while (argument.find()) {
      String name = argument.group(2) == null ? argument.group() : argument.group(2);
      if (name.matches("(?i)--?inlinebatch")) {
        batchEnd = argument.find() ? argument.group() : "";
      } else if (nesting == MAX_NESTING) {
        throw new SettingsException(at(line) + ": FILE directives include each other in a circle");
      } else if (!name.matches("(?i)--?batch")) {
        Path file = locate(name);
        new DdlScript(contentOf(file), file, nesting + 1, reader).run();
      }
    }
  }

  /** Looks beside this script, and then where sqlcmd would: in the working or home directory. */
  private Path locate(String name) {
    try {
      Path beside = origin.resolveSibling(name);
      Path asTyped =
          Path.of(
              name.startsWith("~/") ? System.getProperty("user.home") + name.substring(1) : name);
      return Files.exists(beside) || !Files.exists(asTyped) ? beside : asTyped;
    } catch (InvalidPathException e) {
      throw new SettingsException(at(line) + ": FILE names no valid path: " + e.getReason());
    }
  }

  private String enclosed(String open, String close) {
    int start = position + open.length();
    int end = text.indexOf(close, start);
    if (end < 0) {
      throw new SettingsException(at(line) + ": " + open + " is never closed");
    }
    moveTo(end + close.length());
    return text.substring(start, end);
  }

  private void endStatement() {
    if (!tokens.isEmpty()) {
      reader.accept(new Statement(at(statementLine), tokens));
      tokens.clear();
    }
  }

  private int endOfLine() {
    int end = text.indexOf('\n', position);
    return end < 0 ? text.length() : end;
  }

  private void moveTo(int end) {
    for (; position < end; position++) {
      line += text.charAt(position) == '\n' ? 1 : 0;
    }
  }

  private String at(int lineNumber) {
    return origin + ", line " + lineNumber;
  }
}
