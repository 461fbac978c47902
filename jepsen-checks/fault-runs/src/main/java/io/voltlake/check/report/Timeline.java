package io.voltlake.check.report;

import io.voltlake.check.nemesis.Cycle;
import io.voltlake.check.nemesis.FaultKind;
import io.voltlake.check.report.Chronicle.Sample;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;

/** Draws faults, throughput and lag over one time axis, as SVG. */
final class Timeline {
  private static final int WIDTH = 1000;
  private static final int LEFT = 95;
  private static final int RIGHT = WIDTH - 20;
  private static final int LANE = 22;
  private static final int PLOT = 140;
  private static final int GAP = 45;

  private final Chronicle chronicle;
  private final List<Sample> samples;
  private final Markup svg;
  private final double seconds;

  private Timeline(Chronicle chronicle, Markup svg) {
    this.chronicle = chronicle;
    this.samples = chronicle.samples();
    this.svg = svg;
    long last = samples.stream().mapToLong(Sample::time).max().orElse(0);
    this.seconds = Math.max(1, (Math.max(last, chronicle.end()) - chronicle.start()) / 1e3);
  }

  static void draw(RunResult result, Markup page) {
    new Timeline(result.chronicle(), page).draw(result.lag());
  }

  /** Minutes and seconds since the load began. */
  static String clock(long millis) {
    return String.format(Locale.ROOT, "%d:%02d", millis / 60_000, millis / 1000 % 60);
  }

  private void draw(List<Double> lag) {
    List<FaultKind> lanes = List.copyOf(chronicle.cycleCounts().keySet());
    int throughputTop = lanes.size() * LANE + GAP;
    int lagTop = throughputTop + PLOT + GAP;
    int bottom = lagTop + PLOT;
    svg.add(
        "<div class=\"scroll\"><svg viewBox=\"0 0 {} {}\" role=\"img\""
            + " aria-label=\"Faults, throughput and lag over time\">",
        WIDTH,
        bottom + 25);
    for (int lane = 0; lane < lanes.size(); lane++) {
      label(LEFT - 8, lane * LANE + 15, "end", lanes.get(lane).label());
    }
    for (Cycle cycle : chronicle.cycles()) {
      int top = lanes.indexOf(cycle.fault()) * LANE + 4;
      bar("held", cycle.struck(), cycle.healing(), top, LANE - 8, cycle);
      bar("repair", cycle.healing(), cycle.healed(), top, LANE - 8, cycle);
      bar("shade", cycle.struck(), cycle.healed(), throughputTop, PLOT, cycle);
      bar("shade", cycle.struck(), cycle.healed(), lagTop, PLOT, cycle);
    }
    Map<String, List<Double>> rates = new LinkedHashMap<>();
    rates.put("confirmed to clients", rate(Sample::confirmed));
    rates.put("stored in the lake", rate(Sample::stored));
    plot("Throughput (rows/s)", throughputTop, rates);
    plot("Lag (s)", lagTop, Map.of("age of the oldest row not yet in the lake", lag));
    long step = timeStep();
    for (long second = 0; second <= seconds; second += step) {
      label(x(chronicle.start() + second * 1000), bottom + 18, "middle", clock(second * 1000));
    }
    svg.add("</svg></div>");
  }

  private void plot(String title, int top, Map<String, List<Double>> lines) {
    double most = lines.values().stream().flatMap(List::stream).reduce(2.0, Math::max);
    long step = roundUp(most / 4);
    double ceiling = Math.ceil(most / step) * step;
    svg.add("<text class=\"title\" x=\"{}\" y=\"{}\">{}</text>", LEFT, top - 12, title);
    for (long level = 0; level <= ceiling; level += step) {
      double y = top + PLOT * (1 - level / ceiling);
      svg.add("<line class=\"grid\" x1=\"{}\" x2=\"{}\" y1=\"{}\" y2=\"{}\"/>", LEFT, RIGHT, y, y);
      label(LEFT - 8, y + 4, "end", Summary.number(level));
    }
    int index = 0;
    for (Map.Entry<String, List<Double>> line : lines.entrySet()) {
      svg.add("<polyline class=\"line-{}\" points=\"", index);
      for (int i = 0; i < samples.size(); i++) {
        svg.add(
            "{},{}", x(samples.get(i).time()), top + PLOT * (1 - line.getValue().get(i) / ceiling));
      }
      svg.add(
          "\"/><text class=\"line-{}\" x=\"{}\" y=\"{}\">&#9473; {}</text>",
          index,
          LEFT + 170 * (index + 1),
          top - 12,
          line.getKey());
      index++;
    }
  }

  private List<Double> rate(ToLongFunction<Sample> total) {
    List<Double> rates = new ArrayList<>();
    Sample before = new Sample(chronicle.start(), 0, 0);
    for (Sample sample : samples) {
      long rows = Math.max(0, total.applyAsLong(sample) - total.applyAsLong(before));
      rates.add(rows * 1e3 / Math.max(1, sample.time() - before.time()));
      before = sample;
    }
    return rates;
  }

  private void bar(String style, long from, long to, int top, int height, Cycle cycle) {
    svg.add(
        "<rect class=\"{}\" x=\"{}\" width=\"{}\" y=\"{}\" height=\"{}\"><title>{}</title></rect>",
        style,
        x(from),
        x(to) - x(from),
        top,
        height,
        clock(cycle.struck() - chronicle.start()) + " " + cycle.description());
  }

  private void label(double x, double y, String anchor, String text) {
    svg.add("<text x=\"{}\" y=\"{}\" text-anchor=\"{}\">{}</text>", x, y, anchor, text);
  }

  private double x(long epochMillis) {
    return LEFT + (RIGHT - LEFT) * ((epochMillis - chronicle.start()) / 1e3 / seconds);
  }

  private long timeStep() {
    return LongStream.of(5, 10, 30, 60, 120, 300, 600, 1800)
        .filter(step -> seconds / step <= 12)
        .findFirst()
        .orElse(3600 * roundUp(seconds / 3600 / 12));
  }

  /** The least of 1, 2, 5, 10, 20, 50 and so on that is not below the value. */
  private static long roundUp(double value) {
    for (long power = 1; ; power *= 10) {
      for (long digit : new long[] {1, 2, 5}) {
        if (digit * power >= value) {
          return digit * power;
        }
      }
    }
  }
}
