"""`verifyme extract`: the claim in a post, or why it has none."""

import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from oracle.cli import options
from oracle.cli.output import emit, note, say
from oracle.core.errors import InputError
from oracle.core.post import Post

if TYPE_CHECKING:
    from oracle.claimfiles.tables import TableRow
    from oracle.core.ports import Extractor

_TEXT_KEYS = ("text", "content", "claim")
_DATE_KEYS = ("created_at", "date", "claim_date")


def extract(
    text: Annotated[str | None, typer.Argument(metavar="[TEXT]", help="The text of one post.")] = None,
    file: Annotated[
        Path | None,
        typer.Option(
            "--file",
            metavar="FILE",
            help="Read posts from this JSON Lines file. Each needs text, or title and content.",
        ),
    ] = None,
    date: Annotated[
        str | None,
        typer.Option(
            "--date",
            metavar="YYYY-MM-DD",
            help="Give this date to posts that have none. TEXT counts as posted today by default.",
        ),
    ] = None,
    encoding: options.Encoding = None,
    offline: options.Offline = False,
    as_json: options.Json = False,
    config: options.Config = None,
) -> None:
    """Find the claim in a post, or say why it has none."""
    from oracle.claimfiles.tables import stream_table
    from oracle.config.settings import load_config
    from oracle.wiring.judges import build_extractor

    if (text is None) == (file is None):
        raise InputError("Give either the text of a post or --file FILE.")
    if encoding and not file:
        raise InputError("--encoding names the encoding of a file. Add --file FILE, or leave it out.")
    if text is not None and not text.strip():
        raise InputError("The post is empty. Give its text, in quotes.")
    posted = _moment(date, "--date")
    rows = list(stream_table(file, encoding)[0]) if file else []
    if file and not rows:
        raise InputError(f'{file} holds no posts. Write each line as {{"text": "…"}}.')
    extractor = build_extractor(*load_config(config), offline=offline)
    if extractor.host:
        note(f"The text goes to {extractor.host}. Add --offline to keep it on this machine.")
    if text is not None:
        post = Post("text", content=text, created_at=posted or datetime.datetime.now().astimezone())
        _show(_result(extractor, post), as_json)

    failed = 0
    for row in rows:
        try:
            result = _result(extractor, _post(row, posted))
        except InputError as error:
            failed += 1
            problem = f"Line {row.line}: {error}"
            result = {"claim": None, "reason": problem, "kind": None, "error": problem}
        _show(result | ({"id": row.cells["id"]} if "id" in row.cells else {}), as_json)
    if failed:
        raise InputError(f"{failed} of {len(rows)} posts in {file} could not be read. Mend the lines named.")


def _result(extractor: "Extractor", post: Post) -> dict[str, object]:
    found = extractor.extract(post)
    return {
        "claim": found.claim.text if found.claim else None,
        "reason": found.reason,
        "kind": found.kind.value,
    }


def _show(result: dict[str, object], as_json: bool) -> None:
    if as_json:
        emit(result)
        if "error" in result:
            note(str(result["error"]), "yellow")
    elif result["claim"]:
        say(("Claim: ", "bold green"), str(result["claim"]))
    else:
        say(("No claim: ", "bold yellow"), str(result["reason"]))


def _post(row: "TableRow", default_date: datetime.datetime | None) -> Post:
    from oracle.claimfiles.tables import column_key

    cells = {column_key(name): value for name, value in row.cells.items()}
    title = cells.get("title")
    text = next((cells[key] for key in _TEXT_KEYS if isinstance(cells.get(key), str)), None)
    if row.error or not (isinstance(title, str) or text is not None):
        raise InputError('This is not a JSON object with a text. Write it as {"text": "…"}.')
    key = next((key for key in _DATE_KEYS if cells.get(key)), "date")
    posted = _moment(cells.get(key), key) or default_date
    return Post(str(row.line), title if isinstance(title, str) else "", text or "", created_at=posted)


def _moment(value: object, name: str) -> datetime.datetime | None:
    from oracle.claimfiles.rows import parse_date

    try:
        day = parse_date(value)
    except InputError as error:
        raise InputError(str(error).replace("claim_date", name, 1)) from None
    return datetime.datetime.combine(day, datetime.time(), datetime.UTC) if day else None
