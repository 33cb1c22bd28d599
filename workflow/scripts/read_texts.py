from topicgrid.corpus.ledger import Ledger
from topicgrid.corpus.preparation import prepare_texts
from topicgrid.corpus.readers.settings import CorpusSettings
from topicgrid.corpus.reading import read_texts
from topicgrid.corpus.settings import CleaningSettings, LanguageSettings, SplitSettings
from topicgrid.pipeline.job import start_job
from topicgrid.storage import write_json

with start_job(snakemake) as outputs:
    settings, ledger = snakemake.params.settings, Ledger()
    texts, main_language, rejoined_words = prepare_texts(
        read_texts(CorpusSettings.check(settings["corpus"]), ledger, snakemake.threads),
        CleaningSettings.check(settings["cleaning"]),
        LanguageSettings.check(settings["languages"]),
        SplitSettings.check(settings["split"]),
        pool_by=snakemake.params.pool_by,
        ledger=ledger,
    )
    texts.to_parquet(outputs["texts"])
    ledger.dropped.to_parquet(outputs["dropped"])
    ledger.flow.to_parquet(outputs["flow"])
    learnt = {"main_language": main_language, "rejoined_words": rejoined_words}
    write_json(
        {key: settings[key] for key in ("cleaning", "languages")} | learnt, outputs["preparation"]
    )
