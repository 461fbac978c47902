package io.voltlake.sink.columns;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.ColumnVector;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.config.Settings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** The keyed hash that stands for a value. Safe for many threads. */
public final class Hasher {
  private static final String HMAC = "HmacSHA256";
  private static final int FINGERPRINT_DIGITS = 16;
  private static final int NONCE_BYTES = 12;

  private final SecretKeySpec key;

  /** Chooses the values to hash. The others are hashes already. */
  public interface Choice {
    boolean isClear(int position, int row);
  }

  private Hasher(String key) {
    this.key = new SecretKeySpec(key.getBytes(UTF_8), HMAC);
  }

  /** Empty if {@code hash.key} is not set. */
  public static Optional<Hasher> of(Settings settings) {
    return settings.find(ColumnSettings.KEY).map(Hasher::new);
  }

  /** Tells one key from another, and gives nothing of it away. */
  public String fingerprint() {
    return hash("voltlake.hash.key").substring(0, FINGERPRINT_DIGITS);
  }

  public String hash(String text) {
    return HexFormat.of().formatHex(mac().doFinal(text.getBytes(UTF_8)));
  }

  /** The same columns, with those named as text. */
  public static Schema hashed(Schema schema, Set<String> names) {
    return new Schema(
        schema.columns().stream()
            .map(
                column ->
                    names.contains(column.name())
                        ? new Column(column.name(), ColumnType.VARCHAR)
                        : column)
            .toList());
  }

  /** The same rows with the named columns hashed. A null stays null. */
  public Block hash(Block block, Set<String> names) {
    return hash(block, names, (position, row) -> true);
  }

  /** As {@link #hash(Block, Set)}, for columns in which only some values are clear. */
  public Block hash(Block block, Set<String> names, Choice choice) {
    Schema schema = hashed(block.schema(), names);
    Mac mac = mac();
    List<ColumnVector> columns = new ArrayList<>();
    for (int position = 0; position < schema.size(); position++) {
      ColumnVector values = block.column(position);
      if (names.contains(schema.column(position).name())) {
        BlockBuilder hashes = new BlockBuilder(new Schema(List.of(schema.column(position))));
        for (int row = 0; row < block.rows(); row++) {
          if (values.isNull(row)) {
            hashes.column(0).addNull();
          } else if (choice.isClear(position, row)) {
            hashes.column(0).addString(HexFormat.of().formatHex(mac.doFinal(text(values, row))));
          } else {
            hashes.column(0).addFrom(values, row);
          }
        }
        hashes.endRows(block.rows());
        values = hashes.build().column(0);
      }
      columns.add(values);
    }
    return new Block(schema, block.rows(), columns);
  }

  /** VoltDB does not insist on valid UTF-8, and decoding would make different values equal. */
  private static byte[] text(ColumnVector values, int row) {
    return values.type() == ColumnType.VARCHAR
        ? values.getBytes(row)
        : ValueText.of(values, row).getBytes(UTF_8);
  }

  /** Encrypts a clear value that must be stored and read again. */
  public byte[] encrypt(byte[] clear) {
    byte[] nonce = new byte[NONCE_BYTES];
    new SecureRandom().nextBytes(nonce);
    try {
      byte[] sealed = cipher(Cipher.ENCRYPT_MODE, nonce).doFinal(clear);
      return ByteBuffer.allocate(nonce.length + sealed.length).put(nonce).put(sealed).array();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every Java has AES-GCM", e);
    }
  }

  public byte[] decrypt(byte[] stored) throws IOException {
    try {
      return cipher(Cipher.DECRYPT_MODE, Arrays.copyOf(stored, NONCE_BYTES))
          .doFinal(stored, NONCE_BYTES, stored.length - NONCE_BYTES);
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new IOException("a stored value was encrypted with another hash.key, or is damaged", e);
    }
  }

  /** The cipher's key comes from HMAC-SHA-512, so no column's hash can ever equal it. */
  private Cipher cipher(int mode, byte[] nonce) throws GeneralSecurityException {
    Mac derive = Mac.getInstance("HmacSHA512");
    derive.init(key);
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(
        mode,
        new SecretKeySpec(derive.doFinal("voltlake.cipher".getBytes(UTF_8)), 0, 32, "AES"),
        new GCMParameterSpec(128, nonce));
    return cipher;
  }

  private Mac mac() {
    try {
      Mac mac = Mac.getInstance(HMAC);
      mac.init(key);
      return mac;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every Java has " + HMAC, e);
    }
  }
}
