package io.voltlake.sink.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Reads text eight bytes at a time, as a little-endian long, which is faster than a loop over them.
 */
final class EightBytes {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** Multiplying a byte by this puts it in all eight places. */
  private static final long EACH = 0x0101_0101_0101_0101L;

  private static final long TOP_BITS = 0x8080_8080_8080_8080L;
  private static final long UPPER_HALVES = 0xf0f0_f0f0_f0f0_f0f0L;

  private EightBytes() {}

  /** The first place of a byte from {@code from} on. There must be one. */
  static int indexOf(byte[] text, byte wanted, int from) {
    int at = from;
    for (; at <= text.length - Long.BYTES; at += Long.BYTES) {
      long others = (long) WORD.get(text, at) ^ ((wanted & 0xff) * EACH);
      // Only a zero byte borrows, so the lowest top bit that this sets marks the first of them.
      long zeros = (others - EACH) & ~others & TOP_BITS;
      if (zeros != 0) {
        return at + Long.numberOfTrailingZeros(zeros) / Byte.SIZE;
      }
    }
    while (text[at] != wanted) {
      at++;
    }
    return at;
  }

  /** The value of eight digits, or -1 if there is anything else among them. */
  static long eightDigits(byte[] text, int at) {
    long digits = (long) WORD.get(text, at) ^ ('0' * EACH);
    // A byte is at most 9 if adding 6 leaves its upper half clear too.
    if (((digits | (digits + 6 * EACH)) & UPPER_HALVES) != 0) {
      return -1;
    }
    long pairs = (digits * 10 + (digits >>> 8)) & 0x00ff_00ff_00ff_00ffL;
    long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000_ffff_0000_ffffL;
    return (fours * 10_000 + (fours >>> 32)) & 0xffff_ffffL;
  }
}
