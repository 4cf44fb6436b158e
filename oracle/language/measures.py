"""The different words for one measure, and the headings that need care."""

from oracle.language.stems import term_of
from oracle.language.words import any_of, word_set

# Words that mean the same wherever they stand.
_SAME = (
    "population residents inhabitants populous",
    "employees staff workers workforce headcount employs employ",
    "pupils students enrolment enrollment",
    "revenue turnover",
    "received got polled obtained",
    "price cost costs priced",
    "matches games appearances apps gp",
    "wins victories w",
    "losses lost lose defeats l",
    "draws drew drawn ties d",
    "against conceded",
    "points pts",
    "average avg averaged",
    "percent percentage pct",
    "founded established",
    "height tall",
    "length long",
    "weight weighs weighed mass",
    "depth deep",
    "width wide",
    "age aged old",
)
# Words that point to a measure if the claim names none.
_IMPLIED = {
    "taller tallest higher highest high lower lowest": "height elevation altitude",
    "shorter shortest": "height length distance duration",
    "longer longest": "length distance duration",
    "heavier heaviest lighter lightest outweighs": "weight",
    "deeper deepest shallower": "depth",
    "wider widest narrower": "width",
    "larger largest bigger biggest smaller smallest": "size",
    "faster slower": "speed",
    "older oldest younger youngest newer newest predates": "age founded born built opened",
    "cheaper cheapest dearer dearest pricier costlier expensive costly": "price",
    "people live lives living": "population employees attendance",
    "employed": "employees",
    "outscored outscores outscore scorer scored scoring": "points goals runs score",
    "earned earns outearned paid": "earnings salary pay income",
    "outsold outsells sold": "sales units",
    "medals": "total gold silver bronze",
    "won": "gold silver bronze titles total",
    "games matches": "wins losses draws played",
    "years": "age",
}
_CANONICAL = {term_of(word) or word: group.split()[0] for group in _SAME for word in group.split()}


def measure_term(word: str) -> str:
    """One term for all the words of a measure. A stop word is its own term."""
    term = term_of(word) or word.lower()
    return _CANONICAL.get(term, term)


_IMPLIED_TERMS = {
    word: frozenset(map(measure_term, measures.split()))
    for words, measures in _IMPLIED.items()
    for word in words.split()
}


def implied_measures(word: str) -> frozenset[str]:
    return _IMPLIED_TERMS.get(word.lower(), frozenset())


HEADING_FILLERS = frozenset(
    map(measure_term, word_set("total number no of for the played scored count in as"))
)
PERIOD_HEADING = any_of("years?, season, date, quarter, month, period, week, day, fy")
PERSON_HEADING = any_of(
    "name, player, driver, rider, athlete, person, employee, student, candidate, author, coach, manager, "
    "goalkeeper, bowler, batsman, runner, member, winner"
)
# Here a smaller number is the better one, so "ahead" and "top" mean the opposite, or may.
LOWER_IS_BETTER = any_of(
    "rank, ranking, position, pos, place, seed, time, economy, average, era, handicap, par"
)
PLACE_HEADING = any_of("rank, ranking, position, pos, place, seed")
TOTAL_ROW = any_of("(?:grand |sub-?)?totals?, sum, all, overall, average, mean, median, world")
# "Sudan" is not short for "South Sudan", but "Norlex" is for "Norlex Ltd".
NAME_QUALIFIERS = word_set(
    "north south east west northern southern eastern western new old upper lower great jr sr"
)
NAME_SUFFIXES = word_set("the inc ltd llc plc corp co gmbh ag sa fc afc cf club company corporation group")
