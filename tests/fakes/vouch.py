"""A Vouch server that checks each request's NIP-98 event."""

import base64
import hashlib
import json
import re
import time

import coincurve

from tests.fakes.server import LoopbackServer, Response

NEW_SCORE = 100
_OUTCOME_FIELDS = {"counterparty": str, "role": str, "task_type": str, "task_ref": str, "success": bool}


def refusal(status, code):
    return Response({"error": {"code": code, "message": "Refused."}}, status)


class FakeVouch(LoopbackServer):
    """`scores` and `names` are by public key. Set `answer` to a Response to give it to every request."""

    def __init__(self):
        super().__init__()
        self.scores, self.names, self.outcomes = {}, {}, []
        self.answer = None
        self._seen = set()

    def handle(self, request):
        if self.answer:
            return self.answer
        if not (key := self._signer(request)):
            return refusal(401, "INVALID_AUTH")
        route = f"{request.method} {request.path}"
        if route == "POST /v1/sdk/agents/register":
            return self._register(key, request.json["name"])
        if key not in self.scores:
            return refusal(401, "UNKNOWN_AGENT")
        if route == "POST /v1/outcomes":
            return self._outcome(key, request.json)
        match = re.fullmatch("GET /v1/sdk/agents/(me|[0-9a-f]{64})/score", route)
        if match and (score := self.scores.get(key if match[1] == "me" else match[1])) is not None:
            return Response({"data": {"score": score, "dimensions": {"verification": score}}})
        return refusal(404, "NOT_FOUND")

    def _signer(self, request):
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme != "Nostr":
            return None
        event = json.loads(base64.b64decode(token, validate=True))
        tags = dict(event["tags"])
        signed = [0, event["pubkey"], event["created_at"], 27235, event["tags"], ""]
        digest = hashlib.sha256(json.dumps(signed, separators=(",", ":")).encode()).digest()
        key = coincurve.PublicKeyXOnly(bytes.fromhex(event["pubkey"]))
        is_valid = (
            (event["kind"], event["content"], event["id"]) == (27235, "", digest.hex())
            and key.verify(bytes.fromhex(event["sig"]), digest)
            and (tags["u"], tags["method"]) == (self.url + request.path, request.method)
            and tags.get("payload") == (hashlib.sha256(request.body).hexdigest() if request.body else None)
            and -5 <= time.time() - event["created_at"] <= 60
            and event["id"] not in self._seen
        )
        self._seen.add(event["id"])
        return event["pubkey"] if is_valid else None

    def _register(self, key, name):
        if key in self.scores:
            return refusal(409, "DUPLICATE_PUBKEY")
        if name in self.names.values():
            return refusal(409, "DUPLICATE_NAME")
        self.scores[key], self.names[key] = NEW_SCORE, name
        return Response({"data": {"agent_id": f"agent-{len(self.names)}", "score": NEW_SCORE}}, 201)

    def _outcome(self, key, outcome):
        is_typed = all(isinstance(outcome.get(name), kind) for name, kind in _OUTCOME_FIELDS.items())
        if (
            not is_typed
            or outcome["counterparty"] == key
            or outcome["role"] not in ("performer", "purchaser")
        ):
            return refusal(400, "VALIDATION_ERROR")
        if any(
            (seen["task_ref"], seen["role"]) == (outcome["task_ref"], outcome["role"])
            for seen in self.outcomes
        ):
            return refusal(409, "CONFLICT")
        self.outcomes.append(outcome)
        return Response({"data": {"outcomeId": f"outcome-{len(self.outcomes)}", "creditAwarded": 1}}, 201)
