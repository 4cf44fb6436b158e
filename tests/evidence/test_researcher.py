import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oracle.config.environment import Environment
from oracle.config.settings import Settings, read_settings
from oracle.core.claim import Claim
from oracle.core.errors import ConfigError
from oracle.core.evidence import Passage
from oracle.core.post import Post
from oracle.evidence.pieces import WHOLE_CHARACTERS, cut
from oracle.evidence.providers.local import PoolProvider
from oracle.evidence.queries import queries_for
from oracle.wiring.evidence import build_researcher
from tests.evidence import retrieval
from tests.evidence.support import DANUBE, FACT, filler, researcher, texts
from tests.fakes.search import FakeSearxng, Hit
from tests.support import shared_rows

WITNESSES = [
    FACT,
    "Ten countries lie on the Danube as it flows to the sea.",
    "From its source the Danube flows east, and ten countries share its banks.",
    "No fewer than ten countries have a stretch where the Danube flows.",
    "Shipping on the Danube links ten countries, wherever the water flows deep enough.",
]


def gather(hits, claim=DANUBE, exclude=(), **settings):
    with FakeSearxng(hits) as searxng:
        return researcher(searxng, **settings).gather(claim, exclude)


def in_pool(claim, *pages):
    pool = PoolProvider([Passage(text, f"https://site{n}.org/") for n, text in enumerate(pages)])
    return researcher(providers=[pool]).gather(Claim(claim))


def origins(evidence):
    return [passage.origin for passage in evidence.passages]


def test_the_queries_are_the_claim_its_subject_and_a_refutation():
    assert queries_for(Claim("Albert Einstein was born in Paris in 1901.")) == [
        "Albert Einstein was born in Paris in 1901",
        "Albert Einstein born",
        "Albert Einstein born Paris fact check false",
    ]


def test_each_search_is_recorded_and_junk_is_dropped():
    evidence = gather([Hit("Cheap flights to many countries."), Hit(FACT), Hit("A recipe for soup.")])
    assert texts(evidence) == [FACT]
    assert [(found.provider, found.query, found.results) for found in evidence.searches] == [
        ("searxng", query, 3) for query in queries_for(DANUBE)
    ]


def test_only_a_web_engines_first_result_is_kept_when_no_word_matches():
    other_words = "Die Donau durchfließt zehn Staaten."
    assert texts(gather([Hit(other_words), Hit("A recipe for soup.")])) == [other_words]
    assert texts(in_pool(DANUBE.text, other_words, filler(3))) == []


@pytest.mark.parametrize(
    ("claim", "fact"),
    [
        ("Zurich's bridges were built by the U.S.", "A bridge in Zürich? The US did the building."),
        ("Nineteen ships sank with 1200 tons.", "In all 19 were sunk, and 1,200 went down."),
        ("多瑙河流经十个国家。", "据记载多瑙河一共流经十个国家和地区。"),
    ],
)
def test_a_fact_is_found_in_another_spelling(claim, fact):
    assert texts(in_pool(claim, filler(30), fact)) == [fact]


def test_a_page_that_repeats_a_false_claim_does_not_push_out_the_truth():
    claim, truth = "Albert Einstein was born in Paris in 1901.", "Albert Einstein was born in Ulm in 1879."
    hits = [Hit(f"{claim} {claim}", "https://planted.org/", claim), Hit(truth, "https://real.org/")]
    assert truth in texts(gather(hits, Claim(claim)))


def test_ten_copies_of_a_page_are_one_source():
    page = f"{FACT}\n{filler(5)}\n{WITNESSES[1]}\n{filler(5, seed=1)}"
    copies = [Hit(f"Mirror {n} presents\n{page}", f"https://copy{n}.org/") for n in range(10)]
    evidence = gather([*copies, Hit(WITNESSES[2], "https://other.org/")])
    assert set(origins(evidence)) == {"copy0.org", "other.org"}


