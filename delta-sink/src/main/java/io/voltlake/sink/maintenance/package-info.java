/**
 * Housekeeping: compaction, checkpoints, log clean-up, vacuum and migration. The slow work runs off
 * the commit path, and only the commit itself takes a turn on the table's thread.
 */
package io.voltlake.sink.maintenance;
