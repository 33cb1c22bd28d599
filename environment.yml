# conda-forge has no Snakemake, so it gives little but Python, and pip installs the pinned rest.
name: topicgrid
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14
  - immutables  # Snakemake needs it, and PyPI has no build for this Python.
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable .
