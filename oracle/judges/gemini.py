"""Google's Gemini API."""

import re
from typing import TYPE_CHECKING, Any

from oracle.core.reply import Prompt
from oracle.judges.failures import CUT_OFF, REFUSED, NoReplyError
from oracle.judges.hosted import (
    MAX_OUTPUT_TOKENS,
    Completion,
    Fallback,
    HostedJudge,
    Options,
    Schema,
    count,
    stop_failure,
)

if TYPE_CHECKING:
    import httpx2
    from google.genai import Client

_WITHOUT_THINKING_LEVELS = re.compile(r"gemini-[12]\b|gemma")
_STOPS = {"STOP": None, "MAX_TOKENS": CUT_OFF, "SAFETY": REFUSED, "PROHIBITED_CONTENT": REFUSED}


class GeminiJudge(HostedJudge["Client"]):
    provider = "gemini"
    default_model = "gemini-3.5-flash-lite"
    default_url = "https://generativelanguage.googleapis.com/"
    default_key_name = "GEMINI_API_KEY"
    fallbacks = (
        Fallback("thinking_config", "thinking"),
        Fallback("response_mime_type", "response.?mime.?type|response.?json.?schema|JSON mode"),
    )

    def _first_options(self) -> Options:
        # This API takes a temperature and ignores it, so a record that showed one would mislead.
        options: Options = {
            "max_output_tokens": MAX_OUTPUT_TOKENS,
            "response_mime_type": "application/json",
        }
        if not _WITHOUT_THINKING_LEVELS.match(self.model):
            options["thinking_config"] = {"thinking_level": "LOW"}
        return options

    def _connect(self, http: "httpx2.Client") -> "Client":
        from google.genai import Client, types

        options = types.HttpOptions(base_url=self.base_url, httpx_client=http)
        return Client(api_key=self._api_key or "none", vertexai=False, http_options=options)

    def _send(self, client: "Client", prompt: Prompt, schema: Schema, options: Options) -> Completion:
        config: Any = {
            **options,
            "system_instruction": prompt.system,
            "response_json_schema": schema if "response_mime_type" in options else None,
            "automatic_function_calling": {"disable": True},
        }
        response = client.models.generate_content(model=self.model, contents=prompt.user, config=config)
        usage = response.usage_metadata
        is_blocked = response.prompt_feedback and response.prompt_feedback.block_reason
        text, failure = "", REFUSED if is_blocked else None
        if response.candidates:
            candidate = response.candidates[0]
            parts = (candidate.content.parts if candidate.content else None) or []
            text = "".join(part.text or "" for part in parts if not part.thought)
            failure = stop_failure(getattr(candidate.finish_reason, "value", None), _STOPS)
        elif failure is None:
            raise NoReplyError
        return Completion(
            text,
            response.model_version,
            usage and usage.prompt_token_count,
            count(usage.candidates_token_count) + count(usage.thoughts_token_count) if usage else 0,
            failure,
        )