@pytest.mark.parametrize("change", [("ten", "nine"), ("flows", "never flows")])
def test_a_copy_with_the_fact_changed_does_not_push_out_the_original(change):
    page = f"{FACT} {filler(1)}"
    evidence = gather([Hit(page.replace(*change), "https://forged.org/"), Hit(page, "https://real.org/")])
    assert set(origins(evidence)) == {"forged.org", "real.org"}


def test_one_sentence_pasted_into_ten_pages_is_one_source():
    hits = [Hit(f"{filler(1, n)} {FACT} {filler(1, n + 10)}", f"https://copy{n}.org/") for n in range(10)]
    assert len(gather(hits).passages) == 1


def test_a_page_that_quotes_another_to_deny_it_is_no_copy():
    hits = [Hit(FACT, "https://first.org/"), Hit(f"{FACT} That is false.", "https://checker.org/")]
    assert set(origins(gather(hits))) == {"first.org", "checker.org"}


def test_one_origin_cannot_fill_the_evidence_even_through_an_archive():
    hits = [Hit(text, f"https://s{n}.loud.org/") for n, text in enumerate(WITNESSES[:3])]
    hits += [Hit(WITNESSES[3], "https://web.archive.org/web/2020/https://loud.org/a")]
    hits += [Hit(WITNESSES[4], "https://quiet.org/")]
    assert sorted(origins(gather(hits, max_per_origin=2))) == ["loud.org", "loud.org", "quiet.org"]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"block_domains": ["https://www.A.org/"]}, {"b.gov", "nota.org"}),
        ({"allow_domains": ["gov"]}, {"b.gov"}),
        ({"allow_domains": ["org"], "block_domains": ["*.a.org"]}, {"nota.org"}),
        ({"domain_weights": {"b.gov": 3}, "max_passages": 1}, {"b.gov"}),
        ({"domain_weights": {"org": 0}}, {"b.gov"}),
    ],
)
def test_domains_are_allowed_blocked_and_weighted(settings, expected):
    urls = [
        "https://news.a.org./",
        "https://archive.ph/2020/https://a.org/",
        "https://b.gov/",
        "https://nota.org/",
    ]
    hits = [Hit(text, url) for text, url in zip(WITNESSES, urls, strict=False)]
    assert set(origins(gather(hits, **settings))) == expected


def test_the_post_its_mirrors_and_our_replies_are_never_evidence():
    content = f"{DANUBE.text} I heard it from a boatman last night and could hardly believe my ears."
    post = Post("0b0e7a52-1111-4c1d", "Check this", content, url="https://www.feed.org/p/7")
    hits = [
        Hit(WITNESSES[1], "http://feed.org/p/7/?sort=new#top"),
        Hit(WITNESSES[2], "https://reader.org/post/0b0e7a52-1111-4c1d"),
        Hit(f"Seen today: {content}", "https://mirror.org/"),
        Hit(f"VerifyMe verdict: TRUE. {WITNESSES[3]}", "https://elsewhere.org/"),
        Hit(DANUBE.text, "https://feed.org/p/77"),
    ]
    assert [passage.url for passage in gather(hits, exclude=[post]).passages] == ["https://feed.org/p/77"]


MYTH = "The Great Wall of China is visible from the Moon with the naked eye."
PADDING = (
    "Tour guides repeat it to visitors, and it has stood in school books for the better part of a century."
)


@pytest.mark.parametrize(
    ("section", "context"),
    [
        (f"{MYTH} {PADDING}\nThis is not true. Nobody has seen it.", "This is not true."),
        (f"Myth:\n{MYTH} {PADDING}\nFact:\nIt is far too narrow for that.", "far too narrow"),
        (f"{filler(1, 7)} Here is a hoax that will not die.\n{MYTH}", "a hoax"),
        (f"Common misconceptions\n{filler(3, 7)}\n{MYTH}", "Common misconceptions"),
        (f"{MYTH}\n{filler(6, 7)}\nOur rating: False", "Our rating: False"),
    ],
    ids=["next paragraph", "myth and fact", "lead-in", "heading", "distant ruling"],
)
def test_a_claim_that_a_page_repeats_keeps_its_refutation(section, context):
    evidence = in_pool(MYTH, f"{filler(5)}\n{section}\n{filler(5, 1)}")
    repeating = [text for text in texts(evidence) if MYTH in text]
    assert repeating
    assert all(context in text for text in repeating)


