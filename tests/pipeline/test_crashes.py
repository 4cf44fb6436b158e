"""A crash between any two steps of the main job never makes a second round."""

from dataclasses import replace

import pytest

from oracle.config.settings import load_config
from oracle.core.job import Job
from oracle.wiring.chain import open_chain
from oracle.wiring.pipeline import build_pipeline
from tests.fakes.models import FakePanel
from tests.samples import CLAIM, PASSAGE


class CrashError(Exception):
    pass


class Crashing:
    """The real thing, which dies just before or just after one method."""

    def __init__(self, real, method, *, after):
        self._real, self._method, self._after = real, method, after

    def __getattr__(self, name):
        def crash(*arguments, **options):
            if self._after:
                getattr(self._real, name)(*arguments, **options)
            raise CrashError

        return crash if name == self._method else getattr(self._real, name)


@pytest.mark.parametrize("key", [None, "post 1"])
def test_a_job_that_crashed_ends_with_one_round_and_one_panel(ledger, tmp_path, monkeypatch, key):
    with FakePanel() as panel:
        (tmp_path / "verifyme.toml").write_text(panel.toml)
        panel.set_keys(monkeypatch)
        settings, env = load_config()
        pipeline = build_pipeline(settings, env, ledger, open_chain(settings, env, ledger))
        crashes = [("store", "save", True), ("chain", "settle", False), ("chain", "settle", True)]
        crashes += [("store", "remember", True)] if key else []
        for number, (part, method, after) in enumerate(crashes, 1):
            job = Job(CLAIM, (PASSAGE,), again=True, key=key and f"{key} {number}")
            with pytest.raises(CrashError):
                replace(pipeline, **{part: Crashing(getattr(pipeline, part), method, after=after)}).check(job)
            outcome = pipeline.check(job)
            assert outcome.settlement.round == pipeline.chain.read(CLAIM.query_hash).round == number
            assert outcome.settlement.votes[0].record_hash == outcome.record.record_hash
            assert len(panel.openai.asked) == number
