"""Anthropic's Messages API."""

from typing import TYPE_CHECKING, Any

from oracle.core.reply import Prompt
from oracle.judges.failures import CUT_OFF, REFUSED
from oracle.judges.hosted import (
    MAX_OUTPUT_TOKENS,
    Completion,
    Fallback,
    HostedJudge,
    Options,
    Schema,
    stop_failure,
)

if TYPE_CHECKING:
    import httpx2
    from anthropic.resources import Messages

_STOPS = {"end_turn": None, "max_tokens": CUT_OFF, "refusal": REFUSED}


class AnthropicJudge(HostedJudge["Messages"]):
    provider = "anthropic"
    default_model = "claude-haiku-5-5"
    default_url = "https://api.anthropic.com"
    default_key_name = "ANTHROPIC_API_KEY"
    fallbacks = (
        Fallback("effort", "effort"),
        Fallback("format", "output.(?:config|format)|structured output"),
    )

    def _first_options(self) -> Options:
        # This API takes no temperature.
        return {"max_tokens": MAX_OUTPUT_TOKENS, "effort": "low", "format": "json_schema"}

    def _connect(self, http: "httpx2.Client") -> "Messages":
        from anthropic import Anthropic

        key = self._api_key or "none"
        return Anthropic(api_key=key, base_url=self.base_url, max_retries=0, http_client=http).messages

    def _send(self, client: "Messages", prompt: Prompt, schema: Schema, options: Options) -> Completion:
        output: dict[str, Any] = {name: options[name] for name in ("effort", "format") if name in options}
        if "format" in output:
            output["format"] = {"type": "json_schema", "schema": schema}
        extra: dict[str, Any] = {"output_config": output} if output else {}
        response = client.create(
            model=self.model,
            max_tokens=options["max_tokens"],
            system=prompt.system,
            messages=[{"role": "user", "content": prompt.user}],
            **extra,
        )
        return Completion(
            "".join(block.text for block in response.content if block.type == "text"),
            response.model,
            getattr(response.usage, "input_tokens", 0),
            getattr(response.usage, "output_tokens", 0),
            stop_failure(response.stop_reason, _STOPS),
        )
