package io.voltlake.sink.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.azure.core.http.HttpClient;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpHeaders;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.util.FluxUtil;
import java.io.IOException;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Carries the Azure SDK's requests over the HTTP client that S3 uses, on the caller's thread. Both
 * stores then have the same time-outs and trust, and Netty need not be shipped.
 */
record AzureTransport(OkHttpClient http, AzureAccount account) implements HttpClient {
  private static final int MAX_ERROR_BYTES = 16 << 10;

  @Override
  public Mono<HttpResponse> send(HttpRequest request) {
    Flux<ByteBuffer> body = request.getBody() == null ? Flux.empty() : request.getBody();
    return FluxUtil.collectBytesInByteBufferStream(body.map(ByteBuffer::duplicate))
        .flatMap(bytes -> Mono.fromCallable(() -> execute(request, bytes)));
  }

  private HttpResponse execute(HttpRequest request, byte[] body) throws IOException {
    String method = request.getHttpMethod().name();
    Request.Builder builder =
        new Request.Builder()
            .url(signed(request.getUrl()))
            .method(method, method.equals("PUT") ? RequestBody.create(body) : null)
            .header("Accept-Encoding", "identity");
    request.getHeaders().forEach(header -> builder.header(header.getName(), header.getValue()));
    try (Response response = http.newCall(builder.build()).execute()) {
      // A web server that says 200 to anything must not pass for a store.
      if (response.isSuccessful() && response.header("x-ms-request-id") == null) {
        throw new StoreRefusal("HTTP " + response.code());
      }
      return new Reply(request, response);
    }
  }

  private String signed(URL url) {
    return account.sasToken().isEmpty()
        ? url.toString()
        : url + (url.getQuery() == null ? "?" : "&") + account.sasToken();
  }

  /** A reply that has been read to its end. */
  private static final class Reply extends HttpResponse {
    private final int status;
    private final HttpHeaders headers;
    private final byte[] body;

    Reply(HttpRequest request, Response response) throws IOException {
      super(request);
      status = response.code();
      headers = new HttpHeaders().setAll(response.headers().toMultimap());
      body =
          (response.isSuccessful() ? response.body() : response.peekBody(MAX_ERROR_BYTES)).bytes();
    }

    @Override
    public int getStatusCode() {
      return status;
    }

    @Override
    @SuppressWarnings("deprecation") // It is abstract.
    public String getHeaderValue(String name) {
      return headers.getValue(HttpHeaderName.fromString(name));
    }

    @Override
    public HttpHeaders getHeaders() {
      return headers;
    }

    @Override
    public Flux<ByteBuffer> getBody() {
      return getBodyAsByteArray().map(ByteBuffer::wrap).flux();
    }

    @Override
    public Mono<byte[]> getBodyAsByteArray() {
      return body.length == 0 ? Mono.empty() : Mono.just(body);
    }

    @Override
    public Mono<String> getBodyAsString() {
      return getBodyAsString(UTF_8);
    }

    @Override
    public Mono<String> getBodyAsString(Charset charset) {
      return getBodyAsByteArray().map(bytes -> new String(bytes, charset));
    }
  }
}
