"""The one exception that users are meant to see, and the wording that its messages share."""

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice


class StudyError(ValueError):
    """A mistake in a study's files or settings. The message names the cause and what to do."""


def some(values: Iterable[object], most: int = 5) -> str:
    """The first few values, quoted, for a message."""
    first = [repr(str(value)[:60]) for value in islice(values, most + 1)]
    return ", ".join(first[:most]) + (", …" if len(first) > most else "")


def suggest(name: object, known: Iterable[str]) -> str:
    """A sentence that gives the nearest known name, or else the choices."""
    names = {option.casefold(): option for option in known}
    nearest = get_close_matches(str(name).casefold(), names, n=1)
    if nearest:
        return f"Did you mean {names[nearest[0]]!r}?"
    return f"The choices are {some(names.values(), 25)}."


def require_package(package: str, user: str) -> None:
    """For one that not every installation has, by its name in pip. `user` opens the message."""
    from importlib.metadata import distributions  # Slow to import.

    if not any(distributions(name=package)):
        raise StudyError(
            f"{user} needs the package {package}, which is not installed. Try `pip install "
            f"{package}`. If that fails, it has no build for this version of Python: use an "
            "earlier one."
        )
