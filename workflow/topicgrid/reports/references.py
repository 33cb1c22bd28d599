"""The works that the methods cite, by the words that cite them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

REFERENCES = {
    "Bell and McCaffrey 2002": "Bell, R. M. and McCaffrey, D. F. (2002). Bias reduction in "
    "standard errors for linear regression with multi-stage samples. Survey Methodology 28(2), "
    "169–181.",
    "Bischof and Airoldi 2012": "Bischof, J. M. and Airoldi, E. M. (2012). Summarizing topical "
    "content with word frequency and exclusivity. ICML, 201–208.",
    "Bouma 2009": "Bouma, G. (2009). Normalized (pointwise) mutual information in collocation "
    "extraction. Proceedings of the Biennial GSCL Conference, 31–40.",
    "Denny and Spirling 2018": "Denny, M. J. and Spirling, A. (2018). Text preprocessing for "
    "unsupervised learning. Political Analysis 26(2), 168–189.",
    "Egami et al. 2023": "Egami, N., Hinck, M., Stewart, B. M. and Wei, H. (2023). Using imperfect "
    "surrogates for downstream inference: Design-based supervised learning for social science "
    "applications of large language models. NeurIPS.",
    "Krippendorff 2004": "Krippendorff, K. (2004). Content Analysis: An Introduction to Its "
    "Methodology, 2nd edition. Sage.",
    "Särndal et al. 1992": "Särndal, C.-E., Swensson, B. and Wretman, J. (1992). Model Assisted "
    "Survey Sampling. Springer.",
    "Hopkins and King 2010": "Hopkins, D. J. and King, G. (2010). A method of automated "
    "nonparametric content analysis for social science. American Journal of Political Science "
    "54(1), 229–247.",
    "Mimno et al. 2011": "Mimno, D., Wallach, H. M., Talley, E., Leenders, M. and McCallum, A. "
    "(2011). Optimizing semantic coherence in topic models. EMNLP, 262–272.",
    "Reimers and Gurevych 2019": "Reimers, N. and Gurevych, I. (2019). Sentence-BERT: Sentence "
    "embeddings using Siamese BERT-networks. EMNLP-IJCNLP, 3982–3992.",
}
_WORK = re.compile(r"(?P<author>.+?) \((?P<year>\d{4})\)\. (?P<title>.+?[.?]) (?P<place>[^.]+)\.")
_PLACE = re.compile(
    r"(?P<name>.+?)(?: (?P<volume>\d+)(?:\((?P<number>\d+)\))?)?(?:, (?P<pages>\d+–\d+))?"
)
_PUBLISHERS = "Sage", "Springer"


def cited(text: str, further: Mapping[str, str] | None = None) -> list[str]:
    """The references that a text names."""
    known = {**REFERENCES, **(further or {})}
    return [known[key] for key in sorted(known) if key in text]


def as_bibtex(references: Iterable[str]) -> str:
    """One that is not written as `Name, A. and Name, B. (year). Title. Place.` becomes a note."""
    entries = []
    for number, reference in enumerate(references, 1):
        kind, key, fields = _parsed(reference) or ("misc", f"note{number}", {"note": reference})
        escaped = {name: re.sub(r"([&%$#_{}])", r"\\\1", text) for name, text in fields.items()}
        lines = (
            f"  {name} = {{{f'{{{text}}}' if name == 'title' else text}}},\n"
            for name, text in escaped.items()
        )
        entries.append(f"@{kind}{{{key},\n{''.join(lines)}}}\n")
    return "\n".join(entries)


def _parsed(reference: str) -> tuple[str, str, dict[str, str]] | None:
    if not ((work := _WORK.fullmatch(reference)) and (place := _PLACE.fullmatch(work["place"]))):
        return None
    kind, venue = ("article", "journal") if place["volume"] else ("inproceedings", "booktitle")
    kind, venue = ("book", "publisher") if place["name"] in _PUBLISHERS else (kind, venue)
    fields = {
        "author": re.sub(r"\., (?=\w)", ". and ", work["author"]),
        "title": work["title"].removesuffix("."),
        venue: place["name"],
        "year": work["year"],
        "volume": place["volume"],
        "number": place["number"],
        "pages": (place["pages"] or "").replace("–", "--"),
    }
    surname = unicodedata.normalize("NFKD", work["author"].split(",")[0]).lower()
    key = re.sub("[^a-z]", "", surname) + work["year"]
    return kind, key, {name: text for name, text in fields.items() if text}
