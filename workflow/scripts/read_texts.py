from topicgrid.corpus.ledger import Ledger
from topicgrid.corpus.readers.settings import CorpusSettings
from topicgrid.corpus.reading import read_texts
from topicgrid.study.job import start_job

start_job(snakemake)
ledger = Ledger()
texts = read_texts(CorpusSettings.check(snakemake.params.settings["corpus"]), ledger)
texts.assign(language="en").to_parquet(snakemake.output.texts, index=False)
ledger.dropped.to_parquet(snakemake.output.dropped)
ledger.flow.to_parquet(snakemake.output.flow)
