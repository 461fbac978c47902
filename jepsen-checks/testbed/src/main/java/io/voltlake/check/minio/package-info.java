/**
 * A real MinIO server for the demo, fault runs and tests, and an HTTP proxy that makes it
 * misbehave.
 */
package io.voltlake.check.minio;
