import unicodedata

import pytest
from eth_utils import keccak
from hypothesis import given
from hypothesis import strategies as st

from oracle.core.claim import Claim, canonical_text, parse_claim_or_hash
from oracle.core.errors import InputError
from oracle.core.evidence import origin_of

tricky_text = st.text(
    st.sampled_from("ae \t\n\u00a0\u2003\u200b\u200d\ufeff\u00ad\u0301\u0323é") | st.characters()
)


@given(tricky_text)
def test_canonical_text_is_a_fixed_point_in_nfc(text):
    canonical = canonical_text(text)
    assert canonical_text(canonical) == canonical == unicodedata.normalize("NFC", canonical)


@given(tricky_text, st.integers(0, 20), st.sampled_from("\u200b\u200e\u2060\ufeff\u00ad"))
def test_invisible_characters_and_decomposition_change_nothing(text, at, invisible):
    decomposed = unicodedata.normalize("NFD", text)
    assert canonical_text(f" {decomposed[:at]}{invisible}{decomposed[at:]}\n") == canonical_text(text)


def test_the_hash_is_keccak_of_the_canonical_text_with_case_and_punctuation_kept():
    claim = Claim("  The Cafe\u0301\u200b  is\tOPEN, “really”.\n")
    assert claim.text == "The Café is OPEN, “really”."
    assert claim.query_hash == "0x" + keccak(text=claim.text).hex()


@pytest.mark.parametrize(
    ("text", "cause"), [("", "empty"), (" \u200b\n", "empty"), ("x" * 2001, "2,001"), ("a\udc80", "not text")]
)
def test_an_unusable_claim_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        Claim(text)


def test_the_limit_counts_the_canonical_text():
    assert len(Claim("x" * 2000 + "  \u200b").text) == 2000


def test_a_hash_stands_for_its_claim():
    text, query_hash = parse_claim_or_hash(" Water  boils. ")
    assert text == "Water boils."
    assert parse_claim_or_hash(query_hash.upper()) == (None, query_hash)


@pytest.mark.parametrize(
    ("url", "origin"),
    [
        ("https://news.BBC.co.uk:443/a", "bbc.co.uk"),
        ("https://web.archive.org/web/20210101000000im_/http://www.reuters.com/x", "reuters.com"),
        ("https://web.archive.org/web/2021/https://archive.ph/2020/https://apnews.com/", "apnews.com"),
        ("https://a.b.paper.unlisted/x", "paper.unlisted"),
        ("http://127.0.0.1:8000/a", "127.0.0.1"),
        ("file:///docs/report.pdf#page=3", "file:///docs/report.pdf"),
        ("http://[broken", "unknown"),
        (None, "unknown"),
    ],
)
def test_an_origin_is_the_file_or_the_publisher(url, origin):
    assert origin_of(url) == origin
