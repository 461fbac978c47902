package io.voltlake.check.bench;

import io.voltlake.check.minio.FaultProxy;
import io.voltlake.check.minio.MinioServer;
import io.voltlake.check.minio.Request;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** A MinIO behind a proxy that counts requests, by the kinds for which stores charge. */
final class CountedStore implements AutoCloseable {
  private static final List<String> KINDS = List.of("writes", "lists", "reads", "deletes");

  private final MinioServer minio;
  private final FaultProxy proxy;

  /** The requests since it was made. */
  final class Count {
    private final Map<String, FaultProxy.Rule> byKind = new LinkedHashMap<>();

    private Count(Predicate<Request> counted) {
      for (String kind : KINDS) {
        byKind.put(kind, proxy.count(counted.and(request -> kindOf(request).equals(kind))));
      }
    }

    /** Adds {@code writes_per_<unit>} and so on, and their sum as {@code requests_per_<unit>}. */
    Figures per(String unit, double units, Figures figures) {
      long all = 0;
      for (Map.Entry<String, FaultProxy.Rule> kind : byKind.entrySet()) {
        long hits = kind.getValue().hits();
        figures.put(kind.getKey() + "_per_" + unit, hits / units);
        all += hits;
      }
      return figures.put("requests_per_" + unit, all / units);
    }
  }

  CountedStore(Trial trial) throws IOException {
    minio = MinioServer.start(trial.directory().resolve("minio"));
    proxy = FaultProxy.start(minio.endpoint());
  }

  /** Requests for a table's files. A listing has the folder in its query. */
  static Predicate<Request> about(String table) {
    return request ->
        request.path().startsWith("/" + MinioServer.BUCKET + "/" + BenchLake.PREFIX + "/" + table)
            || request.query().contains(table);
  }

  /** A daemon, not yet started, whose requests are counted. Ours, to read tables back, are not. */
  BenchLake daemon(Trial trial) {
    return BenchLake.on(minio, trial).set(proxy.settings());
  }

  Count count(Predicate<Request> counted) {
    return new Count(counted);
  }

  MinioServer minio() {
    return minio;
  }

  FaultProxy proxy() {
    return proxy;
  }

  private static String kindOf(Request request) {
    if (request.method().equals("DELETE") || request.query().startsWith("delete")) {
      return "deletes";
    } else if (request.isWrite()) {
      return "writes";
    }
    return request.query().contains("list-type") ? "lists" : "reads";
  }

  @Override
  public void close() throws IOException {
    try (minio) {
      proxy.close();
    }
  }
}
