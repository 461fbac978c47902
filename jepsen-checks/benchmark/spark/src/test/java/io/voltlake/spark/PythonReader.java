package io.voltlake.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.voltlake.check.stores.Programs;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** delta-rs or Polars, behind read.py. */
final class PythonReader implements Reader, AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Process process;

  /** {@code method} is one of those of the script's {@code Lake}. */
  PythonReader(String method, SampleLake lake) throws IOException, InterruptedException {
    Path python =
        Programs.ofThisUser()
            .fromConda(
                "readers", "python=3.12", "python", "deltalake=1.5.0", "polars=1.44.2", "pyarrow");
    process =
        new ProcessBuilder(python.toString(), "-Xutf8", "src/test/python/read.py", method)
            .redirectError(Path.of("target", method + ".log").toFile())
            .start();
    send(lake.registration("duckdb"));
  }

  @Override
  public List<Map<String, Object>> rows(String name) throws IOException {
    return ask(List.of(name));
  }

  @Override
  public List<Map<String, Object>> rows(String name, String column, Object value)
      throws IOException {
    List<String> request = new ArrayList<>(List.of(name, column));
    request.addAll(encode(value));
    return ask(request);
  }

  private void send(List<String> line) throws IOException {
    process.outputWriter(UTF_8).append(JSON.writeValueAsString(line)).append('\n').flush();
  }

  private List<Map<String, Object>> ask(List<String> request) throws IOException {
    send(request);
    String line = process.inputReader(UTF_8).readLine();
    assertThat(line).as("read.py has ended; its log is in target/").isNotNull();
    JsonNode answer = JSON.readTree(line);
    if (answer.has("error")) {
      throw new IOException(answer.get("error").asText());
    }
    List<Map<String, Object>> rows = new ArrayList<>();
    for (JsonNode found : answer.get("rows")) {
      Map<String, Object> row = new HashMap<>();
      found.properties().forEach(value -> row.put(value.getKey(), decode(value.getValue())));
      rows.add(row);
    }
    return rows;
  }

  private static List<String> encode(Object value) {
    if (value instanceof Instant time) {
      return List.of("time", Long.toString(EveryType.micros(time)));
    } else if (value instanceof LocalDate date) {
      return List.of("date", Long.toString(date.toEpochDay()));
    } else if (value instanceof ByteBuffer bytes) {
      return List.of("binary", HexFormat.of().formatHex(bytes.array()));
    } else if (value instanceof BigDecimal number) {
      return List.of("decimal", number.toPlainString());
    }
    Map<Class<?>, String> kinds =
        Map.of(Long.class, "integer", Double.class, "double", Boolean.class, "boolean");
    return List.of(kinds.getOrDefault(value.getClass(), "text"), value.toString());
  }

  private static Object decode(JsonNode value) {
    String text = value.path(1).asText();
    return switch (value.path(0).asText()) {
      case "integer" -> Long.valueOf(text);
      case "double" -> Double.valueOf(text);
      case "decimal" -> new BigDecimal(text);
      case "time" -> EveryType.time(Long.parseLong(text));
      case "date" -> LocalDate.ofEpochDay(Long.parseLong(text));
      case "boolean" -> Boolean.valueOf(text);
      case "text" -> text;
      case "binary" -> ByteBuffer.wrap(HexFormat.of().parseHex(text));
      default -> null;
    };
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }
}
