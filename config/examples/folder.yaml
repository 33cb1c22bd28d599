# A folder of long documents in several formats, with their metadata in a table.

corpus:
  path: data/examples/speeches
  metadata: data/examples/speeches.csv
  metadata_id: file
cleaning:
  patterns: ['^Inaugural address, \d+$']
documents: {unit: chunk, chunk_words: 150}
vocabularies:
  words: {}
covariates: "~ year"
models:
  stm: {k: [4, 6, 8]}
