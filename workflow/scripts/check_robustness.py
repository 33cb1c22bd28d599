import pandas as pd

from topicgrid.models.storage import read_topic_table
from topicgrid.pipeline.job import start_job
from topicgrid.study.comparison import estimate_across, match_across
from topicgrid.study.model_files import ModelFiles
from topicgrid.study.questions import Questions
from topicgrid.topics.robustness import judge_topics

inputs = snakemake.input
chosen, fits = ModelFiles(inputs.fit), [ModelFiles(path) for path in inputs.fits]
with start_job(snakemake, chosen.key) as outputs:
    matches = match_across(chosen, fits, read_topic_table(inputs.shuffled_beta)[1])
    matches.to_parquet(outputs["robustness"])
    cohesion = pd.read_parquet(inputs.cohesion)
    judge_topics(matches, *cohesion[["cohesion", "baseline"]].to_numpy().T).to_parquet(
        outputs["verdicts"]
    )
    questions = Questions(inputs.documents, snakemake.params.settings, snakemake.threads)
    own = pd.read_parquet(inputs.contrasts)
    estimate_across(own, chosen, fits, matches, questions).to_parquet(outputs["specifications"])
