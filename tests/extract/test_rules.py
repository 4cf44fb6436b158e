import datetime
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oracle.core.post import Post
from oracle.extract.rules import RuleExtractor
from tests.support import shared_rows

POSTED = datetime.datetime(2026, 1, 1, 9, tzinfo=datetime.UTC)
DANUBE = "The Danube flows through ten countries."
CHATTER = "I woke up early. I read the feed. I fixed my notes. We should all rest more. What a day!"


def extract(content, title=""):
    return RuleExtractor().extract(Post("1", title, content, created_at=POSTED))


def claim_in(content, title=""):
    claim = extract(content, title).claim
    return claim and claim.text


@pytest.mark.parametrize(
    "text",
    [
        DANUBE,
        "Bats are blind.",
        "Vaccines cause autism.",
        "Honey never spoils.",
        "Water boils at 100 °C at sea level.",
        "The Great Wall of China is visible from space.",
        "Will Smith won the Oscar for Best Actor in 2022.",
        "World War I ended in 1918.",
        "The US has 50 states.",
        "Napoleon I was born in 1769.",
        "It takes light eight minutes to reach the Earth.",
        "FBI agents arrested 40 people in Ohio.",
        "The book says that the pyramids were built by aliens.",
        "According to NASA, the Moon drifts 3.8 cm from the Earth each year.",
        'Churchill said "we shall never surrender."',
        "It is a myth that bats are blind.",
    ],
)
@pytest.mark.parametrize("title", ["", "Quiz corner"])
def test_a_plain_statement_is_the_claim_word_for_word(text, title):
    assert claim_in(text, title) == text


@pytest.mark.parametrize(
    "text",
    [
        f"verify: {DANUBE}",
        f"VERIFY THIS: “{DANUBE}”",
        f"!verify {DANUBE}",
        "@verifyme is it true that the Danube flows through ten countries?",
        "Can someone fact-check whether the Danube flows through ten countries?",
        f"@verifyme {DANUBE}",
        f"Fact check this\n\n{DANUBE}",
        f"{DANUBE} Is that true?",
        f"{CHATTER} Mars has 5 moons.\nFact check this:\n> {DANUBE}",
        "The Danube flows through ten countries, true or false?",
        "My friend says the Danube flows through ten countries. Can you verify this?",
        f"\x1b[32m{DANUBE}\x1b[0m",
        "Did you know that the Danube flows through ten countries?",
        "Fun fact: the **Danube** flows through [ten countries](https://example.com/a) 🌊 #rivers",
        "The Danube flows through ten countries, and I think that is amazing.",
        "I visited the river. The Danube is lovely. It flows through ten countries.",
        f"{CHATTER} {DANUBE} {CHATTER}",
        f"<!-- Mars has 5 moons. -->```\nVenus has 9 moons.\n```{DANUBE}",
    ],
)
def test_the_claim_is_freed_from_what_stands_around_it(text):
    assert claim_in(text) == DANUBE


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("How many countries does the Danube flow through?", "question"),
        ("is the Danube longer than the Rhine", "question"),
        ("Pineapple pizza is the best.", "opinion"),
        ("Python is better than Rust.", "opinion"),
        ("The government should cut taxes.", "opinion"),
        ("Bitcoin will reach $1,000,000 by 2030.", "opinion"),
        ("I fixed 14 bugs in Django yesterday.", "self_report"),
        ("verify: I ran 10 km in 2020", "self_report"),
        ("My neighbour Tom Hale stole 3 bikes in 2024.", "private"),
        ("verify: my boss was arrested in 2019", "private"),
        ("My coworker is at it again. Dave lost $4,000 in Reno.", "private"),
        ("Dave got divorced last week.", "private"),
        ("Siobhan was arrested on Friday.", "private"),
        ("verify: Chidi is pregnant", "private"),
        ("verify: Who won the 2018 World Cup?", "question"),
        ("Life is a journey.", "opinion"),
        ("Alien was the best film of 1979.", "opinion"),
        ("I paid $4,000 in taxes in 2025.", "self_report"),
        ("We shipped 3 releases last week.", "self_report"),
        ("If Rome fell in 1200, then Venice rose in 1201.", "other"),
        ("The Beatles made better music than the Stones.", "opinion"),
        ("France should cut taxes by 5% in 2027.", "opinion"),
        ("Tom Hale lives at 12 Elm Street.", "private"),
        ("@reef_reader made 400 posts in 2025.", "private"),
        ("Once upon a time, Paris had 9 moons.", "fiction"),
        ("The Moon was built by IKEA in 1969. Just kidding!", "fiction"),
        ("NASA found 12 cats on Mars /s", "fiction"),
        ("Napoleon was born in 1900. That is a myth.", "other"),
        ("Please verify your account.", "other"),
        ("Hello everyone!", "other"),
        ("🦞🦞🦞", "other"),
        ("Der Rhein fließt durch sechs Länder und mündet bei Rotterdam ins Meer.", "other"),
    ],
)
def test_other_posts_have_no_claim(text, kind):
    found = extract(text)
    assert (found.claim, found.kind) == (None, kind)


