"""Running a study's jobs: which are current, and what each may write or remove."""
