package io.voltlake.sink.storage;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.azure.core.exception.HttpResponseException;
import com.azure.core.http.rest.PagedResponse;
import com.azure.core.util.BinaryData;
import com.azure.core.util.Context;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceVersion;
import com.azure.storage.blob.models.BlobDownloadContentResponse;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobItemProperties;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.BlobRange;
import com.azure.storage.blob.models.BlobRequestConditions;
import com.azure.storage.blob.models.DownloadRetryOptions;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.blob.options.BlockBlobSimpleUploadOptions;
import com.azure.storage.blob.options.BlockBlobStageBlockOptions;
import com.azure.storage.blob.specialized.BlockBlobClient;
import com.azure.storage.common.policy.RequestRetryOptions;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.storage.ObjectStore.Entry;
import java.io.IOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/** A container in Azure Blob Storage or ADLS Gen2, through Microsoft's SDK. */
final class AzureContainer implements Bucket {
  private static final int MAX_PAGE_SIZE = 5000;
  private static final Set<String> MISSING = Set.of("BlobNotFound", "PathNotFound");

  /** Where S3 answers 412, Azure usually answers 409. */
  private static final Set<String> TAKEN =
      Set.of("BlobAlreadyExists", "PathAlreadyExists", "ConditionNotMet");

  private final OkHttpClient http;
  private final BlobContainerClient container;
  private final AzureFailures failures;
  private final Retries retries;
  private final int pageSize;

  AzureContainer(BucketPath root, Settings settings, Map<String, String> environment) {
    this(root, settings, environment, MAX_PAGE_SIZE);
  }

  AzureContainer(
      BucketPath root, Settings settings, Map<String, String> environment, int pageSize) {
    this.pageSize = pageSize;
    http = Connections.open(settings);
    AzureAccount account = AzureAccount.of(root, settings, environment, http);
    container =
        account
            .client()
            .httpClient(new AzureTransport(http, account))
            .serviceVersion(BlobServiceVersion.V2023_11_03)
            // One try, because Retries does the resending and can be stopped.
            .retryOptions(new RequestRetryOptions(null, 1, (Duration) null, null, null, null))
            .buildClient()
            .getBlobContainerClient(root.bucket());
    failures = new AzureFailures(account.endpoint(), root.bucket(), account.source());
    retries = new Retries(settings.get(StorageSettings.RETRY_TIME));
  }

  @Override
  public Optional<byte[]> get(BucketPath object, @Nullable Range range) throws IOException {
    return sendUnless(MISSING, "read", object, () -> download(object, range));
  }

  @Override
  public boolean create(BucketPath object, byte[] content) throws IOException {
    BlobRequestConditions absent = new BlobRequestConditions().setIfNoneMatch("*");
    return sendUnless(TAKEN, "write", object, () -> write(object, content, absent)).isPresent();
  }

  @Override
  public void put(BucketPath object, byte[] content) throws IOException {
    send("write", object, () -> write(object, content, new BlobRequestConditions()));
  }

  @Override
  public ObjectStore.Upload upload(BucketPath object) {
    return new BlockUpload(object);
  }

  @Override
  public void delete(List<BucketPath> objects) throws IOException {
    for (BucketPath object : objects) {
      sendUnless(
          MISSING,
          "delete",
          object,
          () -> blob(object).deleteWithResponse(null, null, null, Context.NONE));
    }
  }

  /** Lists from the first name whatever {@code after} is: this version of the API cannot skip. */
  @Override
  public Page list(BucketPath directory, String after, @Nullable String token) throws IOException {
    ListBlobsOptions options =
        new ListBlobsOptions()
            .setPrefix(directory.prefix())
            .setMaxResultsPerPage(pageSize)
            .setDetails(new BlobListDetails().setRetrieveMetadata(true));
    PagedResponse<BlobItem> page =
        send(
            "list",
            directory,
            () ->
                container
                    .listBlobsByHierarchy("/", options, null)
                    .iterableByPage(token)
                    .iterator()
                    .next());
    List<Entry> entries = new ArrayList<>();
    for (BlobItem item : page.getValue()) {
      String name = item.getName().substring(directory.prefix().length());
      if (item.isPrefix()) {
        entries.add(new Entry(name.substring(0, name.length() - 1), true, 0, 0));
      } else if (!isDirectory(item.getMetadata())) {
        BlobItemProperties file = item.getProperties();
        long modified = file.getLastModified().toInstant().toEpochMilli();
        entries.add(new Entry(name, false, file.getContentLength(), modified));
      }
    }
    String next = page.getContinuationToken();
    return new Page(entries, next == null || next.isEmpty() ? null : next);
  }

