# snakemake --profile profiles/slurm. See docs/cluster.md.
executor: slurm
jobs: 100         # The most jobs in the queue at once.
cores: 8          # The most that one job asks for.
retries: 2        # Each retry doubles the memory and the time.
latency-wait: 60  # Seconds for a shared file system to show a new file.
keep-going: true

# default-resources:
#   slurm_account: my_project
#   slurm_partition: short

# Each fit is a job of its own. The short steps before, between and after share one.
groups:
  read_texts: prepare
  build_documents: prepare
  check_effects: prepare
  gather_texts: prepare
  build_vocabulary: prepare
  build_design: prepare
  find_anchors: prepare
  find_keywords: prepare
  report_corpus: prepare
  report_vocabularies: prepare
  widen_grid: select
  score_models: select
  choose_models: select
  report_selection: select
  describe_topics: findings
  apply_labels: findings
  fit_controls: findings
  check_robustness: findings
  infer_new_documents: findings
  export_csv: findings
  export_excel: findings
  export_counts: findings
  export_new_documents: findings
  write_explorer: findings
  write_form: findings
  score_answers: findings
  report_validation: findings
  draw_sample: findings
  write_coding_forms: findings
  correct_figures: findings
  report_coding: findings
  report_topics: findings
  write_index: findings
