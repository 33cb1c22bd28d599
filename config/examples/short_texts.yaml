# Short posts, each a document, with topics by meaning. It needs the extra `embeddings`: see
# docs/embeddings.md. LDA is there to show which findings also hold for counted words.

corpus:
  path: data/examples/posts.jsonl
  id: id
  author: author
cleaning: {handles: remove}
languages: {keep: [en]}
vocabularies:
  words: {}
covariates: "~ role"
models:
  embedding: {k: [3, 4, 5, 6]}
  lda: {k: [4, 6]}
