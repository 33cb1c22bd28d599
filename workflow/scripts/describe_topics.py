import numpy as np

from topicgrid.study.documents import read_covariates
from topicgrid.study.job import start_job
from topicgrid.study.model_files import ModelFiles
from topicgrid.study.vocabulary_files import VocabularyFiles
from topicgrid.topics.documents import topic_documents
from topicgrid.topics.terms import topic_terms

start_job(snakemake)
vocabulary, fit = VocabularyFiles(snakemake.input.counts), ModelFiles(snakemake.input.fit).fit()
documents = read_covariates(snakemake.input.documents).iloc[vocabulary.rows["document"]]
totals = np.asarray(vocabulary.training.sum(axis=0)).ravel()
topic_terms(fit.beta, vocabulary.tokens, totals).to_parquet(snakemake.output.terms)
topic_documents(fit.theta, documents).to_parquet(snakemake.output.documents)
