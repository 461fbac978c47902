package io.voltlake.check.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Document;

class DeploymentTest {
  @Test
  void aPropertyStaysText() throws Exception {
    String value = "a<b & \"c\"</property>";
    String xml = VoltCluster.in(Path.of("unused")).export(ExportTarget.kafka(value)).xml();
    Document parsed =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(new ByteArrayInputStream(xml.getBytes(UTF_8)));
    assertThat(parsed.getElementsByTagName("property").item(1).getTextContent()).isEqualTo(value);
  }

  @ParameterizedTest
  @CsvSource({"Linux,aarch64", "Mac OS X,aarch64", "Windows 11,amd64"})
  void aPlatformWithoutTheNativeLibraryIsRefusedPlainly(String os, String architecture) {
    assertThatThrownBy(() -> Platform.requireVoltDb(os, architecture))
        .hasMessageContainingAll(os, architecture, "cannot run VoltDB", "x86-64");
  }

  @Test
  void portsAreDistinctAndBelowTheEphemeralRange() {
    List<Integer> ports = Stream.generate(Ports::free).limit(120).toList();
    assertThat(ports).doesNotHaveDuplicates().allMatch(port -> port > 1024 && port < 32_768);
  }
}
