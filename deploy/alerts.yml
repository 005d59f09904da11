# Example Prometheus rules for workers that run with --metrics and are scraped as the job "curfew".
groups:
  - name: curfew
    rules:
      - alert: CurfewWorkerDown
        expr: absent(up{job="curfew"} == 1)
        for: 5m
        annotations:
          summary: No Curfew worker is up, so no night will run.

      - alert: CurfewBreakerOpened
        expr: sum by (dependency) (increase(curfew_breaker_openings_total[15m])) > 0
        annotations:
          summary: "{{ $labels.dependency }} went down. Its runs wait, at no cost."

      - alert: CurfewBreakerStillOpen
        expr: max by (dependency) (curfew_breaker_state) > 0
        for: 30m
        annotations:
          summary: "{{ $labels.dependency }} has been down for 30 minutes."

      # The gauge keeps its last value after a night, hence the test that it still moves.
      - alert: CurfewSpendNearCeiling
        expr: curfew_batch_spent_usd / curfew_batch_ceiling_usd > 0.8 and changes(curfew_batch_spent_usd[15m]) > 0
        annotations:
          summary: "{{ $labels.agent }} has spent {{ $value | humanizePercentage }} of its budget."

      # A counter first appears at 1, which increase() does not see, hence the second half.
      - alert: CurfewRunsStopped
        expr: |
          sum by (agent, reason) (
            (curfew_stops_total{reason!~"DONE|CANCELLED"} unless curfew_stops_total offset 15m)
            or increase(curfew_stops_total{reason!~"DONE|CANCELLED"}[15m])
          ) > 0
        annotations:
          summary: "Runs of {{ $labels.agent }} stopped as {{ $labels.reason }}."

      - alert: CurfewTokensSurge
        expr: sum by (agent) (increase(curfew_tokens_total[1h])) > 5e6
        annotations:
          summary: "{{ $labels.agent }} used over five million tokens in an hour."

      - alert: CurfewToolSlow
        expr: histogram_quantile(0.95, sum by (tool, le) (rate(curfew_tool_latency_ms_bucket[10m]))) > 10000
        for: 10m
        annotations:
          summary: One call in twenty of {{ $labels.tool }} takes over 10 s.
