"""The `validation` settings."""

from topicgrid.settings import OneOrMore, Settings, setting


class ValidationSettings(Settings):
    """Intrusion tests of the chosen models."""

    raters: OneOrMore[str] = setting(list, "A form is written for each of these names.")
    folder: str = setting("data/validation", "Where keys are kept, and raters' files are put.")
