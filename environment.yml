# conda-forge has no Snakemake, so it gives Python alone and pip installs the pinned rest.
name: topicgrid
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable .
