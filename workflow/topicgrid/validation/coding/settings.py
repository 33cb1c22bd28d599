"""The `coding` settings."""

from topicgrid.core.settings import Count, CountOrZero, Settings, UserPath, setting
from topicgrid.validation.people import People

FEWEST_CODES = 10
FOLDS = 20  # A document is predicted from the codes of the other folds.


class CodingSettings(Settings):
    """A random sample that people code, to check a model and to correct its figures."""

    sample: Count = setting(
        400,
        "The documents to draw. A larger number keeps those drawn so far.",
        ge=FEWEST_CODES,
        le=20_000,
    )
    coders: People = setting(
        lambda: ["coder"], "A form and a spreadsheet are written for each of these names."
    )
    overlap: CountOrZero | None = setting(
        None, "The documents that every coder gets. The rest are dealt out. Default: all."
    )
    seed: CountOrZero = setting(1, "Another seed draws another sample.")
    folder: UserPath = setting(
        "data/coding", "Where the sample is kept, and coders' files are put."
    )
    model: str | None = setting(
        None, "The model to check. Default: the first with a codebook, or else the first chosen."
    )
    codebook: UserPath | None = setting(
        None, "The coders' categories. Default: the model's codebook, or else its names and themes."
    )
    known: str | None = setting(
        None, "A column of the corpus with codes that you already have. They only train."
    )
    renamed: dict[str, str] = setting(
        dict, "For categories that you renamed or merged after coding began: `old name: new name`."
    )
