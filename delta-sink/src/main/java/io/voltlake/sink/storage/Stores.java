package io.voltlake.sink.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Opens the store that a location names. */
public final class Stores {
  private static final Pattern SCHEME = Pattern.compile("(?i)(file|s3a?|[a-z][a-z0-9+.-]*(?=:/)):");
  private static final Pattern LOCAL_FILE =
      Pattern.compile("(?is)file:(?://(?:localhost)?|(?!//))(/.*)");

  private Stores() {}

  /**
   * Opens a location for reading, without touching it.
   *
   * @throws SettingsException if the location or the settings for it make no sense
   */
  public static ObjectStore open(String location, Settings settings) throws IOException {
    return open(location, settings, System.getenv());
  }

  /**
   * Opens a location, and proves that it is safe to commit there.
   *
   * @throws SettingsException if waiting cannot help: a wrong key, bucket, region, certificate or
   *     permission, or a store that ignores put-if-absent
   * @throws IOException if the store is away, busy or full, and may come back
   */
  public static ObjectStore openForWriting(String location, Settings settings) throws IOException {
    ObjectStore store = open(location, settings);
    String probe = "_voltlake/probe-" + UUID.randomUUID();
    try {
      provePutIfAbsent(store, probe);
      return store;
    } catch (IOException e) {
      store.close();
      String message = String.valueOf(e.getMessage()).replace(store.uri(probe), store.uri(""));
      if (e instanceof StoreRefusal) {
        throw new SettingsException(message);
      }
      throw new IOException(message, e);
    }
  }

  /** The path that a location names on this machine; empty if it names a remote store. */
  public static Optional<Path> localPath(String location) {
    return switch (schemeOf(location)) {
      case "" -> onDisk(location).localPath("");
      case "file" -> onDisk(pathOfFileUri(location)).localPath("");
      default -> Optional.empty();
    };
  }

  private static String schemeOf(String location) {
    Matcher prefix = SCHEME.matcher(location);
    return prefix.lookingAt() ? prefix.group(1).toLowerCase(Locale.ROOT) : "";
  }

  static ObjectStore open(String location, Settings settings, Map<String, String> environment) {
    String scheme = schemeOf(location);
    return switch (scheme) {
      case "" -> onDisk(location);
      case "file" -> onDisk(pathOfFileUri(location));
      case "s3", "s3a" -> {
        BucketPath root = BucketPath.inS3(location);
        yield new BucketStore(new S3Bucket(root.bucket(), settings, environment), root);
      }
      case "abfss", "abfs", "wasbs", "wasb" -> {
        BucketPath root = BucketPath.inAzure(location);
        yield new BucketStore(new AzureContainer(root, settings, environment), root);
      }
      default ->
          throw new SettingsException(
              scheme
                  + ": locations are not supported. Use a directory, file:, s3://bucket/prefix or"
                  + " abfss://container@account.dfs.core.windows.net/prefix."
                  + (scheme.equals("gs")
                      ? " Google's S3 interface is no way round: it ignores If-None-Match."
                      : ""));
    };
  }

  /** A second write of other bytes to a fresh key must lose. */
  private static void provePutIfAbsent(ObjectStore store, String key) throws IOException {
    boolean exclusive =
        store.putIfAbsent(key, new byte[] {1}) && !store.putIfAbsent(key, new byte[] {2});
    store.delete(key);
    if (!exclusive) {
      throw new StoreRefusal(
          store.uri("")
              + (store instanceof BucketStore remote
                  ? ": " + remote.bucket().whyUnsafe()
                  : ": this file system lets a hard link replace a file. Use another one."));
    }
  }

  private static ObjectStore onDisk(String path) {
    if (path.isBlank() || path.startsWith("~/")) {
      throw new SettingsException("'" + path + "' is not a directory's name. Give its full path.");
    }
    try {
      return new DiskStore(Path.of(path));
    } catch (InvalidPathException e) {
      throw new SettingsException(DiskStore.explain(e));
    }
  }

  /** Takes both what programs write (%20) and what people do (a space, a bare %). */
  private static String pathOfFileUri(String location) {
    Matcher local = LOCAL_FILE.matcher(location);
    if (!local.matches()) {
      throw new SettingsException(
          location + " is not a path on this machine. Write it as in file:///var/lib/lake.");
    }
    String escaped = local.group(1).replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B");
    return URLDecoder.decode(escaped, UTF_8);
  }
}
