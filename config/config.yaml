# The study. config/README.md lists every key; only corpus.path is required.

corpus:
  path: data/inaugural.csv  # a file, a folder or a glob
  text: text                # the column that holds the text
  id: [Year, President]     # leave out to number the rows

documents:
  unit: chunk               # text | paragraph | chunk | words | parts | pool

vocabularies:               # the first is the one that is read, unless `chosen` says otherwise
  compounds: {phrases: {rule: npmi}}
  words: {}

covariates: "~ s(Year, df=4)"

models:
  stm: {}                   # five values of K scaled to the corpus, or {k: [10, 20, 30]}

# chosen: {vocabulary: compounds, model: stm, k: 15}
