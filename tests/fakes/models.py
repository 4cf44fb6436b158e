"""Loopback fakes of OpenAI, Gemini and Anthropic, which reject what the real services reject.

    with FakePanel(vote("TRUE"), vote("FALSE", 70), HANG) as panel:   # OpenAI, Gemini, Anthropic
        Path("verifyme.toml").write_text(panel.toml)
        panel.set_keys(monkeypatch)                                   # or pass env=panel.env

A script is one of these, and may be changed at any time through a fake's `script`:
- a dict, sent as the model's JSON, or a str, sent as the model's text (see RUBBISH);
- `Status(503)`, HANG, TRICKLE, DROP, REFUSE, CUT_OFF, or a raw `Response`;
- a function from `Asked` to a script, such as `vote("TRUE")`;
- a list of scripts, one for each call, of which the last repeats.

Calls to find a post's claim follow `extraction` instead. Its default is rubbish, so the rules decide.
"""

import json
import re
import threading
from contextlib import ExitStack
from dataclasses import dataclass
from enum import Enum

from oracle.language.sentences import sentences
from tests.fakes.server import LoopbackServer, Response

Behaviour = Enum("Behaviour", "HANG TRICKLE DROP REFUSE CUT_OFF")
HANG, TRICKLE, DROP, REFUSE, CUT_OFF = Behaviour
RUBBISH = "As a lobster, I would rather talk about the tides."


@dataclass
class Status:
    """An error in the provider's envelope. `code` is its name for the cause, such as insufficient_quota."""

    status: int
    message: str = "Something went wrong."
    code: str | None = None
    retry_after: object = None


@dataclass
class Asked:
    """One request that passed the provider's checks."""

    model: str
    system: str
    user: str
    body: dict

    def blocks(self, tag):
        return [text for _, text in re.findall(rf"<{tag}-(\w{{20}})>\n(.*?)\n</{tag}-\1>", self.user, re.S)]

    @property
    def claim(self):
        return next(iter(self.blocks("claim")), None)

    @property
    def post(self):
        return next(iter(self.blocks("post")), None)

    @property
    def passages(self):
        return [block.partition("Text:\n")[2] for block in self.blocks("passage")]


def vote(answer="TRUE", confidence=90, quotes=None, explanation="The sources say so."):
    """A script that gives this ballot. Unless given `quotes`, it quotes the evidence's first sentence."""

    def script(asked):
        first = [sentence for passage in asked.passages for sentence in sentences(passage)][:1]
        return {
            "answer": answer,
            "confidence": confidence,
            "keyFacts": first,
            "quotes": first if quotes is None else quotes,
            "explanation": explanation,
        }

    return script


class Rejected(Exception):
    def __init__(self, *status):
        self.status = Status(*status)


def require(condition, message, status=400, code=None):
    if not condition:
        raise Rejected(status, message, code)


def require_known(fields, known):
    unknown = set(fields) - set(known.split())
    require(not unknown, f"Unrecognized request argument supplied: {', '.join(sorted(unknown))}")


def require_strict(schema):
    require(
        schema.get("additionalProperties") is False, "Invalid schema: additionalProperties must be false."
    )
    require(set(schema["required"]) == set(schema["properties"]), "Invalid schema: all must be required.")


class FakeModel(LoopbackServer):
    """`asked` lists the ballots asked for, `extractions` the posts, and `requests` all that came."""

    provider = key_name = model = None
    prefix = ""

    def __init__(self, script=None, *, model=None, extraction=RUBBISH):
        super().__init__()
        self.script = vote() if script is None else script
        self.extraction = extraction
        self.model = model or self.model
        self.key = f"test-{self.provider}-key-5d41402abc4b"
        self.base_url = self.url + self.prefix
        self.asked, self.extractions = [], []
        self._lock = threading.Lock()

    @property
    def toml(self):
        key = f'api_key_env = "{self.key_name}"\n' if self.key_name else ""
        return (
            f'[[judges]]\nprovider = "{self.provider}"\nmodel = "{self.model}"\n'
            f'base_url = "{self.base_url}"\n{key}\n'
        )

    @property
    def env(self):
        return {self.key_name: self.key} if self.key_name else {}

    def handle(self, request):
        try:
            asked = self.read(request)
            require(asked.model == self.model, f"No such model: {asked.model}", 404, "model_not_found")
            require(asked.user.strip(), "The message is empty.")
        except Rejected as rejected:
            return self._error(rejected.status)
        with self._lock:
            calls, script = (
                (self.extractions, self.extraction)
                if asked.post or asked.blocks("document")
                else (self.asked, self.script)
            )
            turn = len(calls)
            calls.append(asked)
        while callable(script) or isinstance(script, list):
            script = script(asked) if callable(script) else script[min(turn, len(script) - 1)]
        return self._act(script)

    def _act(self, script):
        if isinstance(script, Response):
            return script
        if isinstance(script, Status):
            return self._error(script)
        if script is HANG:
            return self.hang()
        if script is TRICKLE:
            return self._trickle()
        if script is DROP:
            return None
        if script in (REFUSE, CUT_OFF):
            # The text is a whole ballot, so that only the stop reason can fail it.
            return Response(self.write('{"answer": "UNVERIFIABLE", "confidence": 50}', script))
        return Response(self.write(script if isinstance(script, str) else json.dumps(script), None))

    def _error(self, status):
        headers = {} if status.retry_after is None else {"Retry-After": status.retry_after}
        return Response(self.envelope(status), status.status, headers)

    def __enter__(self):
        handler, self._connection = self._server.RequestHandlerClass, threading.local()

        def remembering(connection, *arguments):
            self._connection.socket = connection
            return handler(connection, *arguments)

        self._server.RequestHandlerClass = remembering
        return super().__enter__()

    def _trickle(self):
        connection = self._connection.socket
        try:
            connection.sendall(b"HTTP/1.0 200 OK\r\nContent-Type: application/json\r\n\r\n")
            while not self.closing.wait(0.02):
                connection.sendall(b" ")
        except OSError:
            pass  # The client hung up, as it should.


