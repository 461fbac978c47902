package io.voltlake.check.history;

import it.unimi.dsi.fastutil.HashCommon;

/** Stands for a value in 64 bits, so that values can be compared without being kept. */
public final class Digest {
  /** No value has this digest. */
  public static final long NONE = 0;

  private Digest() {}

  public static long of(String text) {
    long digest = text.length() + 1L;
    for (int i = 0; i < text.length(); i++) {
      digest = combine(digest, text.charAt(i));
    }
    return digest;
  }

  public static long combine(long digest, long next) {
    long mixed = HashCommon.murmurHash3(digest * 31 + 1) ^ next;
    return mixed == NONE ? 1 : mixed;
  }
}
