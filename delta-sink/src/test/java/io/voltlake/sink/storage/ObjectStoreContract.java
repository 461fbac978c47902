package io.voltlake.sink.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.voltlake.check.minio.Fault;
import io.voltlake.check.minio.FaultProxy;
import io.voltlake.check.minio.Request;
import io.voltlake.sink.storage.ObjectStore.Entry;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every store must do. */
abstract class ObjectStoreContract {
  ObjectStore store;

  /** A store on a location that nothing has used. */
  abstract ObjectStore openEmpty() throws IOException;

  /** How many keys the writers race for. */
  int races() {
    return 15;
  }

  @BeforeEach
  void open() throws IOException {
    store = openEmpty();
  }

  @AfterEach
  void close() {
    store.close();
  }

  @Test
  void readsWhatWasLastPutUntilItIsDeleted() throws IOException {
    assertThat(store.read("a/b")).isEmpty();
    store.put("a/b", bytes("one"));
    store.put("a/b", bytes(""));
    assertThat(store.read("a/b")).contains(bytes(""));
    store.delete("a/b");
    store.delete("a/b");
    assertThat(store.read("a/b")).isEmpty();
  }

  @Test
  void deletesManyKeysAtOnceWhetherOrNotTheyExist() throws IOException {
    for (String key : List.of("a", " <b&c> ", "é", "kept")) {
      store.put(key, bytes("x"));
    }
    store.deleteAll(List.of());
    store.deleteAll(List.of("a", "never", " <b&c> ", "é"));
    assertThat(names("", "")).containsExactly("kept");
  }

  @Test
  void readsExactRangesOrSaysWhyNot() throws IOException {
    store.put("digits", bytes("0123456789"));
    assertThat(store.read("digits", 0, 10)).isEqualTo(bytes("0123456789"));
    assertThat(store.read("digits", 7, 3)).isEqualTo(bytes("789"));
    assertThat(store.read("digits", 10, 0)).isEmpty();
    for (long offset : new long[] {8, 10, 99}) {
      assertThatThrownBy(() -> store.read("digits", offset, 3))
          .hasMessageContainingAll(store.uri("digits"), "cut short");
    }
    assertThatThrownBy(() -> store.read("none", 0, 1)).isInstanceOf(NoSuchFileException.class);
  }

  @Test
  void putIfAbsentKeepsTheFirstBytesAndRecognisesThem() throws IOException {
    assertThat(store.putIfAbsent("entry", bytes("first"))).isTrue();
    assertThat(store.putIfAbsent("entry", bytes("second"))).isFalse();
    assertThat(store.putIfAbsent("entry", bytes("first"))).isTrue();
    assertThat(store.read("entry")).contains(bytes("first"));
  }

  @Test
  void oneOfManyRacingWritersWinsEachKey() throws Exception {
    for (int round = 0; round < races(); round++) {
      String key = "log/" + round;
      List<Boolean> won = inParallel(8, writer -> store.putIfAbsent(key, bytes("w" + writer)));
      assertThat(won).containsOnlyOnce(true);
      assertThat(store.read(key)).contains(bytes("w" + won.indexOf(true)));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"a b", "100%", "a%2Fb", "t=12:30", "a+b&c=d?#", "é日本😀", "~*'\"<$>;,", " x "})
  void keepsOddCharactersInKeys(String name) throws IOException {
    ObjectStore below = store.at(name);
    assertThat(below.putIfAbsent(name, bytes(name))).isTrue();
    assertThat(store.read(name + "/" + name)).contains(bytes(name));
    assertThat(names("", "")).containsExactly(name);
    assertThat(names(name, "")).containsExactly(name);
    assertThat(names(name, name)).isEmpty();
    assertThat(below.uri(name)).isEqualTo(store.uri("") + "/" + name + "/" + name);
  }