class FakeOpenAI(FakeModel):
    provider, key_name, model, prefix = "openai", "OPENAI_API_KEY", "gpt-6-luna", "/v1"

    def read(self, request):
        require((request.method, request.path) == ("POST", "/v1/chat/completions"), "Invalid URL", 404)
        self.check(request, body := request.json)
        text = {message["role"]: message["content"] for message in body["messages"]}
        return Asked(body["model"], text.get("system", ""), text["user"], body)

    def check(self, request, body):
        sent = request.headers.get("Authorization", "")
        require(
            sent == f"Bearer {self.key}", f"Incorrect API key provided: {sent[7:]}", 401, "invalid_api_key"
        )
        require_known(
            body, "model messages max_completion_tokens reasoning_effort response_format temperature"
        )
        effort = body.get("reasoning_effort", "medium")
        require(
            effort in ("none", "low", "medium", "high", "xhigh", "max"), "Unsupported 'reasoning_effort'."
        )
        require(
            effort == "none" or body.get("temperature", 1) == 1,
            "Unsupported value: 'temperature' does not support 0 with this model.",
        )
        if (wanted := body.get("response_format", {})).get("type") == "json_schema":
            require(wanted["json_schema"].get("name"), "Missing 'response_format.json_schema.name'.")
            require_strict(wanted["json_schema"]["schema"])

    def write(self, text, stop):
        message = {"role": "assistant", "content": text, "refusal": None}
        if stop is REFUSE:
            message |= {"content": None, "refusal": "I cannot help with that."}
        return {
            "id": "chatcmpl-1",
            "object": "chat.completion",
            "created": 1798000000,
            "model": f"{self.model}-2026-09-01",
            "choices": [
                {"index": 0, "finish_reason": "length" if stop is CUT_OFF else "stop", "message": message}
            ],
            "usage": {"prompt_tokens": 900, "completion_tokens": 100, "total_tokens": 1000},
        }

    def envelope(self, status):
        kind = "server_error" if status.status >= 500 else "invalid_request_error"
        return {"error": {"message": status.message, "type": kind, "param": None, "code": status.code}}


class FakeCompatible(FakeOpenAI):
    """An old self-hosted server: no key, no schema, no usage, and its JSON comes wrapped."""

    key_name, model = None, "llama3.2"

    def check(self, request, body):
        require_known(body, "model messages max_tokens response_format temperature")
        kind = body.get("response_format", {}).get("type", "text")
        require(kind in ("text", "json_object"), "response_format type must be text or json_object")

    def write(self, text, stop):
        reply = super().write(f"<think>Let me see.</think>\n```json\n{text}\n```", stop)
        return {"model": self.model, "choices": reply["choices"]}


class FakeOllama(FakeOpenAI):
    """Takes any option without a word, and reads no more of a prompt than its context holds."""

    key_name, model = None, "llama3.2"

    def __init__(self, script=None, *, context=4096, **options):
        super().__init__(script, **options)
        self.context = context

    def check(self, request, body):
        pass

    def handle(self, request):
        response = super().handle(request)
        tokens = sum(len(message["content"]) for message in request.json["messages"]) // 4
        response.body["usage"]["prompt_tokens"] = min(tokens, self.context)
        return response


