"""The report: a verdict as the consumer contract takes it."""

from eth_abi.abi import encode

from oracle.core.consensus import Verdict

_TYPES = ("bytes32", "string", "uint8", "uint8", "bool")


def encode_report(query_hash: str, verdict: Verdict, round: int | None = None) -> bytes:
    """With no `round`, the consumer takes a repeat of an earlier verdict for a replay."""
    figures = (verdict.confidence, verdict.model_count, verdict.rejected)
    values = (bytes.fromhex(query_hash.removeprefix("0x")), verdict.answer.value, *figures)
    return encode(_TYPES, values) if round is None else encode((*_TYPES, "uint32"), (*values, round))
