/** Data files and checkpoints in Parquet. The only package that sees Parquet-MR. */
package io.voltlake.sink.parquet;
