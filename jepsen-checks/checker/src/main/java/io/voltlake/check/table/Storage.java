package io.voltlake.check.table;

import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.util.List;

/**
 * Where a table's files are. Paths are absolute, with a scheme, and not percent-encoded. A file
 * that is not there is a {@link FileNotFoundException}; any other failure is a {@link
 * StorageUnavailableException}.
 */
interface Storage {
  /** The files of a folder whose names sort at or after {@code firstName}, in that order. */
  List<FileStatus> list(String folder, String firstName) throws IOException;

  FileStatus status(String path) throws IOException;

  /** Returns fewer bytes than asked for only at the end of the file. */
  byte[] read(String path, long offset, int length) throws IOException;
}
