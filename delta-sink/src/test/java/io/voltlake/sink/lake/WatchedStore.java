package io.voltlake.sink.lake;

import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;

/** Wraps a store, so that a test can count, delay or fail its requests. */
public final class WatchedStore {
  /** Runs before each request. {@code key} is the request's first argument, as text. */
  public interface Watcher {
    void before(String method, String key) throws IOException;
  }

  private WatchedStore() {}

  public static ObjectStore of(ObjectStore store, Watcher watcher) {
    return (ObjectStore)
        Proxy.newProxyInstance(
            ObjectStore.class.getClassLoader(),
            new Class<?>[] {ObjectStore.class},
            (proxy, method, arguments) -> {
              if (method.getName().equals("at")) {
                return of(store.at((String) arguments[0]), watcher);
              } else if (arguments != null && !method.getName().equals("uri")) {
                watcher.before(method.getName(), String.valueOf(arguments[0]));
              }
              try {
                return method.invoke(store, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }
}
