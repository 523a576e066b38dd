# Example rules for Prometheus; see docs/monitoring.md.
groups:
  - name: tweetstorm
    rules:
      - alert: TweetstormReadingNothing
        expr: sum by (topology) (rate(tweetstorm_records_read_total[10m])) == 0
      # The age alone would also fire on a quiet stream.
      - alert: TweetstormWritesStalled
        expr: min by (topology) (tweetstorm_last_write_age_seconds) > 120 and max by (topology) (tweetstorm_pending_ratio) > 0
        for: 1m
      - alert: TweetstormFallingBehind
        expr: max by (topology) (tweetstorm_source_lag_seconds) > 300
        for: 10m
      - alert: TweetstormRejectingRecords
        expr: >
          sum by (topology) (rate(tweetstorm_records_total{outcome="rejected"}[10m]))
          / sum by (topology) (rate(tweetstorm_records_total[10m])) > 0.01
        for: 5m
      - alert: TweetstormOnSlowEngine
        expr: tweetstorm_scorer{engine="scalar"} == 1 or increase(tweetstorm_windows_rescored_total[10m]) > 0
