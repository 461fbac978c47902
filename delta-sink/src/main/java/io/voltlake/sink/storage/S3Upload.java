package io.voltlake.sink.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.minio.Http;
import io.minio.Xml;
import io.minio.errors.XmlParserException;
import io.minio.messages.CompleteMultipartUpload;
import io.minio.messages.InitiateMultipartUploadResult;
import io.minio.messages.Part;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds at most one part in memory. An object that fits in one is a single plain PUT. */
final class S3Upload extends ObjectStore.Upload {
  static final int PART_BYTES = 8 << 20;

  private static final Logger LOG = LoggerFactory.getLogger(S3Upload.class);
  private static final int MAX_PARTS = 10_000;
  private static final String MARK_HEADER = "x-amz-meta-voltlake-upload";

  private final S3Store store;
  private final S3Client client;
  private final S3Location location;
  private final List<Part> parts = new ArrayList<>();
  private Payload pending = new Payload();
  private String uploadId = "";
  private String mark = "";
  private boolean open = true;

  S3Upload(S3Store store, S3Client client, S3Location location) {
    this.store = store;
    this.client = client;
    this.location = location;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    requireOpen();
    for (int done = 0; done < length; ) {
      if (pending.contentLength() == PART_BYTES) {
        open = false; // Stays so if the part fails: some of these bytes would be missing.
        sendPart();
        open = true;
      }
      int count = Math.min(length - done, PART_BYTES - (int) pending.contentLength());
      pending.append(bytes, offset + done, count);
      done += count;
    }
  }

  @Override
  public void finish() throws IOException {
    requireOpen();
    open = false;
    if (uploadId.isEmpty()) {
      store.put(location, pending);
    } else {
      sendPart();
      complete();
      uploadId = "";
    }
  }

  @Override
  public void close() {
    open = false;
    pending = new Payload();
    if (!uploadId.isEmpty()) {
      try {
        client.sendOnce(S3Request.of(Http.Method.DELETE, location).withQuery("uploadId", uploadId));
      } catch (IOException e) {
        LOG.debug("Leaving an unfinished upload for the store to expire: {}", e.getMessage());
      }
      uploadId = "";
    }
  }

  private void requireOpen() throws IOException {
    if (!open) {
      throw new IOException(location + ": cannot write: the upload has ended");
    }
  }

  private void begin() throws IOException {
    mark = UUID.randomUUID().toString();
    S3Request request =
        S3Request.post(location, new Payload())
            .withQuery("uploads", "")
            .withHeader("x-amz-checksum-algorithm", "CRC32C")
            .withHeader(MARK_HEADER, mark)
            .withHeaders(client.encryption());
    S3Reply reply = client.send(request);
    uploadId =
        reply
            .parse(InitiateMultipartUploadResult.class)
            .orElseThrow(() -> client.notS3(request, reply))
            .uploadId();
  }

  private void sendPart() throws IOException {
    if (uploadId.isEmpty()) {
      begin();
    }
    int number = parts.size() + 1;
    if (number > MAX_PARTS) {
      throw new StoreRefusal(location + ": cannot write: an object holds at most 78 GiB");
    }
    S3Reply reply =
        client.send(
            S3Request.put(location, pending)
                .withQuery("uploadId", uploadId)
                .withQuery("partNumber", Integer.toString(number)));
    parts.add(new Part(number, reply.header("ETag"), null, pending.checksum(), null, null, null));
    pending = new Payload();
  }

  private void complete() throws IOException {
    S3Request request = S3Request.post(location, partList()).withQuery("uploadId", uploadId);
    S3Reply reply = client.send(request, "NoSuchUpload");
    boolean stored = reply.succeeded() && !reply.element("ETag").isEmpty();
    // An attempt whose reply was lost or cut short may have done it; then the object has our mark.
    if (!stored && !mark.equals(storedMark())) {
      throw new IOException(request.cannot() + "the store dropped the upload before its end");
    }
  }

  private String storedMark() throws IOException {
    return client
        .send(
            S3Request.of(Http.Method.GET, location).withHeader("Range", "bytes=0-0"),
            "NoSuchKey",
            "InvalidRange")
        .header(MARK_HEADER);
  }

  private Payload partList() throws IOException {
    try {
      return Payload.of(
          Xml.marshal(new CompleteMultipartUpload(parts.toArray(Part[]::new))).getBytes(UTF_8));
    } catch (XmlParserException e) {
      throw new IOException(location + ": cannot list the upload's parts", e);
    }
  }
}
