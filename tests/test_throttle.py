"""Calls to one provider are bounded and back off on 429, seen by servers that count what is open."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from oracle.config.environment import Environment
from oracle.config.settings import Settings
from oracle.core.claim import Claim
from oracle.core.errors import OutageError
from oracle.core.evidence import Evidence, Passage
from oracle.evidence.providers.wikipedia import Wikipedia
from oracle.net import TooManyRequestsError
from oracle.net.background import BackgroundCall, clock_stopped
from oracle.net.throttle import Throttle
from oracle.wiring.evidence import build_researcher
from oracle.wiring.judges import build_panel
from tests.fakes.models import FakeCompatible, Status
from tests.fakes.search import FakeSearxng, Hit
from tests.fakes.server import Response

FACT = "The Danube flows through ten countries."


class Gate:
    """Stands before a fake. It keeps each call a moment, and refuses those beyond `capacity`."""

    def __init__(self, server, capacity=1000, seconds=0.05):
        self._handle, server.handle = server.handle, self.handle
        self._capacity, self._seconds = capacity, seconds
        self._changed = threading.Condition()
        self.open = self.most_open = self.refused = self.answered = 0
        # From the call after this many answers, calls wait until so many are open.
        self.gather = (0, 0)

    def handle(self, request):
        with self._changed:
            if self.open >= self._capacity:
                self.refused += 1
                return Response({"error": "Slow down."}, 429, {"Retry-After": 0.05})
            self.open += 1
            self.most_open = max(self.most_open, self.open)
            self._changed.notify_all()
            if self.answered >= self.gather[0]:
                self._changed.wait_for(lambda: self.most_open >= self.gather[1], 20)
        time.sleep(self._seconds)
        with self._changed:
            self.open -= 1
            self.answered += 1
        return self._handle(request)


def panel_of(*fakes, **options):
    judges = [{"provider": "openai", "model": fake.model, "base_url": fake.base_url} for fake in fakes]
    panel = build_panel(Settings.model_validate({"judges": judges, "panel": options}), Environment({}))
    return lambda: [reply.error for reply in panel.ask(Claim(FACT), Evidence((Passage(FACT),)))[1]]


def researcher_of(fake):
    settings = Settings.model_validate({"search": [fake.settings], "evidence": {"fetch_pages": False}})
    researcher = build_researcher(settings, Environment({}))
    return lambda: [search.error for search in researcher.gather(Claim(FACT)).searches]


def errors_of(ask, times):
    with ThreadPoolExecutor(times) as pool:
        return {error for errors in pool.map(lambda _: ask(), range(times)) for error in errors}


def test_answers_raise_a_judges_limit_up_to_the_ceiling_and_no_further():
    with FakeCompatible() as fake:
        ask = panel_of(fake, max_concurrency=12, timeout_seconds=200)
        ask()
        gate = Gate(fake, seconds=0.2)
        gate.gather = (24, 12)
        assert errors_of(ask, 48) == {None}
    assert gate.most_open == 12


def test_searches_of_all_claims_share_one_ceiling():
    with FakeSearxng([Hit(FACT)]) as fake:
        gate = Gate(fake, seconds=0.2)
        assert errors_of(researcher_of(fake), 50) == {None}
    assert 8 < gate.most_open <= 32
    assert Wikipedia(Wikipedia.default_url)._most_at_once() == 3


@pytest.mark.parametrize(
    ("fake", "client_of", "claims"), [(FakeCompatible, panel_of, 60), (FakeSearxng, researcher_of, 20)]
)
def test_a_provider_that_takes_few_at_once_is_seldom_refused_and_fails_no_claim(fake, client_of, claims):
    with fake() as server:
        gate = Gate(server, capacity=3)
        assert errors_of(client_of(server), claims) == {None}
    assert 0 < gate.refused < 45


def test_a_429_holds_that_judges_other_calls_and_no_other_judge():
    with FakeCompatible(Status(429, retry_after=600)) as limited, FakeCompatible() as sound:
        ask = panel_of(limited, sound)
        errors = [ask() for _ in range(3)]
        sent = len(limited.asked)
    assert all("limits the rate" in held and other is None for held, other in errors)
    assert sent == 1


def test_nothing_is_sent_before_the_time_that_a_429_gave():
    throttle, sent_at = Throttle("models.example", 1), []

    def send(deadline):
        sent_at.append(time.monotonic())
        if len(sent_at) == 1:
            raise TooManyRequestsError("Slow down.", 0.3)

    assert errors_of(lambda: [throttle.call(send, deadline=time.monotonic() + 200)], 4) == {None}
    assert (len(sent_at), sent_at[1] >= sent_at[0] + 0.3) == (5, True)


def test_a_provider_that_refuses_everything_is_down_for_all_after_a_few_tries():
    with FakeCompatible(Status(429, retry_after=0.2)) as fake:
        [error] = errors_of(panel_of(fake, timeout_seconds=500), 8)
    assert "limits the rate" in error
    assert len(fake.asked) < 8 * 8


def test_a_call_that_is_always_refused_fails_no_other():
    throttle, refused = Throttle("models.example", 1), threading.Event()

    def too_large(deadline):
        refused.set()
        raise TooManyRequestsError("The request is too large.", 0.05)

    first = BackgroundCall(lambda: throttle.call(too_large, deadline=time.monotonic() + 200))
    refused.wait()
    assert throttle.call(lambda _: "answered", deadline=time.monotonic() + 200) == "answered"
    with pytest.raises(OutageError, match="too large"):
        first.result()


def test_the_wait_for_a_turn_comes_out_of_no_deadline():
    throttle, seconds = Throttle("models.example", 1), 1.5

    def send(deadline):
        time.sleep(0.1)
        return deadline > time.monotonic()

    def call():
        return throttle.call(send, deadline=time.monotonic() + seconds)

    calls = [BackgroundCall(call, seconds) for _ in range(25)]
    assert all(call.ends_in_time() and call.result() for call in calls[::-1])


def test_a_wait_for_the_ledger_comes_out_of_no_deadline():
    def search():
        with clock_stopped():
            time.sleep(1.5)

    assert BackgroundCall(search, 1).ends_in_time()


def test_calls_behind_one_that_is_never_answered_give_up():
    throttle, sent, over = Throttle("models.example", 1), threading.Event(), threading.Event()
    BackgroundCall(
        lambda: throttle.call(lambda _: (sent.set(), over.wait()), deadline=time.monotonic() + 200)
    )
    sent.wait()
    with pytest.raises(OutageError, match="not answering"):
        throttle.call(pytest.fail, deadline=time.monotonic() + 0.05)
    over.set()
