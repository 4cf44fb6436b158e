"""OpenAI, and any server that speaks its chat completions: Ollama, vLLM, llama.cpp."""

import json
import re
from typing import TYPE_CHECKING, Any

from oracle.core.reply import Prompt
from oracle.judges.failures import CUT_OFF, REFUSED, StatusError
from oracle.judges.hosted import MAX_OUTPUT_TOKENS, Completion, Fallback, HostedJudge, Options, Schema

if TYPE_CHECKING:
    import httpx2
    from openai.resources.chat import Completions

# These refuse a temperature while they reason.
_REASONING_MODEL = re.compile(r"gpt-(?:[5-9]|\d\d)\b|o\d")
_FORMAT_COMPLAINT = r"response.format|json.schema|json.object|structured output|grammar"
_STOPS = {"length": CUT_OFF, "content_filter": REFUSED, "error": "the server broke off the reply"}


class OpenAIJudge(HostedJudge["Completions"]):
    provider = "openai"
    default_model = "gpt-6-luna"
    default_url = "https://api.openai.com/v1"
    default_key_name = "OPENAI_API_KEY"
    fallbacks = (
        Fallback("temperature", "temperature"),
        Fallback("reasoning_effort", "reasoning.effort"),
        Fallback("max_completion_tokens", "max_completion_tokens", {"max_tokens": MAX_OUTPUT_TOKENS}),
        # A small model's whole context may be less than the cap.
        Fallback("max_tokens", "max_tokens|context.length"),
        Fallback("response_format", _FORMAT_COMPLAINT, {"response_format": "json_object"}, "json_schema"),
        Fallback("response_format", _FORMAT_COMPLAINT),
    )

    def _first_options(self) -> Options:
        sampling = {"reasoning_effort": "low"} if _REASONING_MODEL.match(self.model) else {"temperature": 0}
        return {**sampling, "max_completion_tokens": MAX_OUTPUT_TOKENS, "response_format": "json_schema"}

    def _connect(self, http: "httpx2.Client") -> "Completions":
        from openai import OpenAI

        # Given no key, the SDK would take OPENAI_API_KEY. The transport drops the placeholder.
        client = OpenAI(
            api_key=self._api_key or "none", base_url=self.base_url, max_retries=0, http_client=http
        )
        return client.chat.completions

    def _send(self, client: "Completions", prompt: Prompt, schema: Schema, options: Options) -> Completion:
        request: dict[str, Any] = dict(options)
        if kind := options.get("response_format"):
            request["response_format"] = {"type": kind}
            if kind == "json_schema":
                request["response_format"][kind] = {"name": "reply", "strict": True, "schema": schema}
        response = client.create(
            model=self.model,
            messages=[{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.user}],
            **request,
        )
        if not response.choices and (error := getattr(response, "error", None)):
            # A gateway that has already sent 200 puts its provider's status in the body.
            status = error.get("code") if isinstance(error, dict) else None
            raise StatusError(status if isinstance(status, int) else 502, json.dumps({"error": error}))
        choice = response.choices[0]
        return Completion(
            choice.message.content or choice.message.refusal,
            response.model,
            getattr(response.usage, "prompt_tokens", 0),
            getattr(response.usage, "completion_tokens", 0),
            # Compatible servers have names of their own for a normal end, so only known bad ends fail.
            REFUSED if choice.message.refusal else _STOPS.get(choice.finish_reason),
        )