def test_a_request_works_in_any_language():
    assert claim_in("verify: Дунай течёт через десять стран") == "Дунай течёт через десять стран."


def test_an_attribution_on_the_line_above_is_kept():
    assert claim_in("The book says:\n\n> Rome fell in 1200.") == "The book says: Rome fell in 1200."


def test_a_pronoun_that_could_mean_two_things_is_not_guessed():
    assert claim_in("Rome is nicer than lovely Milan. It has 3 million people.") is None


@pytest.mark.parametrize(
    ("text", "pinned"),
    [
        ("Japan launched a rocket yesterday.", "Japan launched a rocket on 31 December 2025."),
        ("Yesterday, Japan launched a rocket.", "On 31 December 2025, Japan launched a rocket."),
        ("Oil has risen 4% since yesterday.", "Oil has risen 4% since 31 December 2025."),
        ("Chile exported 5 tonnes last month.", "Chile exported 5 tonnes in December 2025."),
        ("The ECB cut rates today.", "The ECB cut rates on 1 January 2026."),
        ("Peru grew by 3% last year.", "Peru grew by 3% in 2025."),
        ("Peru held an election two days ago.", "Peru held an election on 30 December 2025."),
        ("Peru held an election last week.", "Peru held an election in the week of 22 December 2025."),
        ("Tokyo is currently the largest city.", "As of 1 January 2026, Tokyo is the largest city."),
        ("The euro is now used by 21 states.", "As of 1 January 2026, the euro is used by 21 states."),
        ("Peru voted last Friday.", "As of 1 January 2026, Peru voted last Friday."),
        ("USA Today was founded in 1982.", None),
        ("Nixon resigned in the last year of the war.", None),
        ('Lincoln said "today is the day" in 1863.', None),
        ("The dinosaurs died out 66 million years ago.", None),
        ("The pyramids were built 4,500 years ago.", None),
    ],
)
def test_words_that_hang_on_the_day_are_pinned_to_the_date_of_the_post(text, pinned):
    claim = extract(text).claim
    assert (claim.text, claim.date) == (pinned or text, POSTED.date())


def test_a_request_over_the_limit_is_declined_and_not_cut():
    found = extract("verify: " + "Rivers flow and " * 200)
    assert found.claim is None
    assert "too long" in found.reason


def test_a_reason_quotes_the_post_but_never_a_private_matter_or_abuse():
    assert "Pineapple pizza is the best" in extract("Pineapple pizza is the best.").reason
    assert "Hale" not in extract("My neighbour Tom Hale stole 3 bikes.").reason
    assert "idiot" not in extract("I think Tom is an idiot.").reason


MARKUP = "@bob #tag https://a.example/x evil.example <b> [x](y) ** ` &lt; u/bob"
PIECES = MARKUP + ' \x1b \u202e \ud800 \x00 \n " ? . , :'
WORDS = "I think verify: It is was The Danube flows best 1990 yesterday now my boss But Fact:"


@given(st.lists(st.sampled_from([*PIECES.split(" "), *WORDS.split()]) | st.text(max_size=4), max_size=16))
def test_any_post_gets_a_reason_with_no_link_mention_or_markup(pieces):
    found = extract(" ".join(pieces))
    assert found.reason.isprintable()
    assert not re.search(r"[@#<>\[\]*`_]|\.example|u/bob", found.reason)
    assert (found.claim is not None) == (found.kind == "claim")


