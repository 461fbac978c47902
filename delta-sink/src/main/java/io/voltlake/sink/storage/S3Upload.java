package io.voltlake.sink.storage;

import io.minio.AbortMultipartUploadArgs;
import io.minio.CompleteMultipartUploadArgs;
import io.minio.CreateMultipartUploadArgs;
import io.minio.HeadObjectArgs;
import io.minio.Http;
import io.minio.UploadPartArgs;
import io.minio.messages.Part;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** S3's multipart upload. */
final class S3Upload extends MultipartUpload {
  private static final Logger LOG = LoggerFactory.getLogger(S3Upload.class);
  private static final String TAG_HEADER = "x-amz-meta-voltlake-upload";

  private final S3Bucket bucket;
  private final BucketPath object;
  private final List<Part> parts = new ArrayList<>();
  private String uploadId = "";

  /** Stored with the object, so that we can tell it from an older one under the same key. */
  private String tag = "";

  S3Upload(S3Bucket bucket, BucketPath object) {
    super(bucket, object);
    this.bucket = bucket;
    this.object = object;
  }

  @Override
  void sendPart(int number, byte[] content) throws IOException {
    if (number == 1) {
      begin();
    }
    Http.Headers checksum = S3Bucket.checksumOf(content);
    UploadPartArgs args =
        S3Bucket.about(object, UploadPartArgs.builder())
            .uploadId(uploadId)
            .partNumber(number)
            .data(content, content.length)
            .headers(checksum)
            .build();
    String etag = bucket.send("write", object, s3 -> s3.uploadPart(args)).part().etag();
    parts.add(
        new Part(
            number, etag, null, checksum.getFirst(S3Bucket.CHECKSUM_HEADER), null, null, null));
  }

  @Override
  void complete() throws IOException {
    CompleteMultipartUploadArgs args =
        S3Bucket.about(object, CompleteMultipartUploadArgs.builder())
            .uploadId(uploadId)
            .parts(parts.toArray(Part[]::new))
            .maxRetries(1)
            .build();
    boolean confirmed =
        bucket
            .sendUnless("NoSuchUpload", "write", object, s3 -> s3.completeMultipartUpload(args))
            .map(reply -> reply.etag())
            .isPresent();
    // An earlier attempt may have completed the upload, and its reply been lost.
    if (!confirmed && !storedTag().equals(Optional.of(tag))) {
      throw new IOException(object + ": cannot write: the store dropped the upload before its end");
    }
    uploadId = "";
  }

  @Override
  void abandon() {
    if (uploadId.isEmpty()) {
      return;
    }
    AbortMultipartUploadArgs args =
        S3Bucket.about(object, AbortMultipartUploadArgs.builder()).uploadId(uploadId).build();
    uploadId = "";
    try {
      bucket.sendOnce(s3 -> s3.abortMultipartUpload(args));
    } catch (IOException e) {
      LOG.debug("Leaving the parts of {} for the store to expire: {}", object, e.getMessage());
    }
  }

  private void begin() throws IOException {
    tag = UUID.randomUUID().toString();
    Http.Headers headers = new Http.Headers("x-amz-checksum-algorithm", "CRC32C", TAG_HEADER, tag);
    CreateMultipartUploadArgs args =
        S3Bucket.about(object, CreateMultipartUploadArgs.builder())
            .headers(headers.putAll(bucket.encryption()))
            .build();
    uploadId =
        bucket.send("write", object, s3 -> s3.createMultipartUpload(args)).result().uploadId();
  }

  private Optional<String> storedTag() throws IOException {
    HeadObjectArgs args = S3Bucket.about(object, HeadObjectArgs.builder()).build();
    return bucket
        .sendUnless("NoSuchKey", "write", object, s3 -> s3.headObject(args))
        .map(reply -> reply.headers().get(TAG_HEADER));
  }
}