  @Override
  public String whyUnsafe() {
    return "the server at %s ignores If-None-Match, so two writers could overwrite each other."
        .formatted(failures.endpoint());
  }

  @Override
  public void close() {
    retries.stop();
    Connections.close(http);
  }

  /**
   * An account with a hierarchical namespace shows each directory as an empty blob with this mark,
   * and Hadoop writes such blobs on other accounts. They are not objects.
   */
  private static boolean isDirectory(@Nullable Map<String, String> metadata) {
    return metadata != null
        && metadata.entrySet().stream()
            .anyMatch(
                mark ->
                    mark.getKey().equalsIgnoreCase("hdi_isfolder")
                        && "true".equalsIgnoreCase(mark.getValue()));
  }

  private byte @Nullable [] download(BucketPath object, @Nullable Range range) {
    BlobRange part = range == null ? null : new BlobRange(range.offset(), (long) range.length());
    DownloadRetryOptions once = new DownloadRetryOptions().setMaxRetryRequests(0);
    try {
      BlobDownloadContentResponse reply =
          blob(object).downloadContentWithResponse(once, null, part, false, null, Context.NONE);
      return isDirectory(reply.getDeserializedHeaders().getMetadata())
          ? null
          : reply.getValue().toBytes();
    } catch (HttpResponseException e) {
      if (e.getResponse().getStatusCode() == 416) {
        return new byte[0];
      }
      throw e;
    }
  }

  private Object write(BucketPath object, byte[] content, BlobRequestConditions conditions) {
    BlockBlobSimpleUploadOptions options =
        new BlockBlobSimpleUploadOptions(BinaryData.fromBytes(content))
            .setContentMd5(md5(content))
            .setRequestConditions(conditions);
    return blob(object).uploadWithResponse(options, null, Context.NONE);
  }

  private BlockBlobClient blob(BucketPath object) {
    return container.getBlobClient(object.key()).getBlockBlobClient();
  }

  private <T> T send(String verb, BucketPath path, Supplier<T> call) throws IOException {
    return sendUnless(Set.of(), verb, path, call).orElseThrow();
  }

  /** An error with one of these codes gives an empty result. */
  private <T> Optional<T> sendUnless(
      Set<String> codes, String verb, BucketPath path, Supplier<@Nullable T> call)
      throws IOException {
    return retries.run(
        verb,
        path,
        () -> {
          try {
            return Optional.ofNullable(call.get());
          } catch (RuntimeException e) {
            if (e instanceof HttpResponseException error
                && codes.contains(AzureFailures.codeOf(error.getResponse()))) {
              return Optional.empty();
            }
            throw failures.explain(e);
          }
        });
  }

  /** The server checks it, and refuses bytes that changed on the way. */
  private static byte[] md5(byte[] content) {
    try {
      return MessageDigest.getInstance("MD5").digest(content);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has MD5", e);
    }
  }

  /** Stages blocks and then commits their list. Either request can safely be sent twice. */
  private final class BlockUpload extends MultipartUpload {
    private final BucketPath object;
    private final List<String> blocks = new ArrayList<>();

    BlockUpload(BucketPath object) {
      super(AzureContainer.this, object);
      this.object = object;
    }

    @Override
    void sendPart(int number, byte[] content) throws IOException {
      // Random, so that two uploads to one key cannot mix their blocks.
      String id =
          Base64.getEncoder().encodeToString(UUID.randomUUID().toString().getBytes(US_ASCII));
      BlockBlobStageBlockOptions options =
          new BlockBlobStageBlockOptions(id, BinaryData.fromBytes(content))
              .setContentMd5(md5(content));
      send("write", object, () -> blob(object).stageBlockWithResponse(options, null, Context.NONE));
      blocks.add(id);
    }

    @Override
    void complete() throws IOException {
      send("write", object, () -> blob(object).commitBlockList(blocks, true));
    }

    /** Azure has no request for this. It drops uncommitted blocks after a week. */
    @Override
    void abandon() {}
  }
}
