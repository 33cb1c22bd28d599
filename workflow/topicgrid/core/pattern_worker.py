"""The second process of `patterns.py`. It needs only the standard library, to start fast."""

import faulthandler
import pickle
import re
import sys


def without(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda match: "\f" * match[0].count("\f"), text)


def occurs(pattern: re.Pattern[str], text: str) -> bool:
    return pattern.search(text) is not None


def serve() -> None:
    """Ends when its input does, or when a batch takes too long: it never outlives a killed job."""
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        name, pattern, texts, seconds = pickle.load(sys.stdin.buffer)
        faulthandler.dump_traceback_later(seconds, exit=True)
        results = [globals()[name](pattern, text) for text in texts]
        faulthandler.cancel_dump_traceback_later()
        pickle.dump(results, sys.stdout.buffer)
        sys.stdout.flush()


if __name__ == "__main__":
    serve()
