package io.voltlake.check.cluster;

import com.google.common.xml.XmlEscapers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.voltdb.client.ClientConfig;

/** What kind of VoltDB to start. Begin with {@link VoltCluster#in} and end with {@link #start}. */
public final class Deployment {
  /** With security on, the user as whom the cluster's own clients log in. */
  public static final String ADMIN = "operator";

  public static final String ADMIN_PASSWORD = "operator-secret";

  private final Path directory;
  private final List<String> users = new ArrayList<>();
  private @Nullable ServerCertificate certificate;
  private final List<ExportTarget> targets = new ArrayList<>();
  private final List<String> jvmFlags = new ArrayList<>();
  private List<Host> hosts = List.of(Host.LOOPBACK);
  private int sitesPerHost = 2;
  private Duration flushInterval = Duration.ofMillis(250);
  private Duration heartbeatTimeout = Duration.ofSeconds(90);

  Deployment(Path directory) {
    this.directory = directory.toAbsolutePath();
  }

  /** Nodes on loopback. More than one get a k-factor of 1. */
  public Deployment nodes(int count) {
    return hosts(Collections.nCopies(count, Host.LOOPBACK));
  }

  /** One node on each host. */
  public Deployment hosts(List<Host> value) {
    hosts = List.copyOf(value);
    return this;
  }

  public Deployment sitesPerHost(int value) {
    sitesPerHost = value;
    return this;
  }

  public Deployment flushInterval(Duration value) {
    flushInterval = value;
    return this;
  }

  /** How long a silent node stays a member. */
  public Deployment heartbeatTimeout(Duration value) {
    heartbeatTimeout = value;
    return this;
  }

  public Deployment export(ExportTarget target) {
    targets.add(target);
    return this;
  }

  /**
   * Turns security on, with this user beside {@link #ADMIN}.
   *
   * @param roles separated by commas: administrator, user, or roles that DDL creates later
   */
  public Deployment user(String name, String password, String roles) {
    if (users.isEmpty()) {
      users.add(userElement(ADMIN, ADMIN_PASSWORD, "administrator"));
    }
    users.add(userElement(name, password, roles));
    return this;
  }

  /** Turns TLS on for the client and admin ports. */
  public Deployment tls(ServerCertificate value) {
    certificate = value;
    return this;
  }

  /** Flags for the servers' JVMs. They come last, so they override the defaults. */
  public Deployment jvmFlags(String... flags) {
    jvmFlags.addAll(List.of(flags));
    return this;
  }

  /** Starts an empty database, and returns when it takes transactions. */
  public VoltCluster start() {
    Platform.requireVoltDb();
    return VoltCluster.start(this);
  }

  /** What a client needs to log in to this deployment as its administrator. */
  ClientConfig clientConfig() {
    ClientConfig config =
        users.isEmpty() ? new ClientConfig() : new ClientConfig(ADMIN, ADMIN_PASSWORD);
    if (certificate != null) {
      config.setTrustStore(certificate.keystore().toString(), ServerCertificate.PASSWORD);
      config.enableSSL();
    }
    return config;
  }

  Path directory() {
    return directory;
  }

  List<Host> members() {
    return hosts;
  }

  /** The command line of a server JVM, up to its main class. */
  List<String> serverJvm() {
    List<Path> server = VoltCluster.fetchServer();
    List<Path> classPath = new ArrayList<>(server);
    targets.forEach(target -> classPath.addAll(target.classPath()));
    List<String> command = Child.java("1g");
    command.addAll(ClassArchive.flags(server));
    for (String opened :
        List.of("java.lang", "sun.nio.ch", "java.net", "java.nio", "sun.net.www.protocol.file")) {
      command.add("--add-opens=java.base/" + opened + "=ALL-UNNAMED");
    }
    // The verifier would ask for Confluent classes that are not on Maven Central.
    command.addAll(List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote"));
    command.addAll(
        List.of(
            "-XX:MaxDirectMemorySize=4g",
            "-Dfile.encoding=UTF-8",
            "-Djava.net.preferIPv4Stack=true",
            "-Dlog4j.configuration=file:log4j.properties"));
    command.addAll(jvmFlags);
    command.addAll(List.of("-cp", MavenClassPath.join(classPath), "org.voltdb.VoltDB"));
    return command;
  }

  /** The deployment file. */
  public String xml() {
    return """
        <?xml version="1.0" encoding="UTF-8"?>
        <deployment>
          <cluster hostcount="%s" sitesperhost="%s" kfactor="%s"/>
          <heartbeat timeout="%s"/>
          <httpd enabled="false"/>
          <commandlog enabled="false"/>
          <systemsettings>
            <flushinterval minimum="%s"><export interval="%s"/></flushinterval>
          </systemsettings>
          <export>
        %s  </export>
        %s</deployment>
        """
        .formatted(
            hosts.size(),
            sitesPerHost,
            hosts.size() > 1 ? 1 : 0,
            heartbeatTimeout.toSeconds(),
            Math.min(50, flushInterval.toMillis()),
            flushInterval.toMillis(),
            targets.stream().map(Deployment::configuration).collect(Collectors.joining()),
            security());
  }

  private String security() {
    StringBuilder xml = new StringBuilder();
    if (!users.isEmpty()) {
      xml.append("  <security enabled=\"true\"/>\n  <users>\n");
      users.forEach(xml::append);
      xml.append("  </users>\n");
    }
    if (certificate != null) {
      String store =
          "path=\"%s\" password=\"%s\""
              .formatted(escape(certificate.keystore().toString()), ServerCertificate.PASSWORD);
      xml.append(
          "  <ssl enabled=\"true\" external=\"true\"><keystore %s/><truststore %s/></ssl>\n"
              .formatted(store, store));
    }
    return xml.toString();
  }

  private static String userElement(String name, String password, String roles) {
    return "    <user name=\"%s\" password=\"%s\" roles=\"%s\"/>\n"
        .formatted(escape(name), escape(password), escape(roles));
  }

  private static String configuration(ExportTarget target) {
    StringBuilder xml = new StringBuilder();
    xml.append(
        "    <configuration target=\"%s\" type=\"%s\" exportconnectorclass=\"%s\">\n"
            .formatted(escape(target.name()), target.type(), escape(target.connectorClass())));
    target
        .properties()
        .forEach(
            (name, value) ->
                xml.append(
                    "      <property name=\"%s\">%s</property>\n"
                        .formatted(escape(name), escape(value))));
    return xml.append("    </configuration>\n").toString();
  }

  private static String escape(String text) {
    return XmlEscapers.xmlAttributeEscaper().escape(text);
  }
}
