# Each test lists every alert that fires at a time, so one that fires by mistake fails it too.
rule_files:
  - ../../../../../deploy/monitoring/alerts.yml

tests:
  - name: a failover pages nobody, and a daemon that stays away warns
    interval: 1m
    input_series:
      - series: 'up{job="voltlake", instance="a"}'
        values: 1x5 0x30
      - series: 'up{job="voltlake", instance="b"}'
        values: 1x35
      - series: 'voltlake_writer{job="voltlake", instance="a"}'
        values: 1x5 stale
      - series: 'voltlake_writer{job="voltlake", instance="b"}'
        values: 0x6 1x30
    promql_expr_test:
      - eval_time: 8m
        expr: &firing count by (alertname, stream) (ALERTS{alertstate="firing"})
        exp_samples: []
      - eval_time: 20m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="VoltlakeDaemonDown"}', value: 1}

  - name: a standby alone is no writer
    interval: 1m
    input_series:
      - series: 'up{job="voltlake", instance="a"}'
        values: 1x10
      - series: 'voltlake_writer{job="voltlake", instance="a"}'
        values: 0x10
    promql_expr_test:
      - eval_time: 1m
        expr: *firing
        exp_samples: []
      - eval_time: 3m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="VoltlakeNoWriter"}', value: 1}

  - name: no daemon at all is no writer
    interval: 1m
    input_series:
      - series: 'up{job="voltlake", instance="a"}'
        values: 0x20
    promql_expr_test:
      - eval_time: 15m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="VoltlakeNoWriter"}', value: 1}

  - name: a missing job is noticed
    interval: 1m
    input_series:
      - series: 'up{job="other"}'
        values: 1x10
    promql_expr_test:
      - eval_time: 6m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="VoltlakeNotScraped"}', value: 1}

  - name: a stuck stream pages until it moves
    interval: 1m
    input_series:
      - series: 'up{job="voltlake", instance="a"}'
        values: 1x200
      - series: 'voltlake_writer{job="voltlake", instance="a"}'
        values: 1x200
      - series: 'voltlake_stuck{job="voltlake", instance="a", stream="orders"}'
        values: 0x4 1x5 0x5
    promql_expr_test:
      - eval_time: 6m
        expr: *firing
        exp_samples: []
      - eval_time: 8m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="VoltlakeStreamStuck", stream="orders"}', value: 1}
      - eval_time: 12m
        expr: *firing
        exp_samples: []

  - name: a gap that closes pages nobody, and one that stays pages for an hour
    interval: 1m
    input_series:
      - series: 'up{job="voltlake", instance="a"}'
        values: 1x200
      - series: 'voltlake_writer{job="voltlake", instance="a"}'
        values: 1x200
      - series: 'voltlake_gap_rows{job="voltlake", instance="a", stream="orders"}'
        values: 0x69 30x4 0x4 9x120
    promql_expr_test:
      - eval_time: 74m
        expr: *firing
        exp_samples: []
      - eval_time: 92m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="VoltlakeGap", stream="orders"}', value: 1}
      - eval_time: 150m
        expr: *firing
        exp_samples: []

  - name: a new rewind warns until it is settled, and a takeover does not repeat it
    interval: 1m
    input_series:
      - series: 'up{job="voltlake", instance="a"}'
        values: 1x200
      - series: 'voltlake_writer{job="voltlake", instance="a"}'
        values: 1x200
      - series: 'voltlake_rewinds{job="voltlake", instance="a", stream="orders"}'
        values: 0x9 1x80 stale
      - series: 'voltlake_rewinds{job="voltlake", instance="b", stream="orders"}'
        values: _x92 1x20 2x20
      - series: 'voltlake_unsettled_rewinds{job="voltlake", instance="a", stream="orders"}'
        values: 0x9 1x80 stale
      - series: 'voltlake_unsettled_rewinds{job="voltlake", instance="b", stream="orders"}'
        values: _x92 1x20 2x10 0x10
    promql_expr_test:
      - eval_time: 9m
        expr: *firing
        exp_samples: []
      - eval_time: 11m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="VoltlakeRewind", stream="orders"}', value: 1}
      - eval_time: 100m
        expr: *firing
        exp_samples: []
      - eval_time: 120m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="VoltlakeRewind", stream="orders"}', value: 1}
      - eval_time: 130m
        expr: *firing
        exp_samples: []

  - name: dead letters warn, even those of a new stream
    interval: 1m
    input_series:
      - series: 'up{job="voltlake", instance="a"}'
        values: 1x200
      - series: 'voltlake_writer{job="voltlake", instance="a"}'
        values: 1x200
      - series: 'voltlake_dead_letters{job="voltlake", instance="a", stream="orders"}'
        values: 4x100
    promql_expr_test:
      - eval_time: 1m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="VoltlakeDeadLetters", stream="orders"}', value: 1}
      - eval_time: 70m
        expr: *firing
        exp_samples: []

  - name: late rows warn, but an idle stream is not late
    interval: 1m
    input_series:
      - series: 'up{job="voltlake", instance="a"}'
        values: 1x200
      - series: 'voltlake_writer{job="voltlake", instance="a"}'
        values: 1x200
      - series: 'voltlake_freshness_seconds{job="voltlake", instance="a", stream="orders"}'
        values: 900x60
      - series: 'voltlake_rows_total{job="voltlake", instance="a", stream="orders"}'
        values: 0+100x30 3000x30
    promql_expr_test:
      - eval_time: 20m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="VoltlakeFallingBehind", stream="orders"}', value: 1}
      - eval_time: 50m
        expr: *firing
        exp_samples: []

  - name: slow commits warn
    interval: 1m
    input_series:
      - series: 'up{job="voltlake", instance="a"}'
        values: 1x200
      - series: 'voltlake_writer{job="voltlake", instance="a"}'
        values: 1x200
      - series: 'voltlake_commit_seconds_bucket{job="voltlake", instance="a", stream="orders", le="2.5"}'
        values: 0+60x20 1205+5x30
      - series: 'voltlake_commit_seconds_bucket{job="voltlake", instance="a", stream="orders", le="5.0"}'
        values: 0+60x51
      - series: 'voltlake_commit_seconds_bucket{job="voltlake", instance="a", stream="orders", le="+Inf"}'
        values: 0+60x51
    promql_expr_test:
      - eval_time: 19m
        expr: *firing
        exp_samples: []
      - eval_time: 45m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="VoltlakeSlowCommits", stream="orders"}', value: 1}

  - name: a mirror may take a while to sync, and a stream need not have one
    interval: 1m
    input_series:
      - series: 'up{job="voltlake", instance="a"}'
        values: 1x200
      - series: 'voltlake_writer{job="voltlake", instance="a"}'
        values: 1x200
      - series: 'voltlake_mirror_in_step{job="voltlake", instance="a", stream="accounts"}'
        values: 0x20 1x10 0x40 1x20
      - series: 'voltlake_mirror_in_step{job="voltlake", instance="a", stream="orders"}'
        values: NaN+0x200
    promql_expr_test:
      - eval_time: 55m
        expr: *firing
        exp_samples: []
      - eval_time: 70m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="VoltlakeMirrorOutOfStep", stream="accounts"}', value: 1}
      - eval_time: 80m
        expr: *firing
        exp_samples: []

  - name: many files are fine, but not a steady rise
    interval: 1m
    input_series:
      - series: 'up{job="voltlake", instance="a"}'
        values: 1x200
      - series: 'voltlake_writer{job="voltlake", instance="a"}'
        values: 1x200
      - series: 'voltlake_live_files{job="voltlake", instance="a", stream="orders"}'
        values: 9000x100 9060+60x100
    promql_expr_test:
      - eval_time: 100m
        expr: *firing
        exp_samples: []
      - eval_time: 150m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="VoltlakeManyFiles", stream="orders"}', value: 1}

  - name: an upgrade is not flapping
    interval: 1m
    input_series:
      - series: 'up{job="voltlake", instance="a"}'
        values: 1x200
      - series: 'voltlake_writer{job="voltlake", instance="a"}'
        values: 1x200
      - series: 'voltlake_epoch{job="voltlake", instance="a"}'
        values: 1x5 2x5 3x40 4+1x10
    promql_expr_test:
      - eval_time: 20m
        expr: *firing
        exp_samples: []
      - eval_time: 60m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="VoltlakeWriterFlapping"}', value: 1}

  - name: cuts that stall warn, and a standby or a daemon without cuts does not
    interval: 1m
    input_series:
      - series: 'up{job="voltlake", instance="a"}'
        values: 1x30
      - series: 'voltlake_writer{job="voltlake", instance="a"}'
        values: 1x30
      - series: 'voltlake_cut_overdue_seconds{job="voltlake", instance="a"}'
        values: 1x4 60+60x14 1x10
      - series: 'voltlake_cut_overdue_seconds{job="voltlake", instance="b"}'
        values: NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN
    promql_expr_test:
      - eval_time: 9m
        expr: *firing
        exp_samples: []
      - eval_time: 14m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="VoltlakeCutsStalled"}', value: 1}
      - eval_time: 22m
        expr: *firing
        exp_samples: []
