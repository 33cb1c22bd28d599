"""Subtitles and transcripts."""

import html
import re
from pathlib import Path

import webvtt

from topicgrid.corpus.readers.limits import opening

_SPEAKER = re.compile(r"^([^:.?!]{1,40}):\s")
_UNSPOKEN = re.compile(r"\[[^][]*\]|\{\\[^}]*\}|♪|^\s*(?:-|>>)\s*(?:[A-Z][A-Z .\d]+: )?")
_PAUSE = 4000  # milliseconds


def spoken_text(content: str, path: Path) -> str:
    """The words without times and names. A new speaker or a pause opens a paragraph."""
    with opening(path, "subtitles"):
        kind = path.suffix.lower()[1:]
        cues = webvtt.from_buffer(content.strip().splitlines(), format=kind).captions
    # Otherwise a colon is only a colon.
    has_names = 2 * sum(bool(_SPEAKER.match(cue.text)) for cue in cues) > len(cues)
    pieces, speaker, end = [], None, 0
    before: list[str] = []
    for cue in cues:
        text, name = html.unescape(cue.text), cue.voice or speaker
        if has_names and (named := _SPEAKER.match(text)):
            text, name = text[named.end() :], named[1]
        lines = [line for typed in text.splitlines() if (line := _UNSPOKEN.sub("", typed).strip())]
        # Automatic captions roll: each cue shows the last line of the one before again.
        is_rolled = (
            lines[:1] == before[-1:] and name == speaker and cue.start_in_milliseconds <= end
        )
        if fresh := lines[is_rolled:]:
            is_new = name != speaker or cue.start_in_milliseconds - end > _PAUSE
            pieces += ["\n\n" if is_new else " ", " ".join(fresh)]
        speaker, end, before = name, cue.end_in_milliseconds, lines or before
    return "".join(pieces).strip()
