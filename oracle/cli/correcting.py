"""What `verifyme correct` and `verifyme committee relay` do and print."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from oracle.approval.pinning import pin_correction
from oracle.chain.client import ChainClient
from oracle.cli.asking import iso_time, time_text
from oracle.cli.checking import warn_of_failures
from oracle.cli.opening import opened_ledger
from oracle.cli.output import emit, note, print_field, say, show
from oracle.cli.verdicts import outcome_json, print_outcome
from oracle.committee.corrections import relay, sign_correction
from oracle.config.settings import load_config
from oracle.core.claim import parse_claim_or_hash
from oracle.core.correction import Pin, checked_note
from oracle.core.errors import InputError, OutageError
from oracle.core.job import Job, Judgement, Outcome, OutcomeKind
from oracle.core.reply import Answer
from oracle.ledger.pins import Pins
from oracle.ledger.verdicts import Verdicts
from oracle.pipeline.rounds import Rounds
from oracle.wiring.chain import open_chain
from oracle.wiring.checks import Checker, CheckOptions
from oracle.wiring.corrections import claim_to_correct, read_sources
from oracle.wiring.ledger import open_ledger


def correct(
    named: str,
    text: str,
    sources: Sequence[str],
    ruling: Answer | None,
    out: Path | None,
    config: Path | None,
    *,
    json: bool,
) -> int:
    """Gives the exit code."""
    text, evidence = checked_note(text), read_sources(sources)
    with Checker(CheckOptions(config, again=True, settle=True, offline=False)) as checker:
        chain, pipeline = checker.chain, checker.pipeline
        assert chain, "It was asked to settle."
        claim = claim_to_correct(checker.ledger, chain, named)
        pin = pin_correction(checker.ledger, pipeline.researcher, claim, text, evidence, ruling)
        passages = f", and so are the passages of {', '.join(pin.sources)} on the claim" * bool(pin.passages)
        note(f"The note is published{passages}.", "yellow")
        result = pipeline.judge_for_signing(Job(claim)) if checker.publishes else pipeline.check(Job(claim))
        if isinstance(result, Judgement):
            _sign(chain, result, Verdicts(checker.ledger).path_of(result.record), out, json=json)
            return 0
        _print(result, chain, json=json)
    if result.kind is not OutcomeKind.SETTLED:
        note("The correction is in force, but no round is settled yet. Run the same command again.")
        return OutageError.exit_code
    note("A worker's next run corrects its replies, where the answer has changed.")
    return 0


def relay_correction(files: Sequence[Path], config: Path | None, *, json: bool) -> None:
    settings, env = load_config(config)
    with closing(open_ledger(settings, env)) as ledger, closing(open_chain(settings, env, ledger)) as chain:
        claim, settlement = relay(chain, files)
        _print(Rounds(chain, Verdicts(ledger)).note_settled(claim, settlement, reused=True), chain, json=json)


def lift_correction(named: str, config: Path | None, *, json: bool) -> None:
    _, query_hash = parse_claim_or_hash(named)
    with opened_ledger(config) as ledger:
        if (pin := Pins(ledger).find(query_hash)) is None:
            raise InputError("That claim has no correction in force. `verifyme correct --list` shows them.")
        Pins(ledger).remove(query_hash)
    words = "The correction is lifted. The verdict on chain stands until the claim is checked again."
    show(json, _pin_json(pin) | {"lifted": True}, words)


def list_corrections(config: Path | None, *, json: bool) -> None:
    with opened_ledger(config) as ledger:
        pins = Pins(ledger).every()
    for pin in pins:
        if json:
            emit(_pin_json(pin))
            continue
        print_field("Claim", pin.claim.text)
        print_field("Ruling", pin.ruling or "")
        print_field("Note", pin.note)
        print_field("Evidence", *pin.sources)
        print_field("Since", f"{pin.made_at:%Y-%m-%d %H:%M} UTC")
        say()
    if not (pins or json):
        say("No correction is in force.")


def _sign(chain: ChainClient, ours: Judgement, record_path: Path, out: Path | None, *, json: bool) -> None:
    path = out or Path(f"correction-{ours.record.query_hash[2:10]}-{chain.address[2:10].lower()}.json")
    signed, outcome = sign_correction(chain, ours.vote, path), Outcome.judged(ours.record, record_path)
    if json:
        signature = {"signature_path": str(path), "signature_deadline": iso_time(signed.deadline)}
        emit(outcome_json(outcome.awaiting()) | signature)
    else:
        print_outcome(outcome.awaiting(), chain)
        print_field("Signed", f"{path}, good until {time_text(signed.deadline)}")
    quorum = chain.committee.membership().quorum
    note(f"With the files of {quorum} operators, anyone can settle it: verifyme committee relay FILE...")


def _print(outcome: Outcome, chain: ChainClient, *, json: bool) -> None:
    if json:
        emit(outcome_json(outcome))
        warn_of_failures(outcome, set())
    else:
        print_outcome(outcome, chain)


def _pin_json(pin: Pin) -> dict[str, object]:
    return {
        "claim": pin.claim.text,
        "query_hash": pin.claim.query_hash,
        "ruling": pin.ruling,
        "note": pin.note,
        "sources": pin.sources,
        "made_at": pin.made_at.isoformat(),
    }
