package io.voltlake.sink.storage;

import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;

/** Holds at most one part in memory. An object that fits in one part is a single plain PUT. */
abstract class MultipartUpload extends ObjectStore.Upload {
  static final int PART_BYTES = 8 << 20;

  /** S3's limit. */
  private static final int MAX_PARTS = 10_000;

  private final Bucket bucket;
  private final BucketPath object;
  private byte[] pending = new byte[0];
  private int pendingLength;
  private int partsSent;
  private boolean writable = true;

  MultipartUpload(Bucket bucket, BucketPath object) {
    this.bucket = bucket;
    this.object = object;
  }

  /** Sends the next part. They are numbered from 1. */
  abstract void sendPart(int number, byte[] content) throws IOException;

  /** Makes the parts into one visible object. */
  abstract void complete() throws IOException;

  /** Frees the parts of an upload that was not completed, if that can be done at once. */
  abstract void abandon();

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    requireWritable();
    for (int done = 0; done < length; ) {
      if (pendingLength == PART_BYTES) {
        // If the part fails, some of the caller's bytes are missing, so the upload must stay ended.
        writable = false;
        sendPending();
        writable = true;
      }
      int count = Math.min(length - done, PART_BYTES - pendingLength);
      if (pendingLength + count > pending.length) {
        int size = Math.max(2 * pending.length, pendingLength + count);
        pending = Arrays.copyOf(pending, Math.min(size, PART_BYTES));
      }
      System.arraycopy(bytes, offset + done, pending, pendingLength, count);
      pendingLength += count;
      done += count;
    }
  }

  @Override
  public void finish() throws IOException {
    requireWritable();
    writable = false;
    if (partsSent == 0) {
      bucket.put(object, takePending());
    } else {
      sendPending();
      complete();
    }
  }

  @Override
  public void close() {
    writable = false;
    pending = new byte[0];
    abandon();
  }

  private void requireWritable() throws IOException {
    if (!writable) {
      throw new IOException(object + ": cannot write: the upload has ended");
    }
  }

  private void sendPending() throws IOException {
    if (partsSent == MAX_PARTS) {
      throw new StoreRefusal(object + ": cannot write: an object holds at most 78 GiB");
    }
    sendPart(++partsSent, takePending());
  }

  private byte[] takePending() {
    byte[] part = pendingLength == pending.length ? pending : Arrays.copyOf(pending, pendingLength);
    pending = new byte[0];
    pendingLength = 0;
    return part;
  }
}
