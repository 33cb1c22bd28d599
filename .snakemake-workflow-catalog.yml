usage:
  software-stack-deployment:
    conda: false  # One environment serves all rules: see docs/projects.md.
  report: true
