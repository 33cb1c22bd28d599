# Functions for validation.smk.

from topicgrid.validation.intrusion.files import raters_files, tested_models

VALIDATED_STUDY = STUDY.validation.study or RESULTS.root

RATED = raters_files(STUDY.validation.folder, VALIDATED_STUDY)
if RATED.other_studies and STUDY.validation.raters and workflow.is_main_process:
    logger.info(
        f"Not scored here: the raters' files in {STUDY.validation.folder} whose "
        f"`validation.study` is {' or '.join(RATED.other_studies)}."
    )


def validation_settings(*keys):
    return lambda _: STUDY.validation.model_dump(include=set(keys)) | {"study": VALIDATED_STUDY}


def validated_fits(_):
    """Files of the study's fits that raters answered for. Scoring alone never starts a fit."""
    return [
        path.format(**tested)
        for tested in tested_models(RATED.keys)
        if tested["vocabulary"] in STUDY.vocabularies
        and tested["model"] in STUDY.models
        and (TRACKER.is_whole_study or Path(MODEL["fit"].format(**tested)).exists())
        and tested["k"] in GRID.ks(tested["model"])
        for path in FITTED.values()
    ]


def validated_groups():
    fits = RESULTS.fits_among(validated_fits(None))
    return [path for fit in fits for path in GRID.group_files(fit.wildcards)]
