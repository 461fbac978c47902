package io.voltlake.check.table;

import com.azure.core.util.Context;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceVersion;
import com.azure.storage.blob.models.BlobErrorCode;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobItemProperties;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.BlobProperties;
import com.azure.storage.blob.models.BlobRange;
import com.azure.storage.blob.models.BlobStorageException;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.common.policy.RequestRetryOptions;
import io.delta.kernel.utils.FileStatus;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Tables in one container of Azure Blob Storage or ADLS Gen2. */
final class AzureStorage implements Storage {
  private static final int ATTEMPTS = 3;
  private static final Pattern ADDRESS =
      Pattern.compile("[a-z]+://([a-z0-9-]+)@([a-z0-9]+\\.(?:dfs|blob)\\.[a-z0-9.]+)(/.*)?");

  private final String origin;
  private final BlobContainerClient container;

  AzureStorage(String uri, Map<String, String> environment) {
    Matcher address = ADDRESS.matcher(uri);
    if (!address.matches() || uri.matches(".*[?&]sig=.*")) {
      throw new IllegalArgumentException(
          "Give a table in Azure as abfss://container@account.dfs.core.windows.net/path, and a SAS"
              + " token in VOLTLAKE_AZURE_SAS_TOKEN.");
    }
    origin = uri.substring(0, address.end(2)) + "/";
    container =
        new AzureAccess(environment)
            .client(address.group(2))
            .httpClient(request -> Mono.fromCallable(() -> new AzureDownload(request)))
            .serviceVersion(BlobServiceVersion.V2023_11_03)
            .retryOptions(new RequestRetryOptions(null, 1, (Duration) null, null, null, null))
            .buildClient()
            .getBlobContainerClient(address.group(1));
  }

  @Override
  public List<FileStatus> list(String folder, String firstName) throws IOException {
    return send(folder + "/", prefix -> filesUnder(prefix, firstName));
  }

  private List<FileStatus> filesUnder(String prefix, String firstName) {
    ListBlobsOptions options =
        new ListBlobsOptions()
            .setPrefix(prefix)
            .setDetails(new BlobListDetails().setRetrieveMetadata(true));
    List<FileStatus> files = new ArrayList<>();
    for (BlobItem item : container.listBlobsByHierarchy("/", options, null)) {
      String name = item.getName().substring(prefix.length());
      if (!item.isPrefix() && !isDirectory(item.getMetadata()) && name.compareTo(firstName) >= 0) {
        BlobItemProperties file = item.getProperties();
        long modified = file.getLastModified().toInstant().toEpochMilli();
        files.add(FileStatus.of(origin + item.getName(), file.getContentLength(), modified));
      }
    }
    // An account with a hierarchical namespace has an order of its own.
    files.sort(Comparator.comparing(FileStatus::getPath));
    return files;
  }

  /** With a hierarchical namespace, a directory looks like an empty blob with this mark. */
  private static boolean isDirectory(@Nullable Map<String, String> metadata) {
    return metadata != null && "true".equals(metadata.get("hdi_isfolder"));
  }

  @Override
  public FileStatus status(String path) throws IOException {
    BlobProperties blob = send(path, name -> container.getBlobClient(name).getProperties());
    return FileStatus.of(
        path, blob.getBlobSize(), blob.getLastModified().toInstant().toEpochMilli());
  }

  @Override
  public byte[] read(String path, long offset, int length) throws IOException {
    return send(path, name -> range(name, new BlobRange(offset, (long) length)));
  }

  private byte[] range(String name, BlobRange range) {
    try {
      return container
          .getBlobClient(name)
          .downloadContentWithResponse(null, null, range, false, null, Context.NONE)
          .getValue()
          .toBytes();
    } catch (BlobStorageException e) {
      if (e.getStatusCode() == 416) {
        return new byte[0];
      }
      throw e;
    }
  }

  private <T> T send(String path, Function<String, T> request) throws IOException {
    if (!path.startsWith(origin)) {
      throw new FileNotFoundException(path + " is not in " + origin);
    }
    String reason = "";
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      try {
        return request.apply(path.substring(origin.length()));
      } catch (BlobStorageException e) {
        if (BlobErrorCode.BLOB_NOT_FOUND.equals(e.getErrorCode())) {
          throw new FileNotFoundException(path);
        }
        reason = "HTTP " + e.getStatusCode() + " " + e.getErrorCode();
      } catch (RuntimeException e) {
        reason =
            e.getCause() instanceof IOException network
                ? network.toString()
                : e.getClass().getName();
      }
    }
    // The SDK's exception is left out, because its text can quote a SAS token.
    throw new StorageUnavailableException(
        "Cannot read %s: %s. Check the account, the container and the credentials."
            .formatted(path, reason),
        new IOException(reason));
  }
}
