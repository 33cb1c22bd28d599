"""The `validation` settings."""

from topicgrid.core.settings import Count, CountOrZero, Settings, UserPath, setting
from topicgrid.validation.people import People


class ValidationSettings(Settings):
    """Intrusion tests of the chosen models."""

    raters: People = setting(list, "A form is written for each of these names.")
    items: Count = setting(20, "The most items in each of a form's three tests.", le=1000)
    seed: CountOrZero = setting(1, "Another seed draws other items.")
    folder: UserPath = setting("data/validation", "Where keys are kept, and raters' files are put.")
    study: str | None = setting(
        None, "Tells this study's files from others in `folder`. Default: the value of `results`."
    )
