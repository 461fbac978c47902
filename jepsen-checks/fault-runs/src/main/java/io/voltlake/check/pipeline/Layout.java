package io.voltlake.check.pipeline;

import io.voltlake.check.cluster.ExportTarget;
import io.voltlake.check.cluster.Host;
import io.voltlake.check.workload.Workload;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * What a pipeline consists of.
 *
 * @param hosts one for each VoltDB node
 * @param address where those hosts reach the daemons and the broker
 * @param settings for the daemons, in addition to their addresses and the lake
 * @param target adjusts VoltDB's export configuration just before it is used
 */
public record Layout(
    Route route,
    List<Workload> workloads,
    List<Host> hosts,
    String address,
    int daemons,
    Map<String, String> settings,
    UnaryOperator<ExportTarget> target) {}
