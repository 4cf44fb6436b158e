"""OpenAI, and any server that speaks its chat completions: Ollama, vLLM, llama.cpp."""

import json
import math
import re
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from oracle.core.reply import Prompt
from oracle.judges.failures import CUT_OFF, REFUSED, NoReplyError, StatusError, status_inside
from oracle.judges.hosted import MAX_OUTPUT_TOKENS, Completion, Fallback, HostedJudge, Options, Schema, count
from oracle.judges.prompt import BALLOT_SCHEMA, object_schema

if TYPE_CHECKING:
    import httpx2
    from openai.resources.chat import Completions

# These refuse a temperature while they reason.
_REASONING_MODEL = re.compile(r"gpt-(?:[5-9]|\d\d)\b|o\d")
_FORMAT_COMPLAINT = r"response.format|json.schema|json.object|structured output|grammar"
_STOPS = {"length": CUT_OFF, "content_filter": REFUSED}
_BROKEN_OFF = re.compile("error|abort|cancel|timeout|insufficient_system_resource")

_SMALLEST_CONTEXT = 1024
_CONTEXT_SLACK = 8
_AT_LEAST_A_TOKEN = re.compile(r"\d{1,3}|[^\W\d]{1,12}")
_PADDING = "\n" + "more " * 32


class OpenAIJudge(HostedJudge["Completions"]):
    provider = "openai"
    default_model = "gpt-6-luna"
    default_url = "https://api.openai.com/v1"
    default_key_name = "OPENAI_API_KEY"
    fallbacks = (
        Fallback("temperature", "temperature"),
        Fallback("reasoning_effort", "reasoning.effort"),
        Fallback("max_completion_tokens", "max_completion_tokens", {"max_tokens": MAX_OUTPUT_TOKENS}),
        Fallback(
            "max_tokens",
            r"max_completion_tokens|(?:unrecognized|unsupported|unknown).*max_tokens",
            {"max_completion_tokens": MAX_OUTPUT_TOKENS},
        ),
        # A small model's whole context may be less than the cap.
        Fallback("max_tokens", "max_tokens|context.length"),
        Fallback("response_format", _FORMAT_COMPLAINT, {"response_format": "json_object"}, "json_schema"),
        Fallback("response_format", _FORMAT_COMPLAINT),
    )

    def _first_options(self) -> Options:
        reasons = _REASONING_MODEL.match(self.model)
        sampling = {"reasoning_effort": "low"} if reasons else {"temperature": 0}
        # Ollama passes over the newer name without a word, and then has no cap.
        cap = "max_completion_tokens" if reasons or self.is_vendor else "max_tokens"
        return {**sampling, cap: MAX_OUTPUT_TOKENS, "response_format": "json_schema"}

    def _connect(self, http: "httpx2.Client") -> "Completions":
        from openai import OpenAI

        # Given no key, the SDK would take OPENAI_API_KEY. The transport drops the placeholder.
        client = OpenAI(
            api_key=self._api_key or "none", base_url=self.base_url, max_retries=0, http_client=http
        )
        return client.chat.completions

    def _send(self, client: "Completions", prompt: Prompt, schema: Schema, options: Options) -> Completion:
        completion = self._create(client, prompt, schema, options)
        if self.is_vendor or not _may_be_cut(prompt, read := count(completion.input_tokens)):
            return completion
        # A server that reads no more of a longer prompt is at its limit.
        longer = Prompt(prompt.system, prompt.user + _PADDING)
        cap = "max_completion_tokens" if "max_completion_tokens" in options else "max_tokens"
        read_again = count(self._create(client, longer, schema, options | {cap: 1}).input_tokens)
        completion = replace(completion, input_tokens=read + read_again)
        if read_again != read:
            return completion
        failure = (
            f"{self.host} read only {read:,} tokens of the prompt. Give the model a longer context "
            "(for Ollama, start it with OLLAMA_CONTEXT_LENGTH=16384), or lower evidence.max_characters."
        )
        return replace(completion, failure=failure, down=True)

    def _create(self, client: "Completions", prompt: Prompt, schema: Schema, options: Options) -> Completion:
        request: dict[str, Any] = dict(options)
        if kind := options.get("response_format"):
            request["response_format"] = {"type": kind}
            if kind == "json_schema":
                schema = schema if self._api_key else _bounded(schema)
                request["response_format"][kind] = {"name": "reply", "strict": True, "schema": schema}
        response = client.create(
            model=self.model,
            messages=[{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.user}],
            **request,
        )
        choice = response.choices[0]
        if error := getattr(choice, "error", None):
            raise StatusError(status_inside(error), json.dumps({"error": error}))
        text, refusal = _text_of(choice.message.content, "text"), choice.message.refusal
        refusal = refusal or _text_of(choice.message.content, "refusal")
        written = getattr(response.usage, "completion_tokens", None)
        # Compatible servers have names of their own for a normal end, so only known bad ends fail.
        failure = REFUSED if refusal else _STOPS.get(choice.finish_reason)
        never_began = not text.strip() and not failure and not (choice.finish_reason and count(written))
        if never_began or _BROKEN_OFF.search(str(choice.finish_reason)):
            raise NoReplyError
        read = getattr(response.usage, "prompt_tokens", 0)
        return Completion(text or refusal, response.model, read, written, failure)


def _bounded(schema: Schema) -> Schema:
    """A server of one's own enforces the schema token by token, and a small model may never end a list."""
    if schema != BALLOT_SCHEMA:
        return schema
    text = {"type": "string", "maxLength": 500}
    bounds: dict[str, Schema] = {
        "string": text,
        "array": {"items": text, "maxItems": 3},
        "integer": {"minimum": 0, "maximum": 100},
    }
    fields = schema["properties"].items()
    return object_schema(
        **{name: part if "enum" in part else part | bounds.get(part["type"], {}) for name, part in fields}
    )


def _text_of(content: object, kind: str) -> str:
    """Some servers give a list of parts, with the model's reasoning among them."""
    parts = content if isinstance(content, list) else [content]
    parts = [{"text": part} if isinstance(part, str) else part for part in parts]
    return "".join(
        part[kind]
        for part in parts
        if isinstance(part, dict)
        and str(part.get("type", kind)).removeprefix("output_") == kind
        and isinstance(part.get(kind), str)
        and not part.get("thought")
    )


def _may_be_cut(prompt: Prompt, tokens_read: int) -> bool:
    """Ollama drops the start of a prompt that is over its context, and only its count shows it."""
    if tokens_read < _SMALLEST_CONTEXT - _CONTEXT_SLACK:
        return False
    fills_a_usual_context = abs(tokens_read - 2 ** round(math.log2(tokens_read))) <= _CONTEXT_SLACK
    return fills_a_usual_context or tokens_read < len(_AT_LEAST_A_TOKEN.findall(prompt.system + prompt.user))
