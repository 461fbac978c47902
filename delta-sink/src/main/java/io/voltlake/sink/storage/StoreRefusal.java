package io.voltlake.sink.storage;

import java.io.IOException;

/** A failure that lasts until someone mends a setting, a permission or the store itself. */
public final class StoreRefusal extends IOException {
  private static final long serialVersionUID = 1;

  StoreRefusal(String message) {
    super(message);
  }
}
