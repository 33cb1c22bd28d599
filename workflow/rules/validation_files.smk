"""Functions for validation.smk."""


def validation_targets(_):
    """The forms and the report that the index leads to."""
    return []
