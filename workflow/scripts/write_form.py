from topicgrid.pipeline.job import start_job
from topicgrid.progress import log
from topicgrid.reports.blocks import excerpt
from topicgrid.reports.forms import LONGEST_TEXT, write_form
from topicgrid.study.documents import read_covariates, read_rows
from topicgrid.study.model_files import ModelFiles
from topicgrid.study.vocabulary_files import VocabularyFiles
from topicgrid.topics.intrusion.items import draw_items
from topicgrid.topics.intrusion.keys import make_key, store_key

with start_job(snakemake) as outputs:
    settings, model = snakemake.params.settings, ModelFiles(snakemake.input.fit)
    vocabulary, fit = VocabularyFiles(snakemake.input.rows), model.fit()
    documents = read_covariates(snakemake.input.documents).iloc[vocabulary.rows["document"]]
    is_original = documents["duplicate_of"].isna().to_numpy()
    theta, ids = fit.theta[is_original], documents["document_id"].array[is_original]
    items = draw_items(fit.beta, theta, vocabulary.tokens, ids, settings["items"], settings["seed"])

    drawn = [item["document_id"] for item in items if "document_id" in item]
    texts = read_rows(snakemake.input.documents, drawn)["text"]
    shown = {name: excerpt(text, LONGEST_TEXT) for name, text in texts.items()}
    key = make_key(items, shown, model.name, settings["study"])
    if items:
        log.info(f"Keep {store_key(key, settings['folder'])}: it scores {snakemake.output.form}.")
    else:
        log.warning(
            f"{snakemake.output.form} is empty: the topics have too few words of their own."
        )
    write_form(key, snakemake.wildcards.rater, outputs["form"])
