"""A rater's form: one page that works offline and does not hold the answers."""

from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
from markupsafe import Markup

from topicgrid.reports.blocks import heading, join, paragraph, tag
from topicgrid.reports.forms import button, write_form_page
from topicgrid.reports.pages import write_page
from topicgrid.validation.intrusion.keys import Key
from topicgrid.validation.records import record_name

LONGEST_TEXT = 4000  # Characters: enough for a chunk of the default length.
# In this order, and one at a time: later parts show more words, and so give earlier answers away.
PARTS = {
    "word": (
        "Which word does not belong?",
        "Five of the six words go together. Choose the one that fits least. Among apple, pear, "
        "hammer, plum, cherry and grape, you would choose hammer.",
    ),
    "word_set": (
        "Which set of words does not belong?",
        "Three of the four sets are about the same subject. Choose the one about another.",
    ),
    "topic": (
        "Which subject does not belong to the text?",
        "Read the text. Each row of words stands for a subject. Choose the row that has least to "
        "do with the text.",
    ),
}
_INSTRUCTIONS = [
    "Work alone. You see one part at a time, and cannot go back to one that you have finished.",
    "Choose one answer to each question. If none stands out, make your best guess.",
]
_ENDING = "You have finished every part. Press “Save answers”, and send the file back."


def write_form(key: Key, rater: str, path: str | Path) -> None:
    """Every rater gets the key's items, with questions and options in an order of their own."""
    if not key["items"]:
        reason = paragraph("This model's topics have too few words of their own for any test.")
        write_page(path, join([heading("No questions", 1), reason]))
        return
    name = record_name(key)
    rng = np.random.default_rng(list(sha256(f"{name} {rater}".encode()).digest()))
    blocks, asked = [], 0
    for test, (question, advice) in PARTS.items():
        positions = [i for i, item in enumerate(key["items"]) if item["test"] == test]
        questions = [
            _question(key["items"][position], position + 1, number, rng)
            for number, position in enumerate(rng.permutation(positions), asked + 1)
        ]
        asked += len(questions)
        if questions:
            blocks.append(
                tag("section", heading(question), paragraph(advice), *questions, hidden="")
            )
    opening = [
        heading(f"Find the odd one out: questions for {rater}", 1),
        paragraph(
            "A computer has grouped words by subject. Your answers to these "
            f"{asked} questions show whether its groups make sense to a person."
        ),
    ]
    write_form_page(
        path,
        opening,
        _INSTRUCTIONS,
        [*blocks, tag("p", _ENDING, id="end", hidden="")],
        [button("Finish this part", "close")],
        "intrusion.js",
        {"study": key["study"], "key": name, "rater": rater},
    )


def _question(item: dict[str, Any], number: int, asked: int, rng: np.random.Generator) -> Markup:
    """An option's value is its place in the key, which is itself random."""
    labels = [
        tag(
            "label",
            Markup('<input type="radio" name="{}" value="{}">').format(number, i + 1),
            tag("bdi", ", ".join(item["options"][i]["words"])),
        )
        for i in rng.permutation(len(item["options"]))
    ]
    text = tag("blockquote", item["text"], dir="auto") if "text" in item else ""
    return tag("fieldset", tag("legend", f"Question {asked}"), text, *labels)
