"""What every hosted judge does the same way: deadline, retries, fallbacks and the reply."""

import re
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from oracle.core.claim import Claim
from oracle.core.errors import OutageError
from oracle.core.evidence import Passage
from oracle.core.reply import Prompt, Reply
from oracle.core.text import one_line
from oracle.judges.failures import NoAnswerError, NoReplyError, StatusError
from oracle.judges.prompt import BALLOT_SCHEMA
from oracle.judges.question_prompt import QUESTION_SCHEMA
from oracle.net import TransientError
from oracle.net.bodies import OversizeError, SlowAnswerError
from oracle.net.throttle import throttle_for
from oracle.redaction import host_of, protect, redact

if TYPE_CHECKING:
    import httpx2

# Thinking counts against the cap, so a cap that only fits the ballot yields an empty reply.
MAX_OUTPUT_TOKENS = 4000
MAX_CONCURRENCY = 64

Client = TypeVar("Client")
Options = dict[str, Any]
Schema = dict[str, Any]

# The SDKs share dependencies, and importing those from several threads at once can deadlock.
_importing = threading.Lock()


@dataclass(frozen=True, slots=True)
class Completion:
    """A provider's answer. SDKs do not check what they parse, so any field may hold anything."""

    text: object = ""
    model: object = None
    input_tokens: object = 0
    output_tokens: object = 0
    failure: str | None = None
    down: bool = False


@dataclass(frozen=True, slots=True)
class Fallback:
    """If a server rejects `option` in words that match `complaint`, send `instead` in its place."""

    option: str
    complaint: str
    instead: Options | None = None
    when: object = None


class HostedJudge(ABC, Generic[Client]):
    """A model behind an HTTP API. Safe to use from many threads."""

    provider: ClassVar[str]
    default_model: ClassVar[str]
    default_url: ClassVar[str]
    default_key_name: ClassVar[str]
    fallbacks: ClassVar[Sequence[Fallback]]

    def __init__(
        self,
        model: str | None = None,
        *,
        api_key: str | None = None,
        base_url: str | None = None,
        key_name: str | None = None,
        max_concurrency: int = MAX_CONCURRENCY,
    ) -> None:
        """`key_name` is the variable that the key came from, for error messages."""
        self.model = model or self.default_model
        self.name = f"{self.provider}:{self.model}"
        self.base_url = base_url or self.default_url
        self.host = host_of(self.base_url)
        self.is_vendor = self.host == host_of(self.default_url)
        self._api_key = protect(api_key) if api_key else None
        self._key_name = (key_name or self.default_key_name) if api_key else None
        # Providers count each model's requests apart, and one model's limit must not hold up another.
        self._throttle = throttle_for(self.host, max_concurrency, self.base_url, self.model)
        self._options = self._first_options()
        self._client: Client | None = None

    @abstractmethod
    def _first_options(self) -> Options:
        """The settings to send with the prompt, until the server rejects one."""

    @abstractmethod
    def _connect(self, http: "httpx2.Client") -> Client: ...

    @abstractmethod
    def _send(self, client: Client, prompt: Prompt, schema: Schema, options: Options) -> Completion: ...

    def prepare(self) -> Client:
        """Load the SDK, which takes seconds that must not come out of a deadline."""
        if self._client is None:
            with _importing:
                if self._client is None:
                    from oracle.judges.transport import http_client

                    http = http_client(to_vendor=self.is_vendor, with_key=self._api_key is not None)
                    self._client = self._connect(http)
        return self._client

    def ask(self, claim: Claim, passages: Sequence[Passage], prompt: Prompt, deadline: float) -> Reply:
        return self.complete(prompt, QUESTION_SCHEMA if claim.question else BALLOT_SCHEMA, deadline)

    def complete(self, prompt: Prompt, schema: Schema, deadline: float) -> Reply:
        """Ask for one JSON object. A failure is in the reply's `error`, and is never raised."""
        started, options = time.monotonic(), dict(self._options)
        try:
            completion = self._throttle.call(
                partial(self._negotiate, prompt, schema, options), deadline=deadline
            )
        except NoAnswerError as error:
            completion = Completion(failure=str(error))
        except OutageError as error:
            completion = Completion(failure=str(error), down=True)
        return Reply(
            self.name,
            self.provider,
            one_line(_text(completion.model), 200) or self.model,
            _text(completion.text),
            error=redact(completion.failure) if completion.failure else None,
            down=completion.down,
            sent={"model": self.model, **options},
            input_tokens=count(completion.input_tokens),
            output_tokens=count(completion.output_tokens),
            milliseconds=round((time.monotonic() - started) * 1000),
        )

    def _negotiate(self, prompt: Prompt, schema: Schema, options: Options, deadline: float) -> Completion:
        """Send, giving up each option that the server rejects. `options` ends as what was last sent."""
        untried = list(self.fallbacks)
        while True:
            try:
                completion = self._attempt(prompt, schema, options, deadline)
            except StatusError as error:
                fallback = _fallback_for(error, options, untried)
                if fallback is None:
                    raise error.explain(self.host, self.model, self._key_name) from None
                untried.remove(fallback)
                del options[fallback.option]
                options.update(fallback.instead or {})
            else:
                self._options = dict(options)
                return completion

    def _attempt(self, prompt: Prompt, schema: Schema, options: Options, deadline: float) -> Completion:
        client = self.prepare()
        from oracle.judges import transport

        transport.deadline.set(deadline)
        try:
            return self._send(client, prompt, schema, options)
        except (StatusError, NoAnswerError):
            raise
        except Exception as error:
            raise self._translate(error) from None

    def _translate(self, error: BaseException) -> Exception:
        """Each SDK has its own exceptions, but all of them carry the response or the transport's error."""
        import httpx2

        for cause in _causes(error):
            if isinstance(cause, OversizeError):
                return NoAnswerError("the reply is far too long")
            if isinstance(cause, httpx2.TimeoutException | SlowAnswerError):
                return OutageError(timeout_message(self.host))
            if isinstance(cause, httpx2.TransportError):
                return TransientError(
                    f"Cannot reach {self.host} ({one_line(redact(str(cause)), 120)}). "
                    "Check the network, and any base_url."
                )
            response = getattr(cause, "response", None)
            if isinstance(response, httpx2.Response) and not response.is_success:
                return StatusError(response.status_code, response.text, response.headers.get("retry-after"))
        # No model spoke, so this says nothing about the claim.
        return TransientError(
            f"{self.host} is failing: its answer holds no whole reply of the {self.provider} API "
            f"({type(error).__name__}). Try again later, and check any base_url."
        )


def _fallback_for(error: StatusError, options: Options, fallbacks: Sequence[Fallback]) -> Fallback | None:
    for fallback in fallbacks if error.rejects_request else ():
        sent = fallback.option in options and fallback.when in (None, options[fallback.option])
        if sent and re.search(fallback.complaint, error.body, re.IGNORECASE):
            return fallback
    return None


def timeout_message(host: str | None) -> str:
    return f"{host} timed out. Try again later, or raise panel.timeout_seconds."


def stop_failure(reason: object, meanings: Mapping[str, str | None]) -> str | None:
    """Why a reply that ended for `reason` cannot count. An unknown reason is a failure too."""
    if reason is None:
        raise NoReplyError
    return meanings.get(str(reason), f"the model gave no whole answer ({one_line(str(reason), 40)})")


def count(tokens: object) -> int:
    return tokens if type(tokens) is int and 0 <= tokens < 2**31 else 0


def _text(value: object) -> str:
    return redact(value) if isinstance(value, str) else ""


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__
