import datetime

from oracle.core.job import Judgement
from oracle.core.reply import Answer
from oracle.ledger import Ledger, migrations
from oracle.ledger.catalog import Catalog, Filter
from oracle.ledger.verdicts import Verdicts
from tests import samples
from tests.web.support import CONSUMER, judged, settle, store

RIVER, MOONS, CAFE, CHINA = (
    "The Danube flows for 2,850 km.",
    "Mars has five moons.",
    "Café Müller opened in 1978.",
    "长江是中国最长的河流。",
)


def claims(catalog, **wanted):
    return [entry.claim for entry in catalog.find(Filter(**wanted)).entries]


def test_search_finds_claims_by_their_words_quotes_and_sources_and_filters_narrow_it(either_ledger):
    river = settle(either_ledger, RIVER, day=2, author="ada")
    settle(
        either_ledger, MOONS, answer="FALSE", quote="Phobos and Deimos orbit it.", url="https://nasa.gov/m"
    )
    settle(either_ledger, CAFE, day=1, quote="It is a dance piece.", title="Pina Bausch")
    settle(either_ledger, CHINA, day=3, quote="It is very long indeed.")
    catalog, march_2 = Catalog(either_ledger, sees_all=False), datetime.date(2026, 3, 2)

    assert claims(catalog) == [CHINA, RIVER, CAFE, MOONS]
    for words, found in {
        "Does the DANUBE flow?": [RIVER],
        "2850": [RIVER],
        "moon": [MOONS],
        "deimos": [MOONS],
        "nasa.gov": [MOONS],
        "bausch": [CAFE],
        "cafe muller": [CAFE],
        "长江": [CHINA],
        "danube moons": [],
        "the": [],
        'mars* "(': [MOONS],
        "mars'; -- %s :x \0 \ud800 danube": [],
        river.query_hash.upper(): [RIVER],
        river.record_hash: [RIVER],
    }.items():
        assert claims(catalog, words=words) == found, words
    assert claims(catalog, answer=Answer.FALSE) == [MOONS]
    assert claims(catalog, author="ada", words="danube") == [RIVER]
    assert claims(catalog, since=march_2, until=march_2) == [CAFE]
    assert claims(catalog, words="mars", since=march_2) == []
    assert len(claims(catalog, since=datetime.date.min, until=datetime.date.max)) == 4


def test_pages_hold_each_verdict_once_though_all_share_a_second_and_more_arrive(either_ledger):
    texts = [f"Lake number {number} is deep." for number in range(7)]
    for text in texts:
        settle(either_ledger, text)
    catalog, seen, before = Catalog(either_ledger, sees_all=False), [], None
    for number in range(3):
        page = catalog.find(Filter("lake"), before=before, limit=3)
        seen, before = seen + [entry.claim for entry in page.entries], page.before
        settle(either_ledger, f"A new lake, {number}, was found.")
    assert (seen, before) == (texts[::-1], None)


def test_a_new_round_replaces_the_entry_and_its_words_and_the_old_one_stays_readable(either_ledger):
    catalog = Catalog(either_ledger, sees_all=False)
    first = settle(either_ledger, MOONS, quote="A rumour says as much.")
    assert claims(catalog, words="rumour") == [MOONS]
    settle(either_ledger, MOONS, answer="FALSE", round=2, day=1)
    [entry] = catalog.find(Filter()).entries
    assert (entry.answer, entry.round, claims(catalog, words="rumour")) == ("FALSE", 2, [])
    assert catalog.case(first.query_hash, 1).outcome.record == first
    assert catalog.case(first.query_hash, 3) is None


def test_a_real_chain_outranks_and_hides_trials_on_a_development_chain(either_ledger):
    stranger, operator = (Catalog(either_ledger, sees_all=sees_all) for sees_all in (False, True))
    trial = settle(either_ledger, RIVER)
    assert claims(stranger) == [RIVER]
    real = settle(either_ledger, MOONS, answer="FALSE", chain_id=1)
    later_trial = settle(either_ledger, MOONS, day=1)
    assert (claims(stranger), len(claims(operator))) == ([MOONS], 2)
    assert stranger.case(real.query_hash).outcome.record == real
    assert [stranger.record(it.record_hash) for it in (real, trial, later_trial)] == [real.data, None, None]


def test_strangers_get_a_record_once_it_is_voted_and_not_before(ledger):
    catalog, record = Catalog(ledger, sees_all=False), judged(RIVER)
    Verdicts(ledger).save(Judgement(record))
    assert catalog.record(record.record_hash) is None
    Verdicts(ledger).save(Judgement(record, 1), scope=f"1:{CONSUMER}")
    assert catalog.record(record.record_hash) == record.data


def test_a_claim_that_was_only_looked_for_in_ones_own_files_is_private(ledger):
    record = store(ledger, samples.record(passages=()))
    catalog = Catalog(ledger, sees_all=False)
    assert (claims(catalog), catalog.record(record.record_hash)) == ([], None)


def test_verdicts_from_before_the_listing_existed_are_listed_after_the_upgrade(home, monkeypatch):
    with monkeypatch.context() as older:
        upgrade = migrations.upgrade
        older.setattr(migrations, "upgrade", lambda connection: upgrade(connection, "0008"))
        settle(Ledger(home), RIVER)
    assert claims(Catalog(Ledger(home), sees_all=False), words="danube") == [RIVER]
