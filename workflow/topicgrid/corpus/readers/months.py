"""The names of the months in the languages of the large news archives."""

import re

_NAMES = """
jan january januar jänner janvier enero januari gennaio janeiro
feb february februar février febrero februari febbraio fevereiro
mar march märz mars marzo maart março
apr april avril abril aprile
may mai mayo mei maggio maio
jun june juni juin junio giugno junho
jul july juli juillet julio luglio julho
aug august août agosto augustus
sep sept september septembre septiembre settembre setembro
oct october oktober octobre octubre ottobre outubro
nov november novembre noviembre novembro
dec december dezember décembre diciembre dicembre dezembro
"""
_SHORT = {name: line[:3] for line in _NAMES.splitlines() for name in line.split()}
MONTH = rf"(?:{'|'.join(sorted(_SHORT, key=len, reverse=True))})\.?"


def english_date(date: str) -> str:
    """Its numbers, and its month in English. A weekday goes."""
    words = re.findall(r"\w+", date.lower())
    return " ".join(_SHORT.get(word, word) for word in words if word in _SHORT or word.isdigit())
