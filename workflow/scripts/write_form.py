from topicgrid.pipeline.job import start_job

from topicgrid.core.progress import log
from topicgrid.reports.blocks import excerpt
from topicgrid.reports.intrusion_form import LONGEST_TEXT, write_form
from topicgrid.study.documents import read_rows
from topicgrid.study.model_files import ModelFiles
from topicgrid.study.vocabulary_files import read_placement, read_tokens
from topicgrid.validation.intrusion.items import draw_items
from topicgrid.validation.intrusion.keys import make_key, store_key

with start_job(snakemake) as job:
    settings, files = snakemake.params.settings, ModelFiles(job.results)
    fit, originals = files.fit(), read_placement(job.results, files.has_emptied).originals
    theta, tokens, ids = originals.of_theta(fit.theta), read_tokens(job.results), originals.ids
    items = draw_items(fit.beta, theta, tokens, ids, settings["items"], settings["seed"])

    drawn = [item["document_id"] for item in items if "document_id" in item]
    texts = read_rows(snakemake.input.documents, drawn)["text"]
    shown = {name: excerpt(text, LONGEST_TEXT) for name, text in texts.items()}
    key = make_key(items, shown, job.results.fit_name, settings["study"])
    if items:
        log.info(f"Keep {store_key(key, settings['folder'])}: it scores {snakemake.output.form}.")
    else:
        log.warning(
            f"{snakemake.output.form} is empty: the topics have too few words of their own."
        )
    write_form(key, snakemake.wildcards.rater, job.outputs["form"])