def test_a_heading_about_myths_ends_with_its_section():
    page = f"Myths\n{filler(3)}\nCourse\n{FACT}\n{filler(3, 1)}"
    assert "Myths" not in texts(in_pool(DANUBE.text, page))[0]


@given(
    st.lists(
        st.sampled_from(["word ", "Myth: ", "It is false. ", "\n", "x" * 700, "Title\n", "。"]),
        min_size=20,
        max_size=200,
    )
)
def test_cutting_loses_nothing_and_keeps_pieces_small(parts):
    text = "".join(parts)
    pieces = [piece.text for piece in cut(Passage(text))]
    assert all(0 < len(piece) <= WHOLE_CHARACTERS for piece in pieces)
    remaining = iter("".join(pieces))
    assert all(character in remaining for character in "".join(text.split()))


def test_given_evidence_that_fits_is_kept_whole_and_in_order():
    whole = [Passage(text, "https://a.org/") for text in (filler(6), *WITNESSES, "Off the topic.", "Also.")]
    evidence = researcher(providers=[], block_domains=["a.org"]).select(
        DANUBE, [*whole, Passage(FACT), Passage(" ")]
    )
    assert (evidence.passages, evidence.searches) == (tuple(whole), ())


def test_given_evidence_over_the_budget_is_cut_to_its_best_pieces():
    text = "\n".join(
        f"{filler(3, seed)}\n{witness} {filler(1, seed + 9)}" for seed, witness in enumerate(WITNESSES)
    )
    chosen = texts(researcher(providers=[], max_characters=1200).select(DANUBE, [Passage(text)]))
    assert FACT in chosen[0]
    assert 1 < len(chosen) < len(WITNESSES)
    assert sum(map(len, chosen)) <= 1200


def test_a_folder_is_searched_as_it_is_now(tmp_path):
    folder = tmp_path / "notes"
    settings = Settings.model_validate({"search": [{"provider": "folder", "path": folder}]})
    with pytest.raises(ConfigError, match="There is no folder"):
        build_researcher(settings, Environment({}))
    folder.mkdir()
    asking = build_researcher(settings, Environment({}))
    assert texts(asking.gather(DANUBE)) == []
    for text in WITNESSES[:2]:
        (folder / "river.txt").write_text(text)
        assert texts(asking.gather(DANUBE)) == [text]
    shutil.rmtree(folder)
    assert asking.gather(DANUBE).every_search_failed


@pytest.mark.parametrize(
    ("toml", "advice"),
    [
        ('[[search]]\nprovider = "folder"', "needs a path"),
        ('[[search]]\nprovider = "searxng"', "Add base_url"),
        ('[[search]]\nprovider = "brave"\npath = "x"', "takes no path"),
        ('[evidence]\nblock_domains = ["a.org/news"]', "no path"),
        ("[evidence]\nmin_origins = 9", "over max_passages"),
    ],
)
def test_a_setting_that_cannot_work_is_refused(tmp_path, toml, advice):
    (tmp_path / "verifyme.toml").write_text(toml)
    with pytest.raises(ConfigError, match=advice):
        read_settings(tmp_path / "verifyme.toml")


@pytest.mark.parametrize("name", ["averitec.jsonl", "factcheck_gpt.jsonl"])
def test_real_claims_find_their_own_passages_in_a_pool(name):
    found = retrieval.in_a_pool(shared_rows(name))
    assert found["any"] >= 0.8
    assert found["precision"] >= 0.4


@pytest.mark.parametrize(
    ("claim", "subject"),
    [
        ("The Eiffel Tower is in Berlin.", "Eiffel Tower"),
        ("The Bank of England is in Leeds.", "Bank England"),
    ],
)
def test_one_query_leaves_out_the_name_that_may_be_wrong(claim, subject):
    assert subject in queries_for(Claim(claim))
