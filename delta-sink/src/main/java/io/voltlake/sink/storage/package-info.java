/**
 * Objects on a disk or in S3, with the one atomic step that everything rests on: put-if-absent. The
 * only package that sees the MinIO SDK.
 */
package io.voltlake.sink.storage;
