package io.voltlake.sink.parquet;

import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** The codecs that every Delta reader has. */
public enum Compression {
  SNAPPY,
  ZSTD,
  GZIP,
  NONE;

  CompressionCodecName codec() {
    return this == NONE ? CompressionCodecName.UNCOMPRESSED : CompressionCodecName.valueOf(name());
  }
}
