# Functions for validation.smk.

from topicgrid.topics.intrusion.files import files_by_study, keys_of, tested_models

VALIDATION = f"{RESULTS}/validation"
VALIDATED_STUDY = STUDY.validation.study or RESULTS

if Path(STUDY.validation.folder).resolve().is_relative_to(Path(RESULTS).resolve()):
    sys.exit(
        f"Configuration error. validation.folder: keys and answers would be deleted with {RESULTS}. "
        "Choose a folder in data."
    )

OTHER_ANSWERS = files_by_study(STUDY.validation.folder, VALIDATED_STUDY)
ANSWER_FILES = OTHER_ANSWERS.pop(VALIDATED_STUDY)
KEY_FILES = keys_of(ANSWER_FILES, STUDY.validation.folder)
if OTHER_ANSWERS and STUDY.validation.raters and workflow.is_main_process:
    logger.info(
        f"Not scored here: the raters' files in {STUDY.validation.folder} whose "
        f"`validation.study` is {' or '.join(OTHER_ANSWERS)}."
    )


def validation_settings(*keys):
    return lambda _: STUDY.validation.model_dump(include=set(keys)) | {"study": VALIDATED_STUDY}


def validated_fits(names):
    """Files of the study's fits that raters answered for. Scoring alone never starts a fit."""
    folders = [
        MODEL.format(**tested)
        for tested in tested_models(KEY_FILES)
        if tested["vocabulary"] in STUDY.vocabularies
        and tested["model"] in STUDY.models
        and (TRACKER.is_whole_study or Path(MODEL.format(**tested), "fit.json").exists())
        and tested["k"] in ks(tested["model"])
    ]
    return [f"{folder}/{name}" for folder in folders for name in names.split()]


def validation_targets(wildcards):
    """The forms and the report that the index leads to."""
    forms = [f"{VALIDATION}/{FIT}/forms/{rater}.html" for rater in STUDY.validation.raters]
    scored = [f"{REPORTS}/validation/index.html"] if ANSWER_FILES else []
    return for_chosen(*forms)(wildcards) + scored