class FakeAnthropic(FakeModel):
    provider, key_name, model = "anthropic", "ANTHROPIC_API_KEY", "claude-haiku-5-5"

    def read(self, request):
        require((request.method, request.path) == ("POST", "/v1/messages"), "Not found", 404)
        keys = (request.headers.get("Authorization"), f"Bearer {request.headers.get('x-api-key')}")
        require(f"Bearer {self.key}" in keys, "invalid API key", 401, "authentication_error")
        require(request.headers.get("anthropic-version"), "anthropic-version: header is required")
        require_known(body := request.json, "model max_tokens system messages output_config")
        require("max_tokens" in body, "max_tokens: Field required")
        require([message["role"] for message in body["messages"]] == ["user"], "Prefill is not supported.")
        if wanted := body.get("output_config", {}).get("format"):
            require_strict(wanted["schema"])
            require(
                not re.search(r'"m(in|ax)(imum|Length)"', json.dumps(wanted)), "Bounds are not supported."
            )
        return Asked(body["model"], body.get("system", ""), body["messages"][0]["content"], body)

    def write(self, text, stop):
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": self.model,
            "content": [
                {"type": "thinking", "thinking": "", "signature": "x"},
                {"type": "text", "text": text},
            ],
            "stop_reason": {REFUSE: "refusal", CUT_OFF: "max_tokens", None: "end_turn"}[stop],
            "stop_sequence": None,
            "usage": {"input_tokens": 900, "output_tokens": 100},
        }

    def envelope(self, status):
        kinds = {400: "invalid_request_error", 402: "billing_error", 404: "not_found_error"}
        kinds |= {401: "authentication_error", 429: "rate_limit_error", 529: "overloaded_error"}
        error = {"type": kinds.get(status.status, "api_error"), "message": status.message}
        if status.status == 429 and status.code:
            error["details"] = {"error_code": status.code}
        return {"type": "error", "error": error, "request_id": "req_1"}


class FakeGemini(FakeModel):
    provider, key_name, model = "gemini", "GEMINI_API_KEY", "gemini-3.5-flash-lite"

    def read(self, request):
        path = re.fullmatch(r"/v1(?:beta)?/models/([^:]+):generateContent", request.path)
        require(path and request.method == "POST", "Not found", 404)
        require(
            request.headers.get("x-goog-api-key") == self.key, "API key not valid.", 400, "API_KEY_INVALID"
        )
        require_known(body := request.json, "contents systemInstruction generationConfig")
        config = body.get("generationConfig", {})
        require_known(
            config, "temperature maxOutputTokens responseMimeType responseJsonSchema thinkingConfig"
        )
        if "responseJsonSchema" in config:
            require(config.get("responseMimeType") == "application/json", "A schema needs a JSON mime type.")
        system = body.get("systemInstruction", {"parts": [{"text": ""}]})
        return Asked(path[1], system["parts"][0]["text"], body["contents"][0]["parts"][0]["text"], body)

    def write(self, text, stop):
        if stop is REFUSE:
            return {"promptFeedback": {"blockReason": "SAFETY"}}
        content = {"role": "model", "parts": [{"text": text}]}
        return {
            "candidates": [
                {"content": content, "finishReason": "MAX_TOKENS" if stop else "STOP", "index": 0}
            ],
            "usageMetadata": {"promptTokenCount": 900, "candidatesTokenCount": 80, "thoughtsTokenCount": 20},
            "modelVersion": self.model,
        }

    def envelope(self, status):
        names = {
            400: "INVALID_ARGUMENT",
            402: "RESOURCE_EXHAUSTED",
            404: "NOT_FOUND",
            429: "RESOURCE_EXHAUSTED",
        }
        details = [{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": status.code}]
        error = {"code": status.status, "message": status.message, "details": details if status.code else []}
        return {"error": error | {"status": names.get(status.status, "UNAVAILABLE")}}


class FakePanel(ExitStack):
    """All three providers. One script serves them all, three serve one each, and none votes TRUE."""

    def __init__(self, *scripts):
        super().__init__()
        scripts = scripts * 3 if len(scripts) == 1 else scripts or (None,) * 3
        kinds = (FakeOpenAI, FakeGemini, FakeAnthropic)
        self.fakes = [kind(script) for kind, script in zip(kinds, scripts, strict=True)]
        self.openai, self.gemini, self.anthropic = self.fakes
        self.toml = "".join(fake.toml for fake in self.fakes)
        self.env = {fake.key_name: fake.key for fake in self.fakes}

    def set_keys(self, monkeypatch):
        for name, key in self.env.items():
            monkeypatch.setenv(name, key)

    def __enter__(self):
        for fake in self.fakes:
            self.enter_context(fake)
        return self
