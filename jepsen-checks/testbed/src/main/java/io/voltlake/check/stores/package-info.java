/**
 * Object stores other than MinIO, run as real processes on loopback, and the installer that fetches
 * every store's program on first use.
 */
package io.voltlake.check.stores;
