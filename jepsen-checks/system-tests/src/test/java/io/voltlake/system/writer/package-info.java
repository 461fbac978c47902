/**
 * One writer on a disk and on MinIO: takeovers, a faulty store, other engines and access policies,
 * all through the launcher.
 */
package io.voltlake.system.writer;
