"""Options that many commands share."""

from pathlib import Path
from typing import Annotated

import typer

Config = Annotated[
    Path | None,
    typer.Option(
        "--config", metavar="FILE", help="The config file. Default: $VERIFYME_CONFIG or ./verifyme.toml."
    ),
]
Encoding = Annotated[
    str | None,
    typer.Option(
        "--encoding", metavar="NAME", help="The file's encoding, such as cp1250, if it is not Unicode."
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Write only JSON to standard output, an object a line.")]
Offline = Annotated[
    bool, typer.Option("--offline", help="Send the text nowhere: local judges and files only.")
]
