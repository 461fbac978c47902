package io.voltlake.check.cluster;

import java.util.List;
import java.util.stream.Stream;

/**
 * Where a server runs.
 *
 * @param address the address that it binds
 * @param enter the words that go before a command to run it there
 */
public record Host(String address, List<String> enter) {
  public static final Host LOOPBACK = new Host("127.0.0.1", List.of());

  public List<String> command(List<String> command) {
    return Stream.concat(enter.stream(), command.stream()).toList();
  }
}
