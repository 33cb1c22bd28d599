from topicgrid.pipeline.job import start_job

from topicgrid.core.storage import write_json
from topicgrid.corpus.ledger import Ledger
from topicgrid.corpus.preparation import prepare_texts
from topicgrid.corpus.readers.settings import CorpusSettings
from topicgrid.corpus.settings import CleaningSettings, LanguageSettings, SplitSettings
from topicgrid.corpus.texts import read_texts

with start_job(snakemake) as job:
    settings, ledger = snakemake.params.settings, Ledger()
    texts, main_language, rejoined_words = prepare_texts(
        read_texts(CorpusSettings.check(settings["corpus"]), ledger, snakemake.threads),
        CleaningSettings.check(settings["cleaning"]),
        LanguageSettings.check(settings["languages"]),
        SplitSettings.check(settings["split"]),
        pool_by=snakemake.params.pool_by,
        ledger=ledger,
    )
    records = {"texts_dropped": ledger.dropped, "texts_flow": ledger.flow}
    job.save({"texts": texts, "decisions": ledger.decisions, **records})
    learnt = {"main_language": main_language, "rejoined_words": rejoined_words}
    learnt |= {key: settings["corpus"][key] for key in ("columns", "where")}
    write_json(
        {key: settings[key] for key in ("cleaning", "languages")} | learnt,
        job.outputs["texts_preparation"],
    )
