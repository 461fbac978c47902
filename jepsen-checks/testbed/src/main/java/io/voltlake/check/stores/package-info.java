/** Object stores other than MinIO, run as real processes on loopback and fetched on first use. */
package io.voltlake.check.stores;
