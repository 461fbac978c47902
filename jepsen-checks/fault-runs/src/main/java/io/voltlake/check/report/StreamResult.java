package io.voltlake.check.report;

import io.voltlake.check.blame.Finding;
import java.util.List;
import java.util.Map;

/**
 * The judgement of one stream.
 *
 * @param totals how many of each thing there were, by name, in the order to show them
 * @param defects what is wrong with the table itself; these are the sink's
 * @param doubts why the evidence is not enough
 */
public record StreamResult(
    String stream,
    Map<String, Long> totals,
    List<Finding> findings,
    List<String> defects,
    List<String> doubts) {}
