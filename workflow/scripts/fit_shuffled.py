import pyarrow.parquet as pq

from topicgrid.models.settings import ModelSettings
from topicgrid.models.starts import fit_start
from topicgrid.models.storage import topic_table
from topicgrid.pipeline.job import start_job
from topicgrid.study.model_files import ModelFiles
from topicgrid.study.vocabulary_files import VocabularyFiles
from topicgrid.topics.chance import cohesion, noise_baseline, shuffle_words

model, vocabulary = ModelFiles(snakemake.input.fit), VocabularyFiles(snakemake.input.counts)
with start_job(snakemake, f"{model.key} on shuffled words") as outputs:
    shuffled = shuffle_words(vocabulary.training)
    settings = ModelSettings.check(model.record["extra"]["settings"])
    beta = fit_start(shuffled, model.k, settings, model.start, threads=snakemake.threads).beta
    pq.write_table(topic_table("token", vocabulary.tokens, beta), outputs["shuffled_beta"])
    scores = cohesion(model.beta(), vocabulary.training)
    scores["baseline"] = noise_baseline(scores, cohesion(beta, shuffled))
    scores.to_parquet(outputs["cohesion"])
