package io.voltlake.connector.wire;

import java.io.IOException;

/** The daemon's confirmation that a durable version of the table holds every row of a frame. */
public final class Acknowledgement {
  private final long version;
  private final long stored;
  private final long repeats;

  public Acknowledgement(long version, long stored, long repeats) {
    this.version = version;
    this.stored = stored;
    this.repeats = repeats;
  }

  public long version() {
    return version;
  }

  /** The rows that were new. */
  public long stored() {
    return stored;
  }

  /** The rows that the table held already. */
  public long repeats() {
    return repeats;
  }

  public void sendTo(Link link) throws IOException {
    link.send(
        FrameType.COMMITTED,
        new Fields().addLong(version).addLong(stored).addLong(repeats).toBuffer());
  }

  static Acknowledgement read(Frame frame) throws IOException {
    frame.expect(FrameType.COMMITTED);
    return new Acknowledgement(frame.readLong(), frame.readLong(), frame.readLong());
  }
}
