"""HTML and Markdown, as paragraphs of plain text."""

import re
from typing import Any

from selectolax.lexbor import LexborHTMLParser

_UNSEEN = "head, script, style, noscript, template, nav, svg, iframe, select, button, [hidden]"
_BLOCKS = frozenset(
    "address article aside blockquote caption dd details div dl dt figcaption figure footer form "
    "h1 h2 h3 h4 h5 h6 header hr li main ol p pre section summary table tr ul".split()
)
_SEPARATORS = dict.fromkeys(_BLOCKS, "\n\n") | {"td": " ", "th": " "}
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n[\w-]+:.*?\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)


def html_text(html: str) -> str:
    """What a reader of the page sees, without its menus."""
    pieces = []
    page = LexborHTMLParser(html)
    unseen = {node.mem_id for node in page.css(_UNSEEN)}
    pending: list[Any] = [page.root] if page.root else []
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            pieces.append(node)
        elif node.tag == "-text":
            pieces.append(re.sub(r"[ \t\n\r\f]+", " ", node.text_content or ""))
        elif node.tag == "br":
            pieces.append("\n")
        elif node.mem_id not in unseen:
            edge = _SEPARATORS.get(node.tag or "", "")
            inside = [node.text()] if node.tag == "pre" else [*node.iter(include_text=True)][::-1]
            pending += [edge, *inside, edge]
    lines = (re.sub(" +", " ", line).strip() for line in "".join(pieces).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def markdown_text(markdown: str) -> str:
    """The text without its marks, link targets and front matter."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return html_text(parser.render(_FRONT_MATTER.sub("", markdown)))
