# docs/operations.md says what to do about each alert. A job is one lake; see prometheus.yml.
groups:
  - name: voltlake
    rules:
      - alert: VoltlakeNoWriter
        expr: |
          max by (job) (up{job=~"voltlake.*"}) unless on (job) voltlake_writer == 1
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "No daemon of {{ $labels.job }} is the writer, so VoltDB is queueing its rows on disk."

      - alert: VoltlakeNotScraped
        expr: absent(up{job=~"voltlake.*"})
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "Prometheus has no Voltlake target, so no other Voltlake alert can fire."

      - alert: VoltlakeStreamStuck
        expr: max by (job, stream) (voltlake_stuck) == 1
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "Stream {{ $labels.stream }} has rows that cannot be committed."

      # Gaps, rewinds and dead letters stay on record, so these three fire for an hour after a rise.
      - alert: VoltlakeGap
        expr: |
          max by (job, stream) (voltlake_gap_rows)
            > on (job, stream) (
              last_over_time((max by (job, stream) (voltlake_gap_rows >= 0))[1d:5m] offset 1h)
                or max by (job, stream) (voltlake_gap_rows) * 0
            )
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: "Rows of {{ $labels.stream }} never reached the lake."

      - alert: VoltlakeRewind
        expr: |
          max by (job, stream) (voltlake_rewinds)
            > on (job, stream) (
              last_over_time((max by (job, stream) (voltlake_rewinds >= 0))[1d:5m] offset 1h)
                or max by (job, stream) (voltlake_rewinds) * 0
            )
            and on (job, stream) voltlake_unsettled_rewinds > 0
        labels:
          severity: warning
        annotations:
          summary: "VoltDB reused sequence numbers of {{ $labels.stream }}, so the lake may hold rows that were rolled back."

      - alert: VoltlakeDeadLetters
        expr: |
          max by (job, stream) (voltlake_dead_letters)
            > on (job, stream) (
              last_over_time((max by (job, stream) (voltlake_dead_letters >= 0))[1d:5m] offset 1h)
                or max by (job, stream) (voltlake_dead_letters) * 0
            )
        labels:
          severity: warning
        annotations:
          summary: "Messages of {{ $labels.stream }} could not be parsed."

      - alert: VoltlakeFallingBehind
        expr: |
          max by (job, stream) (voltlake_freshness_seconds > 300 and rate(voltlake_rows_total[5m]) > 0)
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "Rows of {{ $labels.stream }} reach the lake more than 5 minutes late."

      - alert: VoltlakeCutsStalled
        expr: max by (job) (voltlake_cut_overdue_seconds > 300)
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "The lake of {{ $labels.job }} has had no new cut for 5 minutes, so its settled views stand still."
      - alert: VoltlakeMirrorOutOfStep
        expr: min by (job, stream) (voltlake_mirror_in_step == 0)
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: "The mirror of {{ $labels.stream }} has been out of step for 30 minutes, so it may differ from its table."

      - alert: VoltlakeSlowCommits
        expr: |
          histogram_quantile(0.9, sum by (job, stream, le) (rate(voltlake_commit_seconds_bucket[5m]))) > 2.5
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "One in ten commits of {{ $labels.stream }} takes more than 2.5 s."

      - alert: VoltlakeManyFiles
        expr: |
          max by (job, stream) (voltlake_live_files) - max by (job, stream) (voltlake_live_files offset 1h) > 500
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: "The table of {{ $labels.stream }} gains more than 500 files an hour, so compaction is not keeping up."

      - alert: VoltlakeWriterFlapping
        expr: changes((max by (job) (voltlake_epoch))[30m:1m]) > 3
        labels:
          severity: warning
        annotations:
          summary: "The writer of {{ $labels.job }} changed more than 3 times in 30 minutes."

      - alert: VoltlakeDaemonDown
        expr: up{job=~"voltlake.*"} == 0 and on (job) voltlake_writer == 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} is down, so it cannot take over from the writer."
