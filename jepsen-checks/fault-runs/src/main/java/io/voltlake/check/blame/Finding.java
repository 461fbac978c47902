package io.voltlake.check.blame;

import io.voltlake.check.check.Anomaly;
import io.voltlake.check.witness.ExportedRow;
import java.util.List;

/**
 * One anomaly of one id.
 *
 * @param delivered the distinct rows with this id that VoltDB delivered
 * @param acknowledged whether any of them was acknowledged
 * @param stored the table's rows with this id
 */
public record Finding(
    long id,
    Anomaly anomaly,
    Cause cause,
    List<ExportedRow> delivered,
    boolean acknowledged,
    List<ExportedRow> stored) {}
