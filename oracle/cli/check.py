"""`verifyme check`: the main job, for one claim or a file of them."""

from pathlib import Path
from typing import Annotated

import typer

from oracle.cli import options
from oracle.core.errors import InputError


def check(
    claim: Annotated[
        str | None, typer.Argument(metavar="CLAIM", help="The statement to check, in quotes.")
    ] = None,
    file: Annotated[
        Path | None,
        typer.Option(
            "--file", metavar="FILE", help="Check every claim in this text, CSV, Excel or JSON Lines file."
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            "--out",
            metavar="FILE",
            help="Write the results of --file to this .csv, .tsv, .xlsx or .jsonl file.",
        ),
    ] = None,
    evidence: Annotated[
        list[Path] | None,
        typer.Option(
            "--evidence",
            metavar="PATH",
            help="Judge on this file or folder instead of searching. It may be text, Markdown, HTML, "
            "PDF, Word, Excel or CSV. Repeat it for several.",
        ),
    ] = None,
    claim_date: Annotated[
        str | None,
        typer.Option(
            "--claim-date", metavar="DATE", help="Tell the judges that the claim was made on this day."
        ),
    ] = None,
    again: Annotated[
        bool, typer.Option("--again", help="Search and judge again, even if the claim has a verdict.")
    ] = False,
    no_settle: Annotated[
        bool,
        typer.Option("--no-settle", help="Judge the claim and store its record, but leave the chain alone."),
    ] = False,
    encoding: options.Encoding = None,
    offline: options.Offline = False,
    json: options.Json = False,
    config: options.Config = None,
) -> None:
    """Check a claim and settle its verdict on chain.

    A claim that stands as TRUE or FALSE is answered from the chain, unless you add --again or give
    evidence or a date that it was not judged on. An UNVERIFIABLE claim is judged again each time.

    With --file, a bad row is reported and the others go on. After ten outages in a row, the remaining
    rows are left for the next run. Run the same command to go on: finished rows cost nothing, unless
    the panel, the search providers or the chain have changed. With --again or --no-settle, the run
    after a finished one starts over.
    """
    if (claim is None) == (file is None):
        raise InputError(
            'Give either one claim, as in verifyme check "The Danube is a river.", or --file FILE.'
        )
    if out and not file:
        raise InputError("--out writes the results of a file. Add --file FILE, or use --json for one claim.")
    if encoding and not file:
        raise InputError("--encoding names the encoding of a file. Add --file FILE, or leave it out.")
    if claim_date and file:
        raise InputError("--claim-date is for one claim. In a file, add a claim_date column.")

    from oracle.cli.checking import print_checked, read_evidence, say_who_gets_the_text
    from oracle.wiring.checks import Checker, CheckOptions

    chosen = CheckOptions(config, again=again, settle=not no_settle, offline=offline)
    if file:
        from oracle.cli.batch import check_file

        raise typer.Exit(check_file(file, encoding, out, read_evidence(evidence), chosen, json=json))

    from oracle.claimfiles.rows import parse_date
    from oracle.core.claim import Claim
    from oracle.core.job import Job

    job = Job(Claim(claim or "", parse_date(claim_date)), read_evidence(evidence), again)
    with Checker(chosen) as checker:
        say_who_gets_the_text(checker, searches=job.given is None)
        raise typer.Exit(print_checked(checker, checker.pipeline.check(job), json=json))
