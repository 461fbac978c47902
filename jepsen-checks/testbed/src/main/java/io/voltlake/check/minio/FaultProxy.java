package io.voltlake.check.minio;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A plain-HTTP proxy in front of an S3 server that applies faults to the requests that match.
 *
 * <pre>{@code
 * proxy.inject(Request.any(), Fault.latency(Duration.ofMillis(30)));
 * proxy.inject(Request.writesUnder("_delta_log").and(Request.oneIn(3)), Fault.loseReply());
 * proxy.heal();
 * }</pre>
 */
public final class FaultProxy implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(FaultProxy.class);

  private final URI target;
  private final ServerSocket listener;
  private final List<Rule> rules = new CopyOnWriteArrayList<>();
  private final Set<HeldRequest> held = ConcurrentHashMap.newKeySet();
  private final Set<Socket> clients = ConcurrentHashMap.newKeySet();
  private final AtomicLong requests = new AtomicLong();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setNameFormat("fault-proxy").setDaemon(true).build());

  /** A fault in force. Closing it ends the fault. */
  public final class Rule implements AutoCloseable {
    private final Predicate<Request> condition;
    private final Fault fault;
    private final AtomicLong hits = new AtomicLong();

    private Rule(Predicate<Request> condition, Fault fault) {
      this.condition = condition;
      this.fault = fault;
    }

    /** How many requests have matched. */
    public long hits() {
      return hits.get();
    }

    @Override
    public void close() {
      rules.remove(this);
    }
  }

  /** Listens on a free port, at the same address as the server. */
  public static FaultProxy start(URI server) throws IOException {
    return start(server, InetAddress.getByName(server.getHost()));
  }

  public static FaultProxy start(URI server, InetAddress address) throws IOException {
    FaultProxy proxy = new FaultProxy(server, new ServerSocket(0, 512, address));
    proxy.threads.execute(proxy::accept);
    return proxy;
  }

  private FaultProxy(URI target, ServerSocket listener) {
    this.target = target;
    this.listener = listener;
  }

  public URI endpoint() {
    return MinioServer.endpointOf("http", listener);
  }

  /** The settings, other than {@code lake.uri}, that lead a daemon through this proxy. */
  public Map<String, String> settings() {
    return MinioServer.settingsFor(endpoint());
  }

  /** Adds a rule. Rules apply in the order in which they were added. */
  public Rule inject(Predicate<Request> condition, Fault fault) {
    Rule rule = new Rule(condition, fault);
    rules.add(rule);
    return rule;
  }

  /** Counts the matching requests from now on, except those that an earlier rule deals with. */
  public Rule count(Predicate<Request> condition) {
    return inject(condition, new Fault(exchange -> false));
  }

  /** Holds the next matching request. Later ones pass. */
  public HeldRequest hold(Predicate<Request> condition) {
    HeldRequest request = new HeldRequest();
    held.add(request);
    inject(condition.and(Request.first(1)), new Fault(request::hold));
    return request;
  }

  /** Removes all rules and releases all held requests. */
  public void heal() {
    rules.clear();
    held.forEach(HeldRequest::release);
    held.clear();
  }

  /** How many requests have arrived since the start. */
  public long requests() {
    return requests.get();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
    for (Socket client : clients) {
      client.close();
    }
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        clients.add(client);
        threads.execute(() -> serve(client));
      }
    } catch (IOException | RejectedExecutionException e) {
      if (!listener.isClosed()) {
        LOG.error("The fault proxy at {} stopped accepting", endpoint(), e);
      }
    }
  }

  private void serve(Socket client) {
    try (Exchange exchange = new Exchange(client, target)) {
      while (!client.isClosed()) {
        handle(exchange.receive(), exchange);
      }
    } catch (IOException | IllegalArgumentException e) {
      // One side hung up or sent nonsense; closing the connection tells the other.
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    } finally {
      clients.remove(client);
    }
  }

  private void handle(Request request, Exchange exchange) throws IOException, InterruptedException {
    requests.incrementAndGet();
    for (Rule rule : rules) {
      if (rule.condition.test(request)) {
        rule.hits.incrementAndGet();
        if (rule.fault.apply(exchange)) {
          return;
        }
      }
    }
    exchange.answer(exchange.forward());
  }
}
