/**
 * Audits a table from its own rows and log, or against a live VoltDB table. It only reads, and
 * sorts through temporary files, so a table of any size takes little memory.
 */
package io.voltlake.check.audit;
