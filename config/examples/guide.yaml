# Replicates the figures in the guides of the R package mintR.
# Do not start from this file. `min_words: 40` would empty a survey, and the tf-idf filter takes
# half the occurrences of the longest paragraphs and none of the shortest.

results: results/guide
corpus:
  path: data/inaugural.csv
  text: text
  id: [Year, President]
duplicates: {method: near, threshold: 0.8}
documents:
  unit: paragraph
  min_words: 40
vocabularies:
  words: {stop_words: tidytext, digits: false, abbreviations: false, min_documents: 5}
  bigrams:
    stop_words: tidytext
    digits: false
    abbreviations: false
    ngrams: 2
    cross_punctuation: true
    min_documents: 5
    tf_idf_quantile: 0.25
  compounds:
    stop_words: tidytext
    digits: false
    abbreviations: false
    phrases: {rule: npmi, min_npmi: 0.5, min_count: 5, max_words: 3, inner_stop_words: [of]}
    cross_punctuation: true
    min_documents: 5
    max_document_share: 0.5
    tf_idf_quantile: 0.25
covariates: "~ s(Year)"
models:
  stm: {k: [5, 10, 15, 20, 25], match_r: true}
chosen: {vocabulary: bigrams, model: stm, k: 15}
