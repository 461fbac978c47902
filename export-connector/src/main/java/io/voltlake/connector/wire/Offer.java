package io.voltlake.connector.wire;

import java.io.IOException;
import java.net.ProtocolException;

/** Announces a frame of rows, so that the daemon can find the memory before the rows are sent. */
public final class Offer {
  private final String stream;
  private final int bytes;

  public Offer(String stream, int bytes) {
    this.stream = stream;
    this.bytes = bytes;
  }

  public String stream() {
    return stream;
  }

  public int bytes() {
    return bytes;
  }

  public void sendTo(Link link) throws IOException {
    link.send(FrameType.OFFER, new Fields().addText(stream).addInt(bytes).toBuffer());
  }

  public static Offer read(Frame frame) throws IOException {
    frame.expect(FrameType.OFFER);
    Offer offer = new Offer(frame.readText(), frame.readInt());
    if (offer.bytes < 0 || offer.bytes > Frame.MAX_ROWS_BYTES) {
      throw new ProtocolException(
          "a frame of "
              + Integer.toUnsignedString(offer.bytes)
              + " bytes for "
              + offer.stream
              + " is over the limit of "
              + Frame.MAX_ROWS_BYTES
              + "; send fewer rows at a time");
    }
    return offer;
  }
}
