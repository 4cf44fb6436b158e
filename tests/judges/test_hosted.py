import json
import time

import pytest

from oracle import net
from oracle.core.ballot import cast_ballot
from oracle.core.claim import Claim
from oracle.core.error_kinds import ErrorKind, error_kind
from oracle.core.evidence import Passage
from oracle.core.reply import Prompt
from oracle.judges.anthropic import AnthropicJudge
from oracle.judges.gemini import GeminiJudge
from oracle.judges.openai import OpenAIJudge
from oracle.judges.prompt import build_prompt
from tests.fakes import models
from tests.fakes.models import FakeAnthropic, FakeCompatible, FakeGemini, FakeOpenAI, Status, vote
from tests.fakes.server import Response

CLAIM = Claim("The Danube flows through ten countries.")
PASSAGES = (Passage("The Danube passes through ten countries. It ends in the Black Sea."),)
JUDGES = {"openai": OpenAIJudge, "gemini": GeminiJudge, "anthropic": AnthropicJudge}


@pytest.fixture(params=[FakeOpenAI, FakeGemini, FakeAnthropic])
def fake(request):
    with request.param() as server:
        yield server


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The waits between attempts, which are noted and not slept."""
    noted, retrying = [], net.tenacity.Retrying
    monkeypatch.setattr(net.tenacity, "Retrying", lambda **options: retrying(sleep=noted.append, **options))
    return noted


def judge_of(fake, **changes):
    arguments = {"model": fake.model, "api_key": fake.key_name and fake.key, "base_url": fake.base_url}
    return JUDGES[fake.provider](**arguments | changes)


def ask(judge, seconds=60):
    judge.prepare()
    return judge.ask(CLAIM, PASSAGES, build_prompt(CLAIM, PASSAGES), time.monotonic() + seconds)


def test_a_reply_holds_the_text_the_model_the_tokens_and_what_was_sent(fake):
    reply = ask(judge_of(fake))
    ballot = cast_ballot(reply, PASSAGES)
    assert (ballot.answer, ballot.confidence, ballot.error) == ("TRUE", 90, None)
    assert (reply.input_tokens, reply.output_tokens) == (900, 100)
    assert reply.model == {"openai": "gpt-6-luna-2026-09-01"}.get(fake.provider, fake.model)
    assert "temperature" not in reply.sent
    assert len(fake.requests) == 1
    assert b'"additionalProperties"' in fake.requests[0].body


@pytest.mark.parametrize(
    "script",
    [
        models.REFUSE,
        models.CUT_OFF,
        models.RUBBISH,
        Response(b" " * 2**22),
    ],
    ids=["refusal", "cut off", "prose", "huge"],
)
def test_a_judge_that_refuses_or_garbles_fails_its_ballot_but_is_not_down(fake, script):
    fake.script = script
    ballot = cast_ballot(ask(judge_of(fake)), PASSAGES)
    assert (ballot.answer, ballot.down, len(fake.requests)) == (None, False, 1)
    assert ballot.error


@pytest.mark.parametrize(
    "body",
    [
        "<html>Welcome to the hotel network</html>",
        [1],
        {"choices": None},
        {"choices": [{"message": {"content": 5}}], "content": 5, "candidates": 5},
        {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}},
        {"choices": [{"message": {"content": ""}}], "content": [], "candidates": [{}]},
        {"choices": [], "promptFeedback": {"safetyRatings": []}},
        {"choices": [{"finish_reason": "error", "message": {"content": '{"answer": "TR'}}]},
        {"choices": [{"finish_reason": "stop", "message": {"content": "{}"}, "error": {"code": "502"}}]},
    ],
    ids=str,
)
def test_a_200_with_no_models_reply_in_it_is_an_outage(fake, body, waits):
    fake.script = Response(body)
    reply = ask(judge_of(fake))
    assert (reply.down, error_kind(reply.error)) == (True, ErrorKind.FAILING)
    assert len(fake.requests) == 4


def test_content_in_parts_is_read_without_the_reasoning():
    ballot = json.dumps({"answer": "UNVERIFIABLE", "confidence": 60})
    parts = [
        {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]},
        {"type": "reasoning", "text": '{"answer": "FALSE", "confidence": 1}'},
        {"type": "text", "text": ballot[:9]},
        {"type": "output_text", "text": ballot[9:]},
    ]
    refusal = [{"type": "refusal", "refusal": "No."}]
    script = [Response({"choices": [{"message": {"content": content}}]}) for content in (parts, refusal)]
    with FakeOpenAI(script) as fake:
        assert ask(judge_of(fake)).text == ballot
        assert ask(judge_of(fake)).error == ErrorKind.REFUSED


@pytest.mark.parametrize(
    ("context", "words", "is_cut"),
    [(4096, 100, False), (4096, 3000, True), (3000, 4000, True), (8192, 3000, False)],
)
def test_ollama_gets_a_cap_that_it_reads_and_a_prompt_that_it_cut_does_not_count(context, words, is_cut):
    with models.FakeOllama(context=context) as fake:
        reply = judge_of(fake).complete(Prompt("Judge.", "water " * words), {}, time.monotonic() + 60)
    assert fake.requests[0].json["max_tokens"] == 4000
    assert (reply.down, len(fake.requests)) == (is_cut, 1 + is_cut)
    assert ("OLLAMA_CONTEXT_LENGTH" in (reply.error or "")) == is_cut


def test_a_server_with_no_key_gets_a_schema_that_ends_every_list():
    with models.FakeOllama() as fake:
        ask(judge_of(fake))
    fields = fake.requests[0].json["response_format"]["json_schema"]["schema"]["properties"]
    assert (fields["quotes"]["maxItems"], fields["confidence"]["maximum"]) == (3, 100)


def test_a_whole_prompt_that_happens_to_be_as_long_as_a_usual_context_counts():
    with models.FakeOllama(context=8192) as fake:
        reply = judge_of(fake).complete(Prompt("", "four" * 4096), {}, time.monotonic() + 60)
    assert (reply.error, len(fake.requests)) == (None, 2)
    assert reply.input_tokens > 2 * 4096


def test_rate_limits_server_errors_and_lost_connections_are_tried_again(fake, waits):
    fake.script = [
        Status(429, retry_after=0),
        Status(503, retry_after=7),
        Response("Bad gateway", 502),
        models.DROP,
        vote(),
    ]
    assert ask(judge_of(fake)).error is None
    assert (waits[0], len(waits)) == (7, 3)


def test_a_wait_beyond_the_deadline_is_not_begun(fake, waits):
    fake.script = Status(429, retry_after=3600)
    reply = ask(judge_of(fake))
    assert (reply.down, waits, len(fake.requests)) == (True, [], 1)
    assert "rate" in reply.error


def test_the_wait_that_gemini_gives_in_its_body_is_honoured():
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "170s"}]
    with FakeGemini([Response({"error": {"code": 429, "details": details}}, 429), vote()]) as fake:
        assert ask(judge_of(fake), seconds=169).down
    assert len(fake.requests) == 1


def test_a_bad_key_is_named_at_once_and_never_shown(fake):
    reply = ask(judge_of(fake, api_key="wrong-key-0123456789"))
    assert (reply.down, len(fake.requests)) == (True, 1)
    assert f"Put a valid key in {fake.key_name}" in reply.error
    assert "0123456789" not in repr(reply)


def test_a_key_that_the_server_echoes_is_masked(fake):
    fake.script = [Status(403, "x" * 185 + fake.key), f"Your key is {fake.key}"]
    judge = judge_of(fake)
    assert fake.key[:12] not in repr([ask(judge), ask(judge)])


def test_a_retired_model_is_named_at_once(fake):
    reply = ask(judge_of(fake, model="gpt-5-old"))
    assert (reply.down, len(fake.requests)) == (True, 1)
    assert "no model gpt-5-old" in reply.error


@pytest.mark.parametrize(
    ("kind", "script"),
    [
        (FakeOpenAI, Status(429, code="insufficient_quota")),
        (FakeOpenAI, Status(429, code="project_spend_limit_exceeded")),
        (FakeAnthropic, Status(429, code="enforced_spend_limit_reached")),
        (FakeAnthropic, Status(400, "You have reached your specified API usage limits.")),
        (FakeGemini, Status(402)),
        (
            FakeGemini,
            Response({"error": {"details": [{"violations": [{"quotaId": "RequestsPerDay"}]}]}}, 429),
        ),
    ],
)
def test_spent_credit_is_not_tried_again(kind, script):
    with kind(script) as fake:
        reply = ask(judge_of(fake))
    assert (reply.down, len(fake.requests)) == (True, 1)
    assert "used up" in reply.error


@pytest.mark.parametrize("script", [models.HANG, models.TRICKLE])
def test_a_server_that_hangs_or_trickles_is_down_at_the_deadline(fake, script):
    fake.script = script
    reply = ask(judge_of(fake), seconds=0.2)
    assert reply.down
    assert "timed out" in reply.error


def test_a_redirect_is_not_followed(fake):
    with type(fake)() as elsewhere:
        fake.script = Response("", 307, {"Location": elsewhere.url})
        reply = ask(judge_of(fake))
    assert (reply.down, elsewhere.requests) == (True, [])
    assert "base_url" in reply.error


def test_a_refused_temperature_is_left_out_once_and_from_then_on():
    with FakeOpenAI(model="next-model") as fake:
        judge = judge_of(fake)
        replies = [ask(judge), ask(judge)]
    assert [request.json.get("temperature") for request in fake.requests] == [0, 0, None, None]
    assert all(reply.error is None and "temperature" not in reply.sent for reply in replies)


@pytest.mark.parametrize(
    ("kind", "complaint", "option"),
    [
        (FakeAnthropic, "This model does not support the effort parameter.", "effort"),
        (FakeGemini, "Thinking level is not supported for this model.", "thinking_config"),
    ],
)
def test_an_option_that_a_model_lacks_is_left_out(kind, complaint, option):
    with kind([Status(400, complaint), vote()]) as fake:
        reply = ask(judge_of(fake))
    assert reply.error is None
    assert option not in reply.sent
    assert len(fake.requests[1].body) < len(fake.requests[0].body)


def test_a_compatible_server_gets_what_it_takes_and_nothing_meant_for_openai(monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_ADMIN_KEY"):
        monkeypatch.setenv(name, "for-the-vendor")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: for-the-vendor")
    with FakeCompatible() as fake:
        reply = ask(judge_of(fake))
    assert cast_ballot(reply, PASSAGES).answer == "TRUE"
    assert reply.sent == {
        "model": "llama3.2",
        "temperature": 0,
        "max_tokens": 4000,
        "response_format": "json_object",
    }
    for request in fake.requests:
        assert "Authorization" not in request.headers
        assert "for-the-vendor" not in str(request.headers)


def test_a_content_filter_is_a_refusal_and_an_error_inside_a_200_is_an_outage():
    with FakeOpenAI([Status(400, code="content_filter"), Response({"error": {"code": 503}})]) as fake:
        judge = judge_of(fake)
        filtered, failing = ask(judge), ask(judge)
    assert ("refused" in filtered.error, filtered.down, failing.down) == (True, False, True)
