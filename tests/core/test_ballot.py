import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oracle.core.ballot import cast_ballot
from oracle.core.evidence import Passage
from oracle.core.quotes import find_quote
from oracle.core.reply import Answer, Opinion, parse_opinion
from tests.samples import PASSAGE, SENTENCE, reply

GOOD = json.dumps({"answer": "TRUE", "confidence": 80, "quotes": [SENTENCE], "mood": {"answer": "FALSE"}})
SOURCE = Passage(
    "Penguins are unable to fly very far. It’s “cold” there, with 10,000 nests in all. Ice melts."
)

lines = st.lists(st.text(st.characters(categories=["L", "N", "P"]), min_size=1), max_size=3).map(tuple)


def ballot_for(text, **options):
    return cast_ballot(replace(reply(), text=text), [PASSAGE], **options)


@given(st.builds(Opinion, st.sampled_from(Answer), st.integers(0, 100), lines, lines, st.just("Because.")))
def test_an_opinion_reads_back_through_prose_and_fences(opinion):
    assert parse_opinion(f"Sure {{see below}}:\n```json\n{opinion.to_json()}\n```\nDone.") == opinion


@given(st.text() | st.text('{}[]":, answerconfidTRUE019\\'))
def test_any_reply_gives_a_ballot_with_an_answer_or_an_error(text):
    ballot = ballot_for(text)
    assert (ballot.answer is None) == (ballot.error is not None)
    assert not ballot.down


@given(st.integers(0, len(GOOD) - 1))
def test_a_reply_cut_off_anywhere_fails(length):
    assert ballot_for(GOOD[:length]).answer is None


@pytest.mark.parametrize(
    "text",
    [
        "I cannot help with that.",
        '{"answer": "TRUE"}',
        '{"answer": "MAYBE", "confidence": 50}',
        '{"answer": true, "confidence": 50}',
        *(
            f'{{"answer": "TRUE", "confidence": {value}}}'
            for value in (101, -1, 0.9, "true", "NaN", '"high"')
        ),
        '{"answer": "TRUE", "answer": "FALSE", "confidence": 50}',
        GOOD + '{"answer": "FALSE", "confidence": 80}',
        '{"a":' * 100_000,
    ],
    ids=lambda text: text[-40:],
)
def test_a_doubtful_reply_is_a_failed_ballot(text):
    assert ballot_for(text).answer is None


@pytest.mark.parametrize(
    "text", [GOOD + GOOD, f'<think>{{"answer": "FALSE", "confidence": 1}}</think>{GOOD}']
)
def test_a_repeated_object_and_a_models_thinking_are_no_conflict(text):
    assert (ballot_for(text).answer, ballot_for(text).confidence) == (Answer.TRUE, 80)


def test_a_reported_error_fails_the_ballot_whatever_the_text():
    assert cast_ballot(replace(reply(), error="cut off"), [PASSAGE]).answer is None


@pytest.mark.parametrize(
    ("quoted", "found"),
    [
        ("UNABLE  to\nfly very", "unable to fly very"),
        ("\"it's 'cold' there, with\"", "It’s “cold” there, with"),
        ("Ice melts.", "Ice melts."),
        ("ice melts", "Ice melts"),
        ("to fly very", None),
        ("able to fly very far", None),
        ("cold there, with 10", None),
        ("It's cold there, with 10", None),
        ("Penguins are able to fly very far.", None),
        ("", None),
        ('"."', None),
    ],
)
def test_a_quote_is_a_sentence_or_four_whole_words_of_a_passage(quoted, found):
    quote = find_quote(quoted, [PASSAGE, SOURCE], format=1)
    assert (quote and quote.text) == found
    assert bool(find_quote(quoted, [PASSAGE, SOURCE])) == bool(found)


@pytest.mark.parametrize(
    ("text", "quoted", "counts"),
    [
        ("History\nThe town is old.", "History", False),
        ("It grew.\nEarly years\nThe town is old.", "Early years", False),
        ("Early Life\nBorn in a barn", "Early Life", False),
        ("## Health risks\n- none known", "## Health risks", False),
        ("Key facts:\nIt is old", "Key facts:", False),
        ("History\nEarly years\nThe town is old.", "History Early years", False),
        ("Introduction", "Introduction", False),
        ("Ice melts\nIn spring it all goes. Ice melts.", "Ice melts", True),
        ("History\nIt burned.\nThe town is old.", "It burned", True),
        ("Is it safe?\nNo.\nIt never was.", "No.", True),
        ("He said: “Go on.”\n“Stop!”\nThey did.", "Stop!", True),
        ("Ice melts", "Ice melts", True),
        ("Cats purr\nDogs bark", "Cats purr", True),
        ("- Cats purr\nThat is all.", "- Cats purr", True),
        ("Capital: Paris\nFrance is large.", "Capital: Paris", True),
        ("雪は白い。\n空は青い。", "雪は白い", True),
    ],
)
def test_a_short_heading_is_no_quote_but_a_short_sentence_is(text, quoted, counts):
    assert bool(find_quote(quoted, [Passage(text)])) == counts


@given(st.lists(st.text("abcßİé", min_size=1), min_size=4, max_size=12), st.data())
def test_any_four_words_are_found_at_their_place(words, data):
    start = data.draw(st.integers(0, len(words) - 4))
    passage = Passage(" ".join(words))
    quote = find_quote("  ".join(words[start : start + 4]).upper(), [passage])
    assert passage.text[quote.start : quote.end] == quote.text


def test_a_firm_answer_on_an_invented_quote_counts_as_unverifiable():
    ballot = cast_ballot(reply("FALSE", quote="The Danube crosses two countries."), [PASSAGE])
    assert (ballot.answer, ballot.confidence, ballot.quotes) == (Answer.UNVERIFIABLE, 0, ())
    assert ballot.invented_quotes == ("The Danube crosses two countries.",)


def test_the_quote_rule_can_be_turned_off_and_the_quote_is_still_marked():
    ballot = cast_ballot(reply("FALSE", quote="Made up out of nothing."), [PASSAGE], require_quotes=False)
    assert (ballot.answer, ballot.confidence, ballot.quotes) == (Answer.FALSE, 90, ())
    assert ballot.invented_quotes
