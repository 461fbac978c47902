# Give each lake a job of its own whose name starts with "voltlake", and list both daemons.
global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files:
  - alerts.yml
scrape_configs:
  - job_name: voltlake
    static_configs:
      - targets: [lake-1.example.com:7118, lake-2.example.com:7118]
