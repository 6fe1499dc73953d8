"""visor-mcp: captures and running games for an assistant, over the Model Context Protocol on stdio."""

import argparse
import importlib.util
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(prog="visor-mcp", description=__doc__)
    parser.add_argument(
        "--captures", type=Path, action="append", metavar="DIR", help="a folder that list_captures looks in"
    )
    parser.add_argument("--allow-eval", action="store_true", help="let the assistant run any Python code, as you")
    flags = parser.parse_args()
    for folder in flags.captures or []:
        if not folder.is_dir():
            parser.error(f"--captures: {folder} is not a folder")
    if not importlib.util.find_spec("mcp"):
        parser.exit(1, "visor-mcp needs the package mcp: pip install 'mcp<2'\n")

    from .server import make_server

    make_server(flags.captures, flags.allow_eval).run()
