# Functions for coding.smk.

from topicgrid.validation.coding.files import coders_files
from topicgrid.validation.coding.settings import CodingSettings

CODING, CODERS = RESULTS.coding, STUDY.coding or CodingSettings(coders=[])
CODED = coders_files(CODERS.folder) if STUDY.coding else []
CODING_FORMS = [
    path
    for coder in CODERS.coders
    for path in RESULTS.at(coder=coder).coding_forms.files().values()
]
CORRECTED = CODING.files("predictions outcomes prevalence effects contrasts trends")
CORRECTED |= CODING.files("accuracy confusion agreement plan summary")


def coding_settings(*keys):
    return lambda _: CODERS.model_dump(include=set(keys))


def checked_files(*paths):
    """These paths for the fit that coders check."""
    return lambda _: [path.format(**GRID.first_chosen(CODERS.model)) for path in paths]


def corrections_of(wildcards):
    """What the report on a model reads of the coded sample, if it is the one that was checked."""
    is_checked = CODED and model_key(wildcards) == model_key(GRID.first_chosen(CODERS.model))
    return list(CODING.files("summary agreement").values()) if is_checked else []
