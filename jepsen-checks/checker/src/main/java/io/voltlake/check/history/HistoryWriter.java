package io.voltlake.check.history;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import us.bpsm.edn.printer.Printers;

/** Writes a history in Jepsen's EDN as it happens. Any thread may call it. */
public final class HistoryWriter implements Closeable {
  private final Writer out;
  private long index;

  public HistoryWriter(Path file) throws IOException {
    out = Files.newBufferedWriter(file);
  }

  public void write(Operation operation) {
    List<Object> elements = operation.value().elements();
    String value = Printers.printString(elements);
    line(operation.time(), operation.type(), operation.process(), operation.function(), value);
  }

  /** Records a fault or its end. The checker passes over these lines. */
  public void nemesis(long time, String function, String text) {
    line(time, Operation.Type.INFO, Operation.NEMESIS, function, Printers.printString(text));
  }

  private synchronized void line(
      long time, Operation.Type type, String process, String function, String value) {
    String who = Character.isDigit(process.charAt(0)) ? process : ":" + process;
    try {
      out.write("{:index " + index++ + ", :time " + time + ", :type :" + type.label());
      out.write(", :process " + who + ", :f :" + function + ", :value " + value + "}\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public synchronized void close() throws IOException {
    out.close();
  }
}
