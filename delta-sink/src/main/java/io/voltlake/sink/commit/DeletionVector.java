package io.voltlake.sink.commit;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where to find the rows of a data file that no longer count. This is Delta's descriptor.
 *
 * @param storageType {@code u} for a file named by a UUID, {@code p} for one named by its path, or
 *     {@code i} if the rows are in the descriptor itself
 * @param offset where the vector starts in its file; 0 if it is inline
 * @param cardinality how many rows it marks
 */
public record DeletionVector(
    String storageType, String pathOrInlineDv, int offset, int sizeInBytes, long cardinality) {
  /** The digits of Z85, in which Delta writes bytes as text: five digits for four bytes. */
  private static final String DIGITS =
      "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#";

  private static final int UUID_DIGITS = 20;

  /** A UUID of version 8 is free in form. Ours start with 48 bits of milliseconds. */
  private static final Pattern OURS =
      Pattern.compile(
          "deletion_vector_(\\p{XDigit}{8})-(\\p{XDigit}{4})-8000-[\\p{XDigit}-]{17}\\.bin");

  /** The id of a new file of vectors, which holds its creation time for vacuum's horizon. */
  public static UUID newFileId(long createdMillis, long random) {
    return new UUID(createdMillis << 16 | 0x8000, random >>> 2 | Long.MIN_VALUE);
  }

  /** A vector in the file with this id, at the top of the table. */
  public static DeletionVector inFile(UUID id, int offset, int sizeInBytes, long cardinality) {
    StringBuilder text = new StringBuilder();
    for (long half : new long[] {id.getMostSignificantBits(), id.getLeastSignificantBits()}) {
      for (long word : new long[] {half >>> 32, half & 0xffff_ffffL}) {
        for (long weight = 85L * 85 * 85 * 85; weight > 0; weight /= 85) {
          text.append(DIGITS.charAt((int) (word / weight % 85)));
        }
      }
    }
    return new DeletionVector("u", text.toString(), offset, sizeInBytes, cardinality);
  }

  /** The name of the file with this id. */
  public static String fileName(UUID id) {
    return "deletion_vector_" + id + ".bin";
  }

  /** When a file of vectors was created; empty for another engine's, or any other file. */
  public static OptionalLong createdMillis(String key) {
    Matcher name = OURS.matcher(key);
    return name.matches()
        ? OptionalLong.of(Long.parseLong(name.group(1) + name.group(2), 16))
        : OptionalLong.empty();
  }

  /** When this vector's file was created; empty if it is another engine's. */
  public OptionalLong createdMillis() {
    return createdMillis(key().orElse(""));
  }

  /** The key of the vector's file; empty if the vector is inline. */
  public Optional<String> key() {
    if (!storageType.equals("u")) {
      return storageType.equals("p")
          ? Optional.of(DataFile.keyOf(pathOrInlineDv))
          : Optional.empty();
    }
    int split = pathOrInlineDv.length() - UUID_DIGITS;
    ByteBuffer id = ByteBuffer.wrap(decode(pathOrInlineDv.substring(split)));
    String directory = split == 0 ? "" : pathOrInlineDv.substring(0, split) + "/";
    return Optional.of(directory + fileName(new UUID(id.getLong(), id.getLong())));
  }

  /** The bitmap of an inline vector. */
  public byte[] inlineBytes() {
    return Arrays.copyOf(decode(pathOrInlineDv), sizeInBytes);
  }

  private static byte[] decode(String text) {
    ByteBuffer bytes = ByteBuffer.allocate(text.length() / 5 * 4);
    for (int at = 0; bytes.hasRemaining(); at += 5) {
      bytes.putInt(
          text.substring(at, at + 5)
              .chars()
              .reduce(0, (sum, digit) -> sum * 85 + DIGITS.indexOf(digit)));
    }
    return bytes.array();
  }
}
