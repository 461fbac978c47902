package io.voltlake.sink.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Databricks' Statement Execution API on loopback, with a catalog that is only names. */
public final class StandInWorkspace implements AutoCloseable {
  public static final String TOKEN = "dapi-stand-in";
  private static final String STATEMENTS = "/api/2.0/sql/statements";
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern CREATE =
      Pattern.compile(
          "(?s)CREATE (OR REPLACE )?(?:SCHEMA|TABLE|VIEW) (IF NOT EXISTS )?(\\S+)"
              + "(?: USING DELTA LOCATION '(.*)'| AS\\s(.*))?");

  private final HttpServer server;
  final Map<String, String> objects = new ConcurrentHashMap<>();
  final List<String> requests = new CopyOnWriteArrayList<>();
  final List<String> executed = new CopyOnWriteArrayList<>();
  final AtomicInteger pendingAnswers = new AtomicInteger();
  volatile String failure = "";
  private String statement = "";

  public StandInWorkspace() throws IOException {
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext("/", this::answer);
    server.start();
  }

  public Map<String, String> settings() {
    return Map.of(
        "databricks.host",
        "http://127.0.0.1:" + server.getAddress().getPort(),
        "databricks.token",
        TOKEN,
        "databricks.warehouse",
        "w1");
  }

  /** The names of the schemas, tables and views made so far. */
  public Set<String> names() {
    return Set.copyOf(objects.keySet());
  }

  private void answer(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath().replaceFirst("/$", "");
    String request = exchange.getRequestMethod() + " " + path;
    requests.add(request);
    if (!("Bearer " + TOKEN).equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
      reply(exchange, 403, Map.of("error_code", "PERMISSION_DENIED", "message", "Invalid token"));
    } else if (request.equals("POST " + STATEMENTS)) {
      JsonNode body = JSON.readTree(exchange.getRequestBody());
      statement = body.path("statement").asText();
      boolean known = body.path("warehouse_id").asText().equals("w1");
      reply(
          exchange,
          known ? 200 : 404,
          known ? progress() : Map.of("error_code", "NOT_FOUND", "message", "No such warehouse"));
    } else if (request.equals("GET " + STATEMENTS + "/s1")) {
      reply(exchange, 200, progress());
    } else {
      reply(exchange, request.equals("POST " + STATEMENTS + "/s1/cancel") ? 200 : 404, Map.of());
    }
  }

  private ObjectNode progress() {
    if (pendingAnswers.getAndDecrement() > 0) {
      return state("PENDING");
    }
    if (!failure.isEmpty()) {
      return failed(failure);
    }
    executed.add(statement);
    if (statement.matches("REPAIR TABLE \\S+ SYNC METADATA")) {
      return objects.containsKey(statement.split(" ", -1)[2])
          ? state("SUCCEEDED")
          : failed("TABLE_OR_VIEW_NOT_FOUND");
    }
    if (statement.startsWith("DESCRIBE DETAIL ")) {
      ObjectNode detail = state("SUCCEEDED");
      ArrayNode columns = detail.putObject("manifest").putObject("schema").putArray("columns");
      columns.addObject().put("name", "format").put("position", 0);
      columns.addObject().put("name", "location").put("position", 1);
      String location = objects.get(statement.substring("DESCRIBE DETAIL ".length()));
      detail.putObject("result").putArray("data_array").addArray().add("delta").add(location);
      return detail;
    }
    Matcher create = CREATE.matcher(statement);
    if (!create.matches()) {
      return failed("PARSE_SYNTAX_ERROR");
    }
    if (create.group(1) != null || !objects.containsKey(create.group(3))) {
      objects.put(
          create.group(3),
          Objects.toString(create.group(4), Objects.toString(create.group(5), "schema")));
    } else if (create.group(2) == null) {
      return failed("ALREADY_EXISTS");
    }
    return state("SUCCEEDED");
  }

  private static ObjectNode state(String state) {
    ObjectNode answer = JSON.createObjectNode().put("statement_id", "s1");
    answer.putObject("status").put("state", state);
    return answer;
  }

  private static ObjectNode failed(String message) {
    ObjectNode answer = state("FAILED");
    answer.withObject("/status/error").put("error_code", "BAD_REQUEST").put("message", message);
    return answer;
  }

  private static void reply(HttpExchange exchange, int code, Object body) throws IOException {
    byte[] bytes = JSON.writeValueAsBytes(body);
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    exchange.sendResponseHeaders(code, bytes.length);
    try (OutputStream out = exchange.getResponseBody()) {
      out.write(bytes);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
