"""`topicgrid init FOLDER [--corpus PATH]`."""

import argparse
import sys
from pathlib import Path

from topicgrid import __version__
from topicgrid.errors import StudyError
from topicgrid.project.scaffold import start_project


def main() -> None:
    """The command's entry point."""
    parser = argparse.ArgumentParser(
        prog="topicgrid", description="Topic modelling with Snakemake."
    )
    parser.add_argument("--version", action="version", version=__version__)
    init = parser.add_subparsers(required=True, metavar="COMMAND").add_parser(
        "init", help="write a new project", description="Write a project. No file is overwritten."
    )
    init.add_argument("folder", type=Path)
    init.add_argument(
        "--corpus", metavar="PATH", help="your file, folder or glob; default: an example"
    )
    init.add_argument(
        "--text", metavar="COLUMN", help="the column of texts; default: by name and length"
    )
    arguments = parser.parse_args()
    try:
        kept = start_project(arguments.folder, arguments.corpus, arguments.text)
    except (StudyError, OSError) as error:
        sys.exit(f"topicgrid init: {error}")
    for name in kept:
        addition = ", and saw to it that it ignores the texts and results" * (name == ".gitignore")
        print(f"Kept your {name}{addition}.")
    print(f"Check {arguments.folder / 'config/config.yaml'}, then run there: snakemake --cores all")
