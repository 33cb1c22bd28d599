"""What a coder gets: a form and a spreadsheet. Neither is made from a model's results."""

from pathlib import Path

import pandas as pd
from markupsafe import Markup

from topicgrid.codebooks.categories import NONE, Category, Codebook
from topicgrid.exports.spreadsheets import write_workbook
from topicgrid.reports.blocks import heading, join, paragraph, side_by_side, tag
from topicgrid.reports.forms import button, write_form_page
from topicgrid.reports.names import counted
from topicgrid.reports.pages import write_page

_INSTRUCTIONS = [
    "Work alone. Choose the one category that fits each text best, then press Enter or “Next”.",
    f"Take the texts in order, and skip none. If no category fits, choose “{NONE}”.",
]
_ENDING = "You have coded every text. Press “Save answers”, and send the file back."
_NONE = {NONE: Category(description="The text belongs in no category above.")}


def write_coding_form(
    texts: pd.DataFrame, codebook: Codebook, coder: str, study: str, path: str | Path
) -> None:
    """`texts` has `key` and `text`, and in `category` what the coder has sent, if anything."""
    if texts.empty or not codebook:
        reason = "No text was dealt to you." if codebook else "The study has no categories yet."
        write_page(path, join([heading("Nothing to code", 1), paragraph(reason)]))
        return
    quoted = [
        tag("blockquote", row.text, dir="auto", hidden="", data_key=row.key, data_sent=row.category)
        for row in texts.fillna({"category": ""}).itertuples()
    ]
    options = [_option(name, own) for name, own in (codebook | _NONE).items()]
    write_form_page(
        path,
        [heading(f"{counted(len(texts), 'text')} for {coder} to code", 1)],
        _INSTRUCTIONS,
        [
            side_by_side(
                tag(
                    "div",
                    *quoted,
                    style="position: sticky; top: 1rem; max-height: 80vh; overflow: auto",
                ),
                tag("fieldset", tag("legend", "Its category"), *options),
            ),
            tag("p", _ENDING, id="end", hidden=""),
        ],
        [button("Back", "back"), button("Next", "forward")],
        "coding.js",
        {"study": study, "coder": coder},
    )


def _option(name: str, category: Category) -> Markup:
    keywords = f"Keywords: {', '.join(category.keywords)}" * bool(category.keywords)
    return tag(
        "label",
        Markup('<input type="radio" name="category" value="{}">').format(name),
        tag("b", tag("bdi", name)),
        " ",
        tag("bdi", category.description, class_="note", title=keywords)
        if category.description
        else tag("bdi", keywords, class_="note"),
    )


def write_coding_sheet(texts: pd.DataFrame, codebook: Codebook, path: str | Path) -> None:
    """The same, with a list to choose from in each cell of `category`."""
    entries = [(n, c.description, ", ".join(c.keywords)) for n, c in (codebook | _NONE).items()]
    sheets = {
        "texts": texts[["document_id", "category", "text", "key"]],
        "codebook": pd.DataFrame(entries, columns=["category", "description", "keywords"]),
    }
    choices = {"texts": {"category": f"=codebook!$A$2:$A${len(entries) + 1}"}}
    write_workbook(sheets, path, wide=("text", "description", "keywords"), choices=choices)
