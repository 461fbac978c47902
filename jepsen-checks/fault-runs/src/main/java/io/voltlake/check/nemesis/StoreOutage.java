package io.voltlake.check.nemesis;

import io.voltlake.check.minio.Fault;
import io.voltlake.check.minio.FaultProxy;
import io.voltlake.check.minio.Request;
import java.time.Duration;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;

/** Makes the object store fail, in one of the ways that real ones do. */
public final class StoreOutage implements Nemesis {
  private final FaultProxy proxy;

  public StoreOutage(FaultProxy proxy) {
    this.proxy = proxy;
  }

  @Override
  public Damage strike(RandomGenerator random) {
    return switch (random.nextInt(6)) {
      case 0 -> inject("every request gets 503", Request.any(), Fault.throttle());
      case 1 ->
          inject("writes land, and their replies are lost", Request::isWrite, Fault.loseReply());
      case 2 ->
          inject("commits land, and their replies are lost", Request::isCommit, Fault.loseReply());
      case 3 ->
          inject(
              "commits seem to fail, and land 5 s later",
              Request::isCommit,
              Fault.applyLate(Duration.ofSeconds(5)));
      default -> inject("every connection is reset", Request.any(), Fault.down());
    };
  }

  private Damage inject(String description, Predicate<Request> requests, Fault fault) {
    return new Damage(description, proxy.inject(requests, fault)::close);
  }
}
