# Short posts. One is too short to show which words go together, so each thread is a document.

corpus:
  path: data/examples/posts.jsonl
  id: id
  author: author
cleaning: {handles: remove}
languages: {keep: [en]}
documents:
  unit: pool
  pool_by: [author, thread]
  pool_order: posted          # gives each pool a `start` and an `end`
covariates: "~ role + start"
models:
  stm: {k: [3, 4, 5]}
