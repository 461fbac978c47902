/**
 * Objects on a disk, in S3 or in Azure, with the one atomic step that everything rests on:
 * put-if-absent. The only package that sees the MinIO and Azure SDKs.
 */
package io.voltlake.sink.storage;
