package io.voltlake.sink.mirror;

import java.io.IOException;
import java.util.List;

/** The published cuts, as a mirror follows them. */
public interface CutFeed {
  /** One stream's part of a cut. */
  record Goal(long id, Position position) {}

  /** The newest cuts that hold the stream, oldest first. */
  List<Goal> recent(String stream) throws IOException;

  /** Notes the version of the stream's mirror that is the table at a cut. */
  void reached(String stream, long cut, long version) throws IOException;
}
