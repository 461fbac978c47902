package io.voltlake.check.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpHeaders;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.time.Duration;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The reply to a GET or HEAD of the Azure SDK, fetched with OkHttp so that Netty is not needed. */
final class AzureDownload extends HttpResponse {
  private static final OkHttpClient HTTP =
      new OkHttpClient.Builder().followRedirects(false).readTimeout(Duration.ofSeconds(60)).build();

  private final int status;
  private final HttpHeaders headers = new HttpHeaders();
  private final Mono<byte[]> body;

  AzureDownload(HttpRequest request) throws IOException {
    super(request);
    Request.Builder builder =
        new Request.Builder().url(request.getUrl()).method(request.getHttpMethod().name(), null);
    request.getHeaders().toMap().forEach(builder::header);
    try (Response response = HTTP.newCall(builder.build()).execute()) {
      status = response.code();
      headers.setAll(response.headers().toMultimap());
      body = Mono.just(response.body().bytes()).filter(bytes -> bytes.length > 0);
    }
  }

  @Override
  public int getStatusCode() {
    return status;
  }

  @Override
  public HttpHeaders getHeaders() {
    return headers;
  }

  @Override
  @SuppressWarnings("deprecation") // It is abstract.
  public String getHeaderValue(String name) {
    return getHeaderValue(HttpHeaderName.fromString(name));
  }

  @Override
  public String getHeaderValue(HttpHeaderName name) {
    return headers.getValue(name);
  }

  @Override
  public Mono<byte[]> getBodyAsByteArray() {
    return body;
  }

  @Override
  public Flux<ByteBuffer> getBody() {
    return body.map(ByteBuffer::wrap).flux();
  }

  @Override
  public Mono<String> getBodyAsString(Charset charset) {
    return body.map(bytes -> new String(bytes, charset));
  }

  @Override
  public Mono<String> getBodyAsString() {
    return getBodyAsString(UTF_8);
  }
}
