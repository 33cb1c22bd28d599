"""The one exception that users are meant to see."""


class StudyError(ValueError):
    """A mistake in a study's files or settings. The message names the cause and what to do."""
