package io.voltlake.sink.storage;

import io.voltlake.check.stores.S3Server;
import io.voltlake.sink.config.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** The contract on a real SeaweedFS. */
class SeaweedFsStoreTest extends ObjectStoreContract {
  private static S3Server seaweed;

  @BeforeAll
  static void start(@TempDir Path directory) throws IOException {
    seaweed = S3Server.seaweedFs(directory);
  }

  @AfterAll
  static void stop() {
    seaweed.close();
  }

  /** Each race takes SeaweedFS over two seconds. */
  @Override
  int races() {
    return 3;
  }

  @Override
  ObjectStore openEmpty() throws IOException {
    Map<String, String> settings = new HashMap<>(seaweed.settings());
    settings.putAll(Map.of("s3.timeout", "60s", "s3.retry.time", "60s"));
    return Stores.open(seaweed.uri(UUID.randomUUID().toString()), new Settings(settings));
  }
}
