"""A new project: a study's own files, around the installed workflow."""

import re
from os.path import abspath, expanduser
from pathlib import Path

from topicgrid.core.gitignore import ignore_in_git
from topicgrid.errors import StudyError
from topicgrid.paths import TEMPLATE, origin

_COPIED = [".gitignore", "constraints.txt", "config/README.md", "profiles/*/*"]
_SNAKEFILE = """\
from topicgrid.paths import SNAKEFILE


include: SNAKEFILE


workflow.default_target = "all"
"""
_README = """\
# A topicgrid study

`config/config.yaml` describes it, and `config/README.md` lists every key. Run
`snakemake --cores all` here, then open `results/reports/index.html`.

Git ignores `data/` and `results/`, since both hold the texts, but goes on tracking any file that
was committed before. Back `data/` up yourself.
"""
_PRIVATE = ["/results/", "/data/*", ".snakemake/", "/report.html", "/report.zip"]


def start_project(folder: Path, corpus: str | None = None, text: str | None = None) -> list[str]:
    """Write what is missing, and give the names of the files that were there already.

    Lines that keep the texts out of git are added to a `.gitignore` that lacks them.
    """
    if (folder / "config/config.yaml").exists() and corpus:
        raise StudyError(
            f"{folder} has a config/config.yaml already. Edit it, or name a new folder."
        )
    found = [path for pattern in _COPIED for path in TEMPLATE.glob(pattern)]
    if not corpus:
        found += [*TEMPLATE.glob("config/config.yaml"), *TEMPLATE.glob("data/inaugural.csv")]
    files = {path.relative_to(TEMPLATE).as_posix(): path.read_bytes() for path in found}
    environment = (TEMPLATE / "environment.yml").read_text(encoding="utf-8")
    texts = {
        "Snakefile": _SNAKEFILE,
        "README.md": _README,
        "environment.yml": environment.replace("--editable .", _requirement()),
    }
    if corpus:
        from topicgrid.project.draft import draft_configuration  # Slow to import.

        texts["config/config.yaml"] = draft_configuration(corpus, folder, text)
    (folder / "data").mkdir(parents=True, exist_ok=True)
    kept = []
    for name, content in (files | {name: x.encode() for name, x in texts.items()}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(folder / name, "xb") as file:
                file.write(content)
        except FileExistsError:
            kept.append(name)
    ignore_in_git(folder, _PRIVATE + _corpus_pattern(folder, corpus))
    return kept


def _corpus_pattern(folder: Path, corpus: str | None) -> list[str]:
    """For texts that lie in the project, but not in data/."""
    path, home = Path(abspath(expanduser(corpus or folder))), Path(abspath(folder))
    if home not in path.parents or path.is_relative_to(home / "data"):
        return []
    name = path.relative_to(home).as_posix()
    if path.exists():
        return ["/" + re.sub(r"[][*?\\]| $", r"\\\g<0>", name)]
    return [f"/{name}", *(f"!/{own}" for own in ("constraints.txt", "README.md", "config/*.txt"))]


def _requirement() -> str:
    """Where this copy came from. Never the bare name, which an index may give to anyone."""
    source = origin()
    if vcs := source.get("vcs_info"):
        return f"topicgrid @ {vcs['vcs']}+{source['url']}@{vcs['commit_id']}"
    return f"topicgrid @ {source['url']}"
