# Your own categories, checked against a coded sample: docs/tutorial-codebook.md.
corpus:
  path: data/inaugural.csv
  id: [Year, President]
  author: President
documents: {unit: paragraph, min_words: 25}
vocabularies:
  words: {}
covariates: ~ s(Year, df=4)
models:
  subjects: {family: embedding, codebook: config/examples/codebooks/inaugural.yaml}
coding:
  sample: 200
  coders: [ann, bob]
  folder: data/coding/categories
