"""A Nostr key, and the HTTP authorization that it signs (NIP-98)."""

import base64
import hashlib
import json
import secrets

import bech32
import coincurve

from oracle.core.errors import ConfigError
from oracle.redaction import protect

_HTTP_AUTH_KIND = 27235


class NostrKey:
    """`secret` is an `nsec1…` string or 64 hex digits; `where` names its place, for the error."""

    def __init__(self, secret: str, where: str = "VOUCH_NSEC") -> None:
        try:
            self._key = coincurve.PrivateKey(_secret_bytes(protect(secret.strip())))
        except ValueError:
            raise ConfigError(f"{where} is not a Nostr key. Give an nsec1… key or 64 hex digits.") from None
        protect(self._key.to_hex())
        self.public_hex = self._key.public_key_xonly.format().hex()

    def authorization(self, method: str, url: str, body: bytes | None, now: float) -> str:
        # The server refuses a repeated id, which two equal requests in one second would share.
        tags = [["u", url], ["method", method], ["nonce", secrets.token_hex(16)]]
        if body is not None:
            tags.append(["payload", hashlib.sha256(body).hexdigest()])
        signed = [0, self.public_hex, int(now), _HTTP_AUTH_KIND, tags, ""]
        digest = hashlib.sha256(
            json.dumps(signed, separators=(",", ":"), ensure_ascii=False).encode()
        ).digest()
        event = {
            "id": digest.hex(),
            "pubkey": self.public_hex,
            "created_at": int(now),
            "kind": _HTTP_AUTH_KIND,
            "tags": tags,
            "content": "",
            "sig": self._key.sign_schnorr(digest).hex(),
        }
        return "Nostr " + base64.b64encode(json.dumps(event).encode()).decode()


def _secret_bytes(secret: str) -> bytes:
    prefix, groups = bech32.bech32_decode(secret)
    if prefix == "nsec" and groups:
        decoded = bytes(bech32.convertbits(groups, 5, 8, False) or ())
    else:
        decoded = bytes.fromhex(secret.removeprefix("0x"))
    if len(decoded) != 32:
        raise ValueError("A key has 32 bytes.")
    return decoded
