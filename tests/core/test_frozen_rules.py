"""What audits and quorums rest on gives what release 0.1.0 gave, wherever `oracle.language` differs."""

import pytest

from oracle.core.evidence import Passage
from oracle.core.quotes import find_quote
from oracle.core.request import flaw_in


@pytest.mark.parametrize(
    ("quoted", "passage", "is_real"),
    [
        ("It is old.", 'He said "It is big. It is old. It is red." and left.', True),
        ("It closed.", "It opened. It closed. [4] It fell.", True),
        ("It is slow.", "Ask Acme Inc. It is slow.", True),
        ("It closed.", "It closed. and then it fell.", False),
    ],
)
def test_a_short_quote_is_a_whole_sentence_by_the_rules_of_the_record(quoted, passage, is_real):
    assert bool(find_quote(quoted, [Passage(passage)])) is is_real


@pytest.mark.parametrize(
    ("text", "is_declined"),
    [("Don't.", True), ("1,200.5", True), ("a-b", False), ("U.S.", False), ("东", False)],
)
def test_operators_count_the_words_of_a_request_alike(text, is_declined):
    assert bool(flaw_in(text.encode())) is is_declined
