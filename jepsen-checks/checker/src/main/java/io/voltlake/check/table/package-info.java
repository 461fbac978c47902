/**
 * Reads Delta tables on disk, in S3 and in Azure with Delta Kernel, and never writes. It shares no
 * code with the sink, so a fault in the writer cannot hide in the reader.
 */
package io.voltlake.check.table;
