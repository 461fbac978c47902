package io.voltlake.sink.commit;

/** Whether a process commits to a table as its owner or as a guest. */
public sealed interface Role {
  /** A command such as import. It leaves the epoch as it is, so the owner can go on committing. */
  record Guest() implements Role {}

  /** Owns tables whose epoch is lower. The random id tells two holders of one epoch apart. */
  record Owner(long epoch, long id) implements Role {}

  /** Becomes the owner with the epoch after the one that it first finds. */
  record Successor(long id) implements Role {}
}
