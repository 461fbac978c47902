package io.voltlake.connector.target;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import org.voltdb.export.AdvertisedDataSource;
import org.voltdb.exportclient.ExportDecoderBase;

/**
 * Links {@link GuavaDecoder} to the server's Guava.
 *
 * <p>Older servers keep Guava in {@code com.google_voltpatches}, and newer ones in {@code
 * com.google}. The return type of {@code getExecutor} is part of its signature, so no one compiled
 * class overrides it on both. We therefore load that class with the package renamed, as a shading
 * tool would at build time.
 */
final class GuavaLinker extends ClassLoader {
  private static final String DECODER = "io.voltlake.connector.target.GuavaDecoder";
  private static final String COMPILED_PACKAGE = "com/google_voltpatches/common/util/concurrent/";
  private static final int UTF8_TAG = 1;

  private final Constructor<? extends LakeDecoder> constructor;

  GuavaLinker() {
    super(LakeDecoder.class.getClassLoader());
    try (InputStream compiled = LakeDecoder.class.getResourceAsStream("GuavaDecoder.class")) {
      byte[] linked = rename(new DataInputStream(requireNonNull(compiled)), serverPackage());
      constructor =
          defineClass(DECODER, linked, 0, linked.length)
              .asSubclass(LakeDecoder.class)
              .getDeclaredConstructor(
                  AdvertisedDataSource.class, BlockSender.class, ExportLog.class);
      constructor.setAccessible(true);
    } catch (IOException | ReflectiveOperationException e) {
      throw cannotLink(e);
    }
  }

  LakeDecoder newDecoder(AdvertisedDataSource source, BlockSender sender, ExportLog log) {
    try {
      return constructor.newInstance(source, sender, log);
    } catch (ReflectiveOperationException e) {
      throw cannotLink(e);
    }
  }

  private static String serverPackage() throws NoSuchMethodException {
    String executor = ExportDecoderBase.class.getMethod("getExecutor").getReturnType().getName();
    return executor.substring(0, executor.lastIndexOf('.') + 1).replace('.', '/');
  }

  /** Every name in a class file is a text in its constant pool (JVM specification, 4.4). */
  private static byte[] rename(DataInputStream in, String serverPackage) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeLong(in.readLong()); // The magic number and the version.
    int constants = in.readUnsignedShort();
    out.writeShort(constants);
    for (int index = 1; index < constants; index++) {
      int tag = in.readUnsignedByte();
      out.writeByte(tag);
      switch (tag) {
        case UTF8_TAG:
          out.writeUTF(in.readUTF().replace(COMPILED_PACKAGE, serverPackage));
          break;
        case 7: // A class.
          out.writeShort(in.readShort());
          break;
        case 9: // A field, a method, or their name and type.
        case 10:
        case 12:
          out.writeInt(in.readInt());
          break;
        default:
          throw new IOException(DECODER + " has a constant of the unexpected kind " + tag);
      }
    }
    for (int next = in.read(); next >= 0; next = in.read()) {
      out.writeByte(next);
    }
    return bytes.toByteArray();
  }

  private static IllegalStateException cannotLink(Exception cause) {
    return new IllegalStateException(
        "Voltlake connector: it does not fit this VoltDB's export API ("
            + cause
            + "). Upgrade the connector, or use the Kafka or file route",
        cause);
  }
}
