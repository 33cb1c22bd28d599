"""What all forms share: a page that works offline, remembers its answers and saves them."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from markupsafe import Markup

from topicgrid.reports.blocks import bullets, join, tag
from topicgrid.reports.pages import NEEDS_SCRIPT, write_page
from topicgrid.validation.records import FORMAT_VERSION

_ON_SAVING = [
    "This browser remembers your answers, so you can close the page and go on later.",
    "At the end, press “Save answers”, and send the downloaded file to whoever gave you this "
    "form. The page itself sends nothing.",
]
_STYLE = Markup(
    "<style>footer { position: sticky; bottom: 0; display: flex; flex-wrap: wrap; gap: .4rem 1rem;"
    " align-items: center; padding: .6rem 0; border-top: 1px solid #c6ccd4; background: #fff; }"
    " html { scroll-padding-bottom: 6rem; } label:has(:checked) { background: #dcedf8; }"
    " label input { margin-right: .6rem; }</style>"
)


def button(text: str, name: str) -> Markup:
    """One that a form's script finds by this name."""
    return tag("button", text, type="button", id=name)


def write_form_page(
    path: str | Path,
    opening: Sequence[Markup],
    instructions: Sequence[str],
    questions: Sequence[Markup],
    buttons: Sequence[Markup],
    script: str,
    data: Mapping[str, object],
) -> None:
    """`script` runs after `form.js`, and finds `data` in the form's attributes."""
    footer = tag(
        "footer",
        tag("span", id="part"),
        tag("progress", value=0, aria_label="Questions answered"),
        tag("span", id="count"),
        button("Next unanswered", "next"),
        *buttons,
        button("Save answers", "save"),
        tag("span", id="message", role="status"),
    )
    form = tag(
        "form",
        join([*questions, footer]),
        autocomplete="off",
        hidden="",  # Until the script has put the stored answers back.
        data_version=FORMAT_VERSION,
        **{f"data_{name}": value for name, value in data.items()},
    )
    advice = bullets([*instructions, *_ON_SAVING]), NEEDS_SCRIPT
    write_page(
        path, join([_STYLE, *opening, *advice, form]), scripts=("storage.js", "form.js", script)
    )
