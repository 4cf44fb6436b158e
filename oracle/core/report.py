"""The report: a verdict as the consumer contract takes it."""

from eth_abi.abi import encode

from oracle.core.consensus import Verdict

_TYPES = ("bytes32", "string", "uint8", "uint8", "bool")


def encode_report(query_hash: str, verdict: Verdict) -> bytes:
    values = (verdict.answer.value, verdict.confidence, verdict.model_count, verdict.rejected)
    return encode(_TYPES, (bytes.fromhex(query_hash.removeprefix("0x")), *values))
