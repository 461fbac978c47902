package io.voltlake.check.history;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import us.bpsm.edn.EdnException;

/** Reads a history of one operation a line, in Jepsen's EDN or in JSON. */
public final class HistoryReader {
  private final EdnLine edn = new EdnLine();
  private final JsonLine json = new JsonLine();
  private final HistoryBuilder history = new HistoryBuilder();

  private HistoryReader() {}

  public static History read(Path file) throws IOException {
    try (InputStream bytes = Files.newInputStream(file)) {
      return read(bytes, file.toString());
    }
  }

  /** The source's name goes into error messages. */
  public static History read(InputStream bytes, String source) throws IOException {
    HistoryReader reader = new HistoryReader();
    Lines lines = new Lines(bytes);
    while (lines.next()) {
      try {
        reader.line(lines);
      } catch (JsonEOFException e) {
        throw new BrokenLineException(source, lines.number(), "it ends too soon", e);
      } catch (JsonProcessingException e) {
        throw new BrokenLineException(source, lines.number(), e.getOriginalMessage(), e);
      } catch (EdnException | IllegalArgumentException e) {
        throw new BrokenLineException(source, lines.number(), String.valueOf(e.getMessage()), e);
      } catch (StackOverflowError e) {
        throw new BrokenLineException(source, lines.number(), "it is nested too deeply", e);
      }
    }
    return reader.history.build();
  }

  private void line(Lines line) throws IOException {
    if (line.looksLikeJson()) {
      operation(json.parse(line));
    } else {
      edn.parse(line).ifPresent(this::operation);
    }
  }

  private void operation(Object value) {
    if (!(Values.untagged(value) instanceof Map<?, ?> fields)) {
      throw new IllegalArgumentException("it is not a map");
    }
    String process = Values.name(fields.get("process"));
    if (process.equals(Operation.NEMESIS)) {
      history.other();
      return;
    }
    Operation.Type type = type(required(fields, "type"));
    Object ids = fields.get("value");
    switch (required(fields, "f")) {
      case Operation.WRITE -> history.write(process, type, Values.ids(ids));
      case Operation.DB_READ, "read-db" -> history.databaseRead(process, type, read(type, ids));
      case Operation.EXPORT_READ, "read-export" ->
          history.exportRead(process, type, read(type, ids));
      default -> history.other();
    }
  }

  /** A read that did not succeed may carry anything, such as its error. */
  private static @Nullable IdTable read(Operation.Type type, @Nullable Object value) {
    return type == Operation.Type.OK ? Values.ids(value) : null;
  }

  private static String required(Map<?, ?> fields, String key) {
    Object value = fields.get(key);
    if (value == null) {
      throw new IllegalArgumentException("it has no :" + key);
    }
    return Values.name(value).strip().toLowerCase(Locale.ROOT);
  }

  private static Operation.Type type(String name) {
    return switch (name) {
      case "invoke" -> Operation.Type.INVOKE;
      case "ok" -> Operation.Type.OK;
      case "fail" -> Operation.Type.FAIL;
      case "info" -> Operation.Type.INFO;
      default ->
          throw new IllegalArgumentException(
              "its :type is " + name + ", not invoke, ok, fail or info");
    };
  }
}
