# Snakemake reads this on every run. It overrides --profile key by key, so keep resources out.
rerun-incomplete: true  # After a crash, the same command picks up where it stopped.
scheduler: greedy       # The default solver takes longer than the short jobs that it schedules.
