"""Exports of news articles from Nexis, in its present layout and in that of LexisNexis."""

import re

from topicgrid.corpus.readers.months import MONTH, english_date

_END = re.compile(r"(?m)^\s*?End of Document\s*?$")
_NUMBERED = re.compile(r"(?m)^\s*?\d+ of \d+ DOCUMENTS?\s*?$")
_BODY = re.compile(r"(?m)^[ \t]*(?:Body|LENGTH: \d+ words)[ \t]*$")
_AFTER_BODY = re.compile(
    r"(?m)^[ \t]*(?:Load-Date:|LOAD-DATE:|Classification[ \t]*$|Graphic[ \t]*$)"
)
_DATE = re.compile(
    rf"(?i)(?:\w+,? )?(?:{MONTH} \d\d?,? \d{{4}}|\d\d?\.? (?:de )?{MONTH},? (?:de )?\d{{4}}"
    rf"|{MONTH},? \d{{4}})\b"
)
_FIELD = re.compile(r"(?i)(section|byline|dateline|highlight):\s*(.*)")


def find_articles(text: str) -> list[dict[str, str]]:
    """Each has a `text` that opens with its `headline`, a `source` and a `date`."""
    if "End of Document" in text and _BODY.search(text):
        parts, is_present = _END.split(text), True
    elif " DOCUMENT" in text and _BODY.search(text):
        parts, is_present = _NUMBERED.split(text)[1:], False
    else:
        return []
    found = [_article(part, is_present) for part in parts if part.strip()]
    return found if any(article["date"] and article["source"] for article in found) else []


def _article(part: str, is_present: bool) -> dict[str, str]:
    head, body = [*_BODY.split(part, maxsplit=1), ""][:2]
    lines = [" ".join(line.split()) for line in head.splitlines() if line.strip()]
    # The first article comes after a cover page, which has dates too.
    ends = [n for n, line in enumerate(lines) if line.startswith(("Copyright", "Length:"))]
    last = max(
        ends[-2:][:1] if len(ends) > 1 and ends[-1] - ends[-2] < 5 else ends[-1:],
        default=len(lines),
    )
    dated = [n for n, line in enumerate(lines[:last]) if _DATE.match(line) and n >= 1 + is_present]
    article = dict.fromkeys(["text", "headline", "source", "date"], "")
    # A date such as "Spring 2006" stays blank, but has its usual place.
    at = dated[-is_present] if dated else 1 + is_present
    if at >= len(lines) or not (body or dated):
        return article | {"text": (body or head).strip()}
    date = english_date(_DATE.findall(lines[at])[0]) if dated else ""
    article |= {"source": lines[at - 1], "date": date}
    fields = [found for line in lines[at:] if (found := _FIELD.fullmatch(line))]
    if is_present:
        article["headline"] = lines[at - 2]
    else:
        plain = [line for line in lines[at + 1 :] if not re.match(r"[A-Z-]+:|.*Edition", line)]
        article["headline"] = " ".join(plain)
    body = re.sub(r"\A\s*DATELINE:.*", "", _AFTER_BODY.split(body)[0]).strip()
    article["text"] = f"{article['headline']}\n\n{body}".strip()
    return article | {found[1].lower(): found[2] for found in fields}
