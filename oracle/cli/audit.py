"""`verifyme audit`: a record against the chain."""

import os
import re
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from oracle.cli import options
from oracle.cli.output import emit, note, say
from oracle.core.errors import InputError, OutageError

if TYPE_CHECKING:
    from oracle.committee.findings import Audit, Finding

_MARKS = {"passed": ("ok", "green"), "failed": ("FAILED", "bold red"), "note": ("note", "yellow")}


def audit(
    claim: Annotated[
        str,
        typer.Argument(
            metavar="CLAIM|HASH|PAGE|FILE",
            help="The claim, its query or transaction hash, or the address of its page on any site. "
            "For a question, its bond's transaction hash, or its record's hash or file.",
        ),
    ],
    record: Annotated[
        str | None,
        typer.Option(
            "--record", metavar="FILE|URL", help="Default: this machine's, or those that operators publish."
        ),
    ] = None,
    round: Annotated[
        int | None,
        typer.Option("--round", min=1, max=2**32 - 1, help="Default: the record's round, or the latest."),
    ] = None,
    rejudge: Annotated[
        bool, typer.Option("--rejudge", help="Also put the same evidence to your own panel.")
    ] = False,
    rpc_url: Annotated[
        str | None,
        typer.Option("--rpc-url", metavar="URL", help="A node that you trust. Default: chain.rpc_url."),
    ] = None,
    json: options.Json = False,
    config: options.Config = None,
) -> None:
    """Check a record or a site's page against the chain. Needs no key. Exit 1 on a mismatch."""
    from oracle.cli.deploy import _with_rpc_url
    from oracle.committee.sites import page_address
    from oracle.config.settings import load_config
    from oracle.wiring.judges import build_panel
    from oracle.wiring.questions import audit_claim_or_question, subject_of_record
    from oracle.wiring.sites import audit_page

    settings, env = load_config(config)
    settings = settings if rpc_url is None else _with_rpc_url(settings, rpc_url)
    if (page := page_address(claim, round)) and record:
        raise InputError("A page's audit takes the record from its site. Leave out --record.")
    if page is None and rpc_url and re.fullmatch(r"https?://\S+", claim):
        raise InputError("That is not a verdict's page, whose address ends in /verdicts/ and a hash.")
    panel = build_panel(settings, env) if rejudge else None
    if hosts := [f"{judge.name} at {judge.host}" for judge in (panel.judges if panel else ()) if judge.host]:
        note(f"The claim and its evidence go to {', '.join(hosts)}.")
    if record is None and claim.lower().endswith(".json") and os.path.isfile(claim):  # noqa: PTH113
        claim, record = subject_of_record(Path(claim)), claim
    if page:
        result = audit_page(settings, env, page, is_node_named=rpc_url is not None, panel=panel)
    else:
        result = audit_claim_or_question(settings, env, claim, record, round=round, panel=panel)
    if json:
        emit(_as_json(result))
    else:
        _print(result)
    raise typer.Exit(0 if result.ok else 1 if result.failures else OutageError.exit_code)


def _as_json(result: "Audit") -> dict[str, Any]:
    from oracle.cli.verdicts import settlement_json

    settlement = result.settlement
    return {
        "ok": result.ok,
        "complete": result.is_complete,
        "claim": result.claim,
        "query_hash": result.query_hash,
        "answer": settlement and settlement.verdict.answer,
        "settlement": settlement and settlement_json(settlement),
        "findings": [asdict(finding) for finding in result.findings],
        "records": [asdict(record) for record in result.records],
    }


def _print(result: "Audit") -> None:

    is_question = result.records and not result.settlement
    say(("Asked   " if is_question else "Claim   ", "dim"), result.claim or result.query_hash)
    if result.settlement:
        say(
            ("Round   ", "dim"),
            f"{result.settlement.round}, transaction {result.settlement.tx_hash or 'unknown'}",
        )
    for finding in result.findings:
        _print_finding(finding)
    for record in result.records:
        say(("Record  ", "dim"), record.source)
        for finding in record.findings:
            _print_finding(finding)
    if result.ok:
        say(
            ("The audit passed.", "bold green"),
            " It cannot show that the sources or the replies are genuine.",
        )
    elif not result.failures:
        unchecked = result.unchecked or "could not see the votes"
        say(("The audit is incomplete.", "bold yellow"), f" It found no fault, but {unchecked}.")
    else:
        where = next((finding.where for finding in result.failures if finding.where), None)
        say((f"The audit failed{f' at {where}' if where else ''}.", "bold red"))


def _print_finding(finding: "Finding") -> None:
    mark, style = _MARKS[finding.result]
    where = f"{finding.where}: " if finding.where else ""
    say(
        "  ", (f"{mark:<8}", style), (f"{finding.check:<12}", "dim"), where, " ".join(finding.message.split())
    )
