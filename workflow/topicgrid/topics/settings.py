"""The settings of how topics are read."""

from topicgrid.core.settings import Count, CountOrZero, OneOrMore, Pattern, Settings, setting


class ReadingSettings(Settings):
    """What the topic reports show. None of it changes a model."""

    n_words: int = setting(10, "The words shown for each measure.", ge=1, le=30)
    hide_words: OneOrMore[str] = setting(list, "Words to leave out of the lists and labels.")
    group_forms: bool = setting(True, "Show `nation/nations` as one entry.")
    n_documents: Count = setting(5, "The top documents, and the sampled ones, of each topic.")
    one_per_author: bool = setting(False, "At most one of them for each `corpus.author`.")
    by: OneOrMore[str] | None = setting(
        None,
        "Columns by whose groups or periods to list documents and compare wording. Default: the "
        "covariates that effects vary.",
    )
    word_patterns: dict[str, Pattern] = setting(
        dict, "Regular expressions, by name. The report gives each topic's mass on those words."
    )
    show_texts: bool = setting(
        True, "`false` leaves the texts out of all reports, for a corpus that may not be shared."
    )
    seed: CountOrZero = setting(1, "Seeds the sample of documents.")