  @Test
  void listsDirectChildrenAfterAName() throws IOException {
    for (String key : List.of("t/a", "t/b/deep/x", "t/b.json", "t/c", "t/d/x", "t2/other")) {
      store.put(key, bytes("four"));
    }
    assertThat(list("t", "b.json"))
        .satisfiesExactlyInAnyOrder(
            file -> {
              assertThat(file).isEqualTo(new Entry("c", false, 4, file.modifiedMillis()));
              assertThat(System.currentTimeMillis() - file.modifiedMillis())
                  .isBetween(-2000L, 600_000L);
            },
            directory ->
                assertThat(directory.directory() && directory.name().equals("d")).isTrue());
    assertThat(names("t", "")).containsExactlyInAnyOrder("a", "b", "b.json", "c", "d");
    assertThat(names("t/", "a")).containsExactlyInAnyOrder("b", "b.json", "c", "d");
    assertThat(names("t", "b")).containsExactlyInAnyOrder("b.json", "c", "d");
    assertThat(names("missing", "")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, S3Upload.PART_BYTES, 2 * S3Upload.PART_BYTES + 1})
  void showsAnUploadOnlyOnceItIsFinished(int size) throws IOException {
    byte[] content = random(size);
    try (ObjectStore.Upload upload = store.upload("data")) {
      for (int at = 0; at < size; at += 1_000_003) {
        upload.write(content, at, Math.min(1_000_003, size - at));
      }
      assertThat(store.read("data")).isEmpty();
      upload.finish();
    }
    assertThat(Arrays.mismatch(store.read("data").orElseThrow(), content)).isEqualTo(-1);
  }

  @Test
  void leavesNothingOfAnAbandonedUpload() throws IOException {
    try (ObjectStore.Upload upload = store.upload("data")) {
      upload.write(random(S3Upload.PART_BYTES + 1));
    }
    assertThat(names("", "")).isEmpty();
  }

  @Test
  void refusesKeysOutsideItsRoot() throws IOException {
    store.put("secret", bytes("x"));
    ObjectStore table = store.at("table");
    assertThatThrownBy(() -> table.delete("../secret")).hasMessageContaining("outside");
    assertThatThrownBy(() -> table.read("a/../../secret")).hasMessageContaining("outside");
    table.close();
    assertThat(store.read("secret")).isPresent();
  }

  /** Through each fault, a new key is won and a key that is taken is lost. */
  void assertEntriesAreResent(FaultProxy proxy, List<Fault> faults) throws IOException {
    store.put("taken", bytes("theirs"));
    for (Fault fault : faults) {
      String key = "entry" + faults.indexOf(fault);
      FaultProxy.Rule rule = proxy.inject(Request.first(3), fault);
      assertThat(store.putIfAbsent(key, bytes("ours"))).isTrue();
      assertThat(rule.hits()).isEqualTo(3);
      assertThat(store.read(key)).contains(bytes("ours"));

      proxy.inject(Request.first(2), fault);
      assertThat(store.putIfAbsent("taken", bytes("ours"))).isFalse();
    }
  }

  interface Task<T> {
    T run(int number) throws IOException;
  }

  static <T> List<T> inParallel(int count, Task<T> task) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(Math.min(count, 64));
    try {
      List<Callable<T>> calls =
          IntStream.range(0, count).<Callable<T>>mapToObj(n -> () -> task.run(n)).toList();
      List<T> results = new ArrayList<>();
      for (Future<T> result : threads.invokeAll(calls)) {
        results.add(result.get());
      }
      return results;
    } finally {
      threads.shutdownNow();
    }
  }

  static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  static byte[] random(int size) {
    byte[] content = new byte[size];
    new SplittableRandom(size).nextBytes(content);
    return content;
  }

  List<String> names(String directory, String after) throws IOException {
    return list(directory, after).stream().map(Entry::name).toList();
  }

  private List<Entry> list(String directory, String after) throws IOException {
    List<Entry> entries = new ArrayList<>();
    store.list(directory, after, entries::add);
    return entries;
  }
}
