package io.voltlake.sink.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.minio.Http;
import io.minio.errors.MinioException;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How locations and settings are understood. Nothing here sends a request. */
class LocationsTest {
  private static final Map<String, String> KEYS =
      Map.of("AWS_ACCESS_KEY_ID", "key", "AWS_SECRET_ACCESS_KEY", "hunter2");
  private static final Map<String, String> LOCAL = Map.of("s3.endpoint", "http://127.0.0.1:9");

  @ParameterizedTest
  @CsvSource({
    "/var/a b,/var/a b/t",
    "/var/a%20b,/var/a%20b/t",
    "/var/x:/y,/var/x:/y/t",
    "file:/var/a b,/var/a b/t",
    "file:///var/a%20b+c,/var/a b+c/t",
    "FILE://localhost/var/100%,/var/100%/t",
    "s3://lake,s3://lake/t",
    "S3://lake//a b/./c%20/,s3://lake/a b/c%20/t",
    "s3a://my.lake/x@y,s3a://my.lake/x@y/t"
  })
  void understandsEachWayToNameALake(String location, String table) {
    try (ObjectStore store = open(location, LOCAL)) {
      assertThat(store.uri("t")).isEqualTo(table);
    }
  }

  @Property(tries = 200, seed = "3")
  void opensTheDirectoryThatAFileUriWasMadeFrom(
      @ForAll
          @Chars({'a', '2', '0', ' ', '%', '+', '#', '?', ':', '&', '\n'})
          @StringLength(min = 1, max = 12)
          String name) {
    Path directory = Path.of("/lakes", name);
    assertThat(open(directory.toUri().toString(), LOCAL).uri("")).isEqualTo(directory.toString());
  }

  @ParameterizedTest
  @CsvSource({
    "gs://lake/x,gs: locations are not supported",
    "https://user:hunter2@host/lake,https: locations are not supported",
    "file://host/lake,not a path on this machine",
    "file:lake,not a path on this machine",
    "~/lake,full path",
    "s3:lake,expected s3://bucket/prefix",
    "s3://,expected s3://bucket/prefix",
    "s3://Lake,lower-case",
    "s3://minio:9000/lake,s3.endpoint",
    "gs://lake/x,Google's S3 interface",
    "abfss://acme.dfs.core.invalid/lake,abfss://container@account",
    "abfss://lake@acme.dfs.core.invalid/x?sv=1&sig=hunter2,azure.sas.token",
    "abfss://lake@acme.dfs.core.invalid/a/../b,cannot have ..",
    "wasbs://lake@acme.blob.core.invalid/x,azure.managed.identity=true",
    "s3://lake/a/../b,cannot have ..",
    "s3://key:hunter2/x@lake/a,must not hold credentials"
  })
  void refusesWhatItCannotUse(String location, String cause) {
    assertThatThrownBy(() -> open(location, LOCAL))
        .isInstanceOf(SettingsException.class)
        .hasMessageContaining(cause)
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @CsvSource({
    "s3.endpoint,minio:9000",
    "s3.endpoint,http://minio:9000/lake",
    "s3.endpoint,http://key:hunter2@minio:9000",
    "s3.region,eu west",
    "s3.path.style,false",
    "s3.ca.file,/no/such/file",
    "s3.secret.key,hunter2",
    "s3.encryption.kms.key,orphan",
    "s3.timeout,0s"
  })
  void namesTheSettingThatIsWrong(String key, String value) {
    Map<String, String> settings = new HashMap<>(LOCAL);
    settings.put(key, value);
    assertThatThrownBy(() -> open("s3://lake", settings))
        .isInstanceOf(SettingsException.class)
        .hasMessageContaining(key)
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @CsvSource({
    "'','','',https://lake.s3.us-east-1.amazonaws.com/a%20b",
    "'',eu-west-1,'',https://lake.s3.eu-west-1.amazonaws.com/a%20b",
    "'',cn-north-1,true,https://s3.cn-north-1.amazonaws.com.cn/lake/a%20b",
    "https://s3.eu-west-2.amazonaws.com,'','',https://lake.s3.eu-west-2.amazonaws.com/a%20b",
    "http://minio.test:9000/,'','',http://minio.test:9000/lake/a%20b",
    "http://minio.test:9000,'',false,http://lake.minio.test:9000/a%20b"
  })
  void addressesTheBucketAsTheServerExpects(
      String endpoint, String region, String pathStyle, String url) throws MinioException {
    Settings settings =
        new Settings(
            Map.of("s3.endpoint", endpoint, "s3.region", region, "s3.path.style", pathStyle));
    S3Endpoint server = new S3Endpoint(settings, Map.of());
    assertThat(server.baseUrl().buildUrl(Http.Method.GET, "lake", "a b", server.region(), null))
        .hasToString(url);
  }

  @ParameterizedTest
  @CsvSource({"abfss://lake@acme.dfs.core.invalid/x", "WASBS://lake@acme.blob.core.invalid"})
  void reachesAnAzureAccountAtItsBlobHost(String location) {
    Settings settings = new Settings(Map.of("azure.sas.token", "sv=1&sig=x"));
    assertThat(
            AzureAccount.of(BucketPath.inAzure(location), settings, Map.of(), new OkHttpClient())
                .endpoint())
        .isEqualTo("https://acme.blob.core.invalid");
  }

  @Test
  void pausesLongerEachTimeWithJitterUpToASecond() {
    Backoff backoff = new Backoff(Duration.ofHours(1));
    long[] pauses =
        LongStream.generate(() -> backoff.nextMillis().orElseThrow()).limit(40).toArray();
    assertThat(pauses[0]).isBetween(5L, 20L);
    assertThat(Arrays.stream(pauses).skip(6).distinct().boxed())
        .hasSizeGreaterThan(5)
        .allSatisfy(pause -> assertThat(pause).isBetween(250L, 1000L));
    assertThat(new Backoff(Duration.ZERO).nextMillis()).isEmpty();
  }

  private static ObjectStore open(String location, Map<String, String> settings) {
    return Stores.open(location, new Settings(settings), KEYS);
  }
}
