"""Options that many commands share."""

from pathlib import Path
from typing import Annotated

import typer

Config = Annotated[
    Path | None,
    typer.Option(
        "--config",
        metavar="FILE",
        help="Read this config file. Default: $VERIFYME_CONFIG, or else ./verifyme.toml.",
    ),
]
Encoding = Annotated[
    str | None,
    typer.Option(
        "--encoding",
        metavar="NAME",
        help="Read the file in this encoding, such as cp1250. Without it, a file that is not "
        "Unicode is read as Windows-1252.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print only JSON, with one object on each line.")]
Offline = Annotated[
    bool,
    typer.Option(
        "--offline", help="Keep the text on this machine, by using only local judges and your own files."
    ),
]
