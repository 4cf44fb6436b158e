from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

from oracle.core.claim import Claim
from oracle.core.evidence import Passage
from oracle.core.job import Outcome
from oracle.core.post import Post
from oracle.core.settlement import CountedVote, Settlement
from oracle.feeds.text import ReplyWriter, is_near
from tests import samples

POST = Post("p1", "Rivers", samples.CLAIM.text, "reader")
WRITER = ReplyWriter(True, "https://scan.example/tx/{}".format, "https://oracle.example/{}".format)


def settled(record, verdict=None, operators=1):
    verdict, votes = verdict or record.verdict, (CountedVote("0x1", "0x2"),) * operators
    settlement = Settlement(1, "0xc", record.query_hash, 1, verdict, samples.NOON, 5, "0xabc", votes)
    return Outcome.settled(record.claim, settlement, record, None, reused=False)


def test_a_reply_gives_the_verdict_with_all_that_it_rests_on():
    text = WRITER.verdict(settled(samples.record()), POST)
    assert text.startswith("VerifyMe verdict: TRUE (confidence 90%, 2/3 agreed)")
    for part in (samples.CLAIM.text, "The source says so.", samples.SENTENCE, samples.PASSAGE.url):
        assert part in text
    assert "https://scan.example/tx/0xabc" in text
    assert f"https://oracle.example/{samples.CLAIM.query_hash}" in text


def test_links_can_be_turned_off():
    text = replace(WRITER, links=False).verdict(settled(samples.record()), POST)
    assert "http" not in text
    assert "Danube, example.org" in text
    assert "0xabc" in text


@pytest.mark.parametrize("title", ["notes.md", "/srv/private/notes.md", "C:\\private\\notes.md"])
def test_a_local_file_shows_no_path(title):
    passage = Passage(samples.SENTENCE, "file:///srv/private/notes.md", title)
    text = WRITER.verdict(settled(samples.record(passages=[passage])), POST)
    assert "notes.md" in text
    assert "private" not in text


def test_an_outvoted_operator_gives_the_tally_and_not_its_own_reasons():
    theirs = samples.record(("FALSE",) * 3).verdict
    text = WRITER.verdict(settled(samples.record(), theirs, operators=3), POST)
    assert text.startswith("VerifyMe verdict: FALSE (confidence 90%, 3 judges agreed)")
    assert "3 operators" in text
    assert "The source says so." not in text


def test_markup_in_a_claim_stays_text():
    claim = Claim("<b>x</b> ![a](https://evil.example) **b** `c` _d_ @all &lt; is true.")
    text = WRITER.verdict(settled(samples.record(claim=claim)), POST)
    [inline] = [token for token in MarkdownIt().parse(text) if token.content.startswith("Claim:")]
    assert {child.type for child in inline.children} == {"text"}
    assert claim.text in inline.children[0].content.replace("\u2060", "")
    assert "@all" not in text


def test_a_text_with_one_word_changed_is_near_and_another_text_is_not():
    earlier = ["“Is it raining?” asks a question, and states nothing that sources could confirm."]
    assert is_near(earlier[0].replace("raining", "snowing"), earlier)
    assert not is_near("“Saturn is lovely” is a matter of opinion, which no evidence could settle.", earlier)


def test_a_reply_links_to_no_page_that_strangers_cannot_open():
    private = samples.record(passages=[replace(samples.PASSAGE, url="file:///notes.txt")])
    assert "oracle.example" in WRITER.verdict(settled(samples.record()), POST)
    assert "oracle.example" not in WRITER.verdict(settled(private), POST)
