package io.voltlake.sink.parquet;

import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.DeletionVector;
import io.voltlake.sink.storage.ObjectStore;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.zip.CRC32;
import org.roaringbitmap.IntConsumer;
import org.roaringbitmap.RoaringBitmap;

/**
 * Delta's files of deletion vectors: a version byte, then for each vector its length, its bitmap
 * and a CRC-32. A bitmap is a list of Roaring bitmaps, one for each 2^32 rows; we need only the
 * first.
 */
final class VectorFiles {
  private static final int VERSION = 1;
  private static final int MAGIC = 1_681_511_377;
  private static final int BITMAP_HEADER_BYTES = 16;

  private VectorFiles() {}

  static Map<String, DeletionVector> write(
      ObjectStore store, Map<String, BitSet> rows, long createdMillis) throws IOException {
    Map<String, DeletionVector> vectors = new LinkedHashMap<>();
    if (rows.isEmpty()) {
      return vectors;
    }
    UUID id = DeletionVector.newFileId(createdMillis, ThreadLocalRandom.current().nextLong());
    try (ObjectStore.Upload upload = store.upload(DeletionVector.fileName(id))) {
      DataOutputStream out = new DataOutputStream(upload);
      out.write(VERSION);
      for (Map.Entry<String, BitSet> file : rows.entrySet()) {
        byte[] bitmap = encode(file.getValue());
        vectors.put(
            file.getKey(),
            DeletionVector.inFile(id, out.size(), bitmap.length, file.getValue().cardinality()));
        out.writeInt(bitmap.length);
        out.write(bitmap);
        out.writeInt(checksum(bitmap));
      }
      upload.finish();
    }
    return vectors;
  }

  static BitSet read(ObjectStore store, DataFile file) throws IOException {
    DeletionVector vector = file.deletionVector();
    if (vector == null) {
      return new BitSet();
    }
    Optional<String> key = vector.key();
    try {
      BitSet rows =
          decode(
              key.isEmpty()
                  ? vector.inlineBytes()
                  : fetch(store, FileNames.keyIn(store, key.get()), vector));
      require(rows.cardinality() == vector.cardinality(), "the log counts other rows");
      return rows;
    } catch (RuntimeException damaged) {
      throw new IOException(
          "%s: the deletion vector of %s is damaged (%s). Restore it from a backup."
              .formatted(store.uri(key.orElse("")), file.key(), damaged.getMessage()),
          damaged);
    }
  }

  private static byte[] fetch(ObjectStore store, String key, DeletionVector vector)
      throws IOException {
    int size = vector.sizeInBytes();
    byte[] stored = store.read(key, vector.offset(), size + 2 * Integer.BYTES);
    byte[] bitmap = Arrays.copyOfRange(stored, Integer.BYTES, Integer.BYTES + size);
    require(
        ByteBuffer.wrap(stored).getInt(Integer.BYTES + size) == checksum(bitmap), "wrong checksum");
    return bitmap;
  }

  private static byte[] encode(BitSet rows) {
    RoaringBitmap bitmap = new RoaringBitmap();
    rows.stream().forEach(bitmap::add);
    bitmap.runOptimize();
    ByteBuffer bytes =
        ByteBuffer.allocate(BITMAP_HEADER_BYTES + bitmap.serializedSizeInBytes())
            .order(ByteOrder.LITTLE_ENDIAN);
    bitmap.serialize(bytes.putInt(MAGIC).putLong(1).putInt(0));
    return bytes.array();
  }

  private static BitSet decode(byte[] stored) throws IOException {
    ByteBuffer bytes = ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN);
    require(bytes.getInt() == MAGIC, "unknown format");
    long bitmaps = bytes.getLong();
    BitSet rows = new BitSet();
    if (bitmaps > 0) {
      require(bitmaps == 1 && bytes.getInt() == 0, "it marks rows beyond 2^32");
      RoaringBitmap bitmap = new RoaringBitmap();
      bitmap.deserialize(bytes);
      bitmap.forEach((IntConsumer) rows::set);
    }
    return rows;
  }

  private static int checksum(byte[] bytes) {
    CRC32 crc = new CRC32();
    crc.update(bytes);
    return (int) crc.getValue();
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
