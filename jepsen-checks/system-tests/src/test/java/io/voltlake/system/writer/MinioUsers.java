package io.voltlake.system.writer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.minio.Checksum;
import io.minio.Signer;
import io.minio.Time;
import io.minio.errors.MinioException;
import io.voltlake.check.minio.MinioServer;
import io.voltlake.system.Site;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.UUID;
import javax.crypto.Cipher;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/** Creates policies and users through MinIO's admin API, as {@code mc admin} does. */
final class MinioUsers {
  private static final byte PBKDF2_AES_GCM = 2;
  private static final byte LAST_FRAGMENT = (byte) 0x80;

  private final MinioServer minio;
  private final OkHttpClient http = new OkHttpClient.Builder().readTimeout(Site.PATIENCE).build();

  MinioUsers(MinioServer minio) {
    this.minio = minio;
  }

  void addPolicy(String name, Path file) throws IOException, MinioException {
    put("add-canned-policy?name=" + name, Files.readAllBytes(file));
  }

  /** Returns the user's secret key. */
  String addUser(String name, String... policies)
      throws IOException, MinioException, GeneralSecurityException {
    String secret = UUID.randomUUID().toString();
    put(
        "add-user?accessKey=" + name,
        sealed("{\"secretKey\": \"" + secret + "\", \"status\": \"enabled\"}"));
    put(
        "set-user-or-group-policy?isGroup=false&policyName="
            + String.join("%2C", policies)
            + "&userOrGroup="
            + name,
        new byte[0]);
    return secret;
  }

  private void put(String call, byte[] body) throws IOException, MinioException {
    String hash = Checksum.hexString(Checksum.SHA256.sum(body, 0, body.length));
    Request request =
        new Request.Builder()
            .url(minio.endpoint() + "/minio/admin/v3/" + call)
            .put(RequestBody.create(body))
            .header("Host", minio.endpoint().getAuthority())
            .header("x-amz-content-sha256", hash)
            .header("x-amz-date", ZonedDateTime.now(ZoneOffset.UTC).format(Time.AMZ_DATE_FORMAT))
            .build();
    try (Response response =
        http.newCall(
                Signer.signV4S3(
                    request, MinioServer.REGION, MinioServer.ACCESS_KEY, minio.secretKey(), hash))
            .execute()) {
      assertThat(response.code()).as(response.body().string()).isEqualTo(200);
    }
  }

  /** The API takes a secret only encrypted under the administrator's own. */
  private byte[] sealed(String json) throws GeneralSecurityException {
    byte[] salt = new SecureRandom().generateSeed(32);
    byte[] nonce = new byte[8];
    byte[] key =
        SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
            .generateSecret(new PBEKeySpec(minio.secretKey().toCharArray(), salt, 8192, 256))
            .getEncoded();
    Cipher fragment = cipher(key, nonce, 1);
    fragment.updateAAD(new byte[] {LAST_FRAGMENT});
    fragment.updateAAD(cipher(key, nonce, 0).doFinal());
    byte[] text = fragment.doFinal(json.getBytes(UTF_8));
    return ByteBuffer.allocate(41 + text.length)
        .put(salt)
        .put(PBKDF2_AES_GCM)
        .put(nonce)
        .put(text)
        .array();
  }

  private static Cipher cipher(byte[] key, byte[] nonce, int sequence)
      throws GeneralSecurityException {
    byte[] vector =
        ByteBuffer.allocate(12).order(ByteOrder.LITTLE_ENDIAN).put(nonce).putInt(sequence).array();
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(
        Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), new GCMParameterSpec(128, vector));
    return cipher;
  }
}