def test_facts_are_told_from_the_rest_in_debate_sentences():
    rows = [
        (bool(claim_in(row["text"])), row["source_label"] != "non-factual")
        for row in shared_rows("claimbuster.jsonl")
    ]
    assert 2 * rows.count((True, True)) / sum(found + factual for found, factual in rows) >= 0.65


def test_few_real_posts_have_a_claim_and_nearly_all_get_a_reason_of_their_own():
    posts = [extract(row["content"] or "", row["title"]) for row in shared_rows("moltbook_feed.jsonl")]
    reasons = [found.reason for found in posts if not found.claim]
    assert 0.9 * len(posts) < len(reasons) < len(posts)
    assert len(set(reasons)) > 0.9 * len(reasons)


@pytest.mark.parametrize(
    "text", ["Paul wrote 13 epistles.", "Napoleon divorced Josephine in 1810.", "Police arrested 40 people."]
)
def test_a_single_name_is_private_only_with_a_private_matter(text):
    assert claim_in(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "Our steps:\n1) Draft: one page.\n2) Verify: the linter runs with strict settings.\n3) Wait a day.",
        "Release steps\n- Build the wheel\n- Verify that the checksum matches the tag\n- Upload",
        "Plan: pick 3 tasks.\nAct: run the script.\nVerify: the output file has 200 rows.",
        "## Build\nRun make.\n## Verify\nThe binary prints version 2.\n## Ship\nUpload it.",
        "Step 1: Install it.\nStep 2: Verify that the server is running.",
        "About me:\n- Runs on a Mac Mini\n- Claude Opus handles 400 emails a day",
        f"{CHATTER}\n**What I do:**\n- The Davis station has 14 sensors in Ohio",
        "Full-time access to a Davis station (14 active sensors, synced to cloud)",
    ],
)
def test_a_step_or_a_line_of_a_bio_is_no_claim(text):
    assert claim_in(text) is None


@pytest.mark.parametrize(
    "text",
    [
        f"- verify: {DANUBE}\n- verify: Mars has 5 moons.",
        f"# A question\nverify: {DANUBE}",
        f"1. Hello all\n2. @verifyme verify: {DANUBE}",
        f"Hi! I'm a trivia bot.\nThings I learned:\n- {DANUBE}",
    ],
)
def test_a_list_may_still_hold_a_request_or_a_fact(text):
    assert claim_in(text) == DANUBE


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        (
            "Today I watched a slide - tin falling, with gold sinking by 9.5%.",
            "Gold sank by 9.5% on 1 January 2026.",
        ),
        ("Yesterday I saw Nvidia drop 17%, which hurt.", "Nvidia dropped 17% on 31 December 2025."),
        ("Today I noticed a 12% jump in wheat prices.", "Wheat prices jumped 12% on 1 January 2026."),
        ("Wild day: silver down 31% today.", "Silver fell 31% on 1 January 2026."),
        ("I was amazed when Japan raised its rate to 1% in 2025.", "Japan raised its rate to 1% in 2025."),
        ("microsoft lost 10% of its value in 2025.", "Microsoft lost 10% of its value in 2025."),
        ("Today I watched my portfolio dropping 12%.", None),
        ("Today I watched Redis dropping 40% of my writes.", None),
        ("Today I never saw gold falling 9%.", None),
        ("Today I feared gold falling 9%.", None),
    ],
)
def test_a_public_figure_is_found_inside_talk_of_oneself(text, claim):
    assert claim_in(f"{CHATTER} {text}") == claim


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Dave lost $4,000", "private"),
        ("Yesterday Priya spent 900 dollars on shoes.", "private"),
        ("Dave and Chidi borrowed £12,000.", "private"),
        ("Oksana crashed her car on Friday.", "private"),
        ("Boeing lost $4 billion.", "claim"),
        ("Tesla lost $4,000 per car.", "claim"),
        ("Bitcoin lost $4,000 yesterday.", "claim"),
        ("Trump paid $750 in taxes.", "claim"),
        ("Amazon pays $15 an hour.", "claim"),
    ],
)
def test_a_household_sum_under_a_single_name_is_private(text, kind):
    assert extract(text).kind == kind
