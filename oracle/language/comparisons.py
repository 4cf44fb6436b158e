"""What a claim says of the things that it names: which is more, by how much, in sum or in rank.

It is read from the claim's outline: its words in lower case, with `R` for each thing that is compared,
`C` for a measure and `N` for a figure, as in "R has N more C than R".
"""

import re
from dataclasses import dataclass

from oracle.language.words import word_set

_MORE = (
    r"more|higher|greater|larger|bigger|longer|taller|heavier|wider|deeper|faster|older|later|dearer|pricier"
    r"|costlier|after|ahead|above|clear|exceed\w*|surpass\w*|out(?:scor|number|sold|sell|earn|weigh|pac|did|do)\w*"
    r"|outstrip\w*|beats?|beaten|tops|topped|leads?|led|edge[sd]?|eclipse[sd]?"
)
_LESS = (
    r"less|fewer|lower|smaller|shorter|lighter|narrower|shallower|slower|younger|newer|earlier|cheaper|before"
    r"|behind|below|short|trail\w*|lag(?:s|ged)?|predate[sd]?|precede[sd]?"
)
_RISE = r"ros?e|rises?|risen|grew|grown?|grows|growth|increase[sd]?|climb(?:s|ed)?|jump(?:s|ed)?|gained|up"
_RISE += r"|raised|boosted|expanded|soared|surged"
_FALL = r"fell|falls?|fallen|drop(?:s|ped)?|decline[sd]?|decrease[sd]?|shr[aiu]nks?|slipped|dipped|down"
_FALL += r"|cuts?|reduced|lowered|slashed|plunged"
_MOST = (
    r"most|highest|greatest|largest|biggest|longest|tallest|heaviest|widest|deepest|oldest|latest|dearest"
    r"|maximum|top|leading|leader|(?<=holds the )record"
)
_LEAST = (
    r"least|fewest|lowest|smallest|shortest|lightest|youngest|newest|earliest|cheapest|minimum|bottom|last"
)
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_FACTORS: dict[str, float] = {
    "twice": 2,
    "double": 2,
    "doubled": 2,
    "triple": 3,
    "tripled": 3,
    "trebled": 3,
    "thrice": 3,
}
_FACTORS |= {"quadrupled": 4, "half": 0.5, "halved": 0.5}
_NO_PERIOD = r"(?! (?:quarter|half|day|week|month|year|season|round|time)\b)"
_OTHERS = r"any(?:one|body)?|every(?:one|body)?|all|the rest|the others"
_NOBODY = r"no one|nobody|none|no other|no(?= \w+ (?:\w+ ){1,5}(?:more|fewer|less|\w+er)\b)"


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b")


CHANGE = _cue(f"{_RISE}|{_FALL}")
CONNECTIVE = _cue(rf"than|as(?! many| much)|compared (?:with|to)|{_MORE}|{_LESS}")
_CUES = {
    "sum": _cue(
        r"add(?:s|ed)? up|total\w*|combine[sd]?|(?:al)?together|between them|sums?|summed|jointly|plus"
        r"|account(?:s|ed)? for|in all|collectively|aggregate|add(?:s|ed|ing)?"
    ),
    "share": _cue(r"N of (?:all|the)|share|(?:account(?:s|ed)? for|ma[kd]es? up)(?! N C)"),
    "mean": _cue(r"average[sd]?|mean"),
    "factor": _cue(
        rf"(?:(?:more|less) than |at least |at most |over |under |about |roughly |nearly |almost )?"
        rf"(?:{'|'.join(_FACTORS)})(?: as \w+)?|N times(?: as \w+|(?= (?:the|that|R|{_MORE})\b))|ratio"
    ),
    "no_less": _cue(r"at least as \w+"),
    "equal": _cue(
        r"same|equal\w*|identical|level|tied|joint"
        r"|as (?:many|much|high|large|big|tall|long|old)"
    ),
    "gap": _cue(r"differences?|differ(?:s|ed)?|gap|margin|separate[sd]?|apart"),
    "each": _cue(r"each|both|apiece|respectively"),
    "others": _cue(rf"than (?:{_OTHERS})(?: (?:the )?others?| else)?|(?:{_OTHERS}) (?:others?|else)"),
    "nobody": _cue(_NOBODY),
    "negated": _cue(r"not|never|no(?= more| fewer| less| \w+er\b)|fail(?:s|ed)? to"),
    "place": _cue(rf"(?:{'|'.join(_ORDINALS)}){_NO_PERIOD}|\d+(?:st|nd|rd|th)|number one"),
    "most": _cue(_MOST),
    "least": _cue(f"(?:{_LEAST}){_NO_PERIOD}"),
    "rise": _cue(_RISE),
    "fall": _cue(_FALL),
    "more": _cue(_MORE),
    "less": _cue(_LESS),
}
# Words that tie a figure to its owner and say nothing more. Any other word may change what is meant.
TYING_WORDS = word_set(
    """a an the of in on at to for by with from as and than s is are was were be been being has have had
    having do does did it its their his her he she they them that those this these who which there when
    comes come came recorded record records registered posted totalled stands stand stood reached reaches
    holds hold held boasts counts number amounts amounted figure according reported reports overall exactly
    compared relative versus vs between among amongst all else home measures measured went out up far well
    much many times while whereas over runs"""
)
# Beside a table these say nothing either, as the column tells what is counted.
PLAIN_WORDS = TYING_WORDS | word_set(
    """next column row rows reads entry entries received receives obtained secured attracted polled got get
    gets made make makes scored score scores scoring scorer managed took take takes taken tallied tally
    collected earned notched racked picked logged amassed accumulated achieved claimed finished finishes
    ended ends sits sat hit netted played plays appeared featured contributed put counted count amount
    figures value listed lists shows show shown credited gives give given table list data sheet chart ranks
    ranked rank ranking place placed places other player players team teams club clubs side season name
    named goes suffered grabbed bagged delivered produced provided dished pair two one any terms belongs ran
    brought generated saw"""
)
_DISTANCE = re.compile(
    rf"\bby (?:a \w+ of )?(N)\b|\b(N) (?:[a-zC]+ ){{0,3}}?(?:{_MORE}|{_LESS}|apart|separates?|{_RISE}"
    rf"|{_FALL}|gap)\b(?<!\bup)|\b(?:{_RISE}|{_FALL}|lead)(?: of)? (N)\b"
    r"|\b(?:difference|gap|margin|lead)\b[^N]*\b(N)\b"
)
_TWO_SIDES = re.compile(
    r"\bR\b.*\b(?:(?<!other )(?<!rather )than|as (?:many|much) (?:\w+ ){0,2}as"
    r"|out(?:scor|number|sold|sell)\w*|exceed\w*|surpass\w*) (?:\w+ ){0,2}R\b"
)
_REFERENCE_FIRST = re.compile(
    r"^[^R]*\b(?:compared (?:with|to)|relative to|than)\b[^R]*R|(?:ed|beaten|done) (?:in C )?by R"
)


@dataclass(frozen=True, slots=True)
class Comparison:
    """`cues` has the words that stood for each kind of cue, and `rest` all the others."""

    outline: str
    cues: dict[str, list[str]]
    rest: tuple[str, ...]

    @classmethod
    def of(cls, outline: str) -> "Comparison":
        cues, rest = {}, re.sub(r"\b(racked|picked|put|ended|notched|chalked) up\b", r"\1", outline)
        rest = re.sub(r"\b(?:falls?|fell) (?=short|behind)", "", rest)
        rest = re.sub(r"\b(?:only|just) N\b", "N", rest)
        outline = rest = re.sub(r"\bequal(?:s|led|ed)?(?: to)? N\b", "N", rest)
        for name, pattern in _CUES.items():
            if found := pattern.findall(rest):
                cues[name], rest = found, pattern.sub(" ", rest)
        return cls(outline, cues, tuple(w for w in rest.split() if not w.isupper()))

    @property
    def unread(self) -> list[str]:
        """The words that were not understood."""
        return [word for word in self.rest if word not in PLAIN_WORDS]

    @property
    def topic(self) -> list[str]:
        """The words that say what the figures are of, where no table's heading does."""
        return [word for word in self.rest if word not in TYING_WORDS]

    def has(self, *names: str) -> bool:
        return any(name in self.cues for name in names)

    def says(self, pattern: str) -> bool:
        return bool(_cue(pattern).search(self.outline))

    @property
    def direction(self) -> int:
        """1 if the first thing named is said to be more than the second, -1 if less, and else 0."""
        sign = self.has("more", "rise") - self.has("less", "fall")
        if self.says(r"less (?:expensive|populous|costly)") or (self.says("outnumbered|beaten") and not sign):
            sign = -1
        return -sign if _REFERENCE_FIRST.search(self.outline) and not self.is_change else sign

    @property
    def has_two_sides(self) -> bool:
        """Whether two names are plainly compared or added."""
        is_sum = self.says("R and R") and self.says("combined|together|in total|between them")
        return is_sum or bool(_TWO_SIDES.search(self.outline))

    @property
    def is_change(self) -> bool:
        return self.has("rise", "fall") or self.says(r"(?:doubl|tripl|trebl|quadrupl|halv)ed")

    @property
    def rank(self) -> tuple[int, int] | None:
        """The end that a place is counted from, 1 for the top and -1 for the bottom, and the place."""
        end = self.has("most") - self.has("least")
        if self.has("nobody"):
            end = 1 if self.has("equal") else self.has("more") - self.has("less")
        elif self.has("others") or (self.says("leads?|led|tops|topped") and not end):
            end = self.direction
        elif self.has("place") and not self.has("most", "least"):
            end = 1
        elif self.has("more", "less", "rise", "fall") and not self.says("leads?|led"):
            return None
        word, *others = self.cues.get("place", ["first"])
        digits = re.sub(r"\D", "", word)
        place = int(digits[:9]) if digits else _ORDINALS.index(word) + 1 if word in _ORDINALS else 1
        return (end, place) if end and not others else None

    @property
    def factor(self) -> str | None:
        """A ratio in words, as a figure: "more than 2" for "more than twice"."""
        said = re.sub(r" as \w+$", "", self.cues.get("factor", [""])[0])
        hedge, _, word = said.rpartition(" ")
        return f"{hedge} {_FACTORS[word]}".strip() if word in _FACTORS else None

    @property
    def roles(self) -> list[str]:
        """For each figure: "by" for a distance, "from" or "to" in a change, "own" after a name, or ""."""
        distances = {found.start(found.lastindex or 0) for found in _DISTANCE.finditer(self.outline)}
        roles = []
        for figure in re.finditer(r"\bN\b", self.outline):
            before = self.outline[: figure.start()].split()
            if before[-1:] in (["from"], ["to"]) and self.is_change:
                roles.append(before[-1])
            elif (before[-2:] == ["R", "s"] and not self.says("N (?:C )?lead")) or before[-2:] == [
                "R",
                "with",
            ]:
                roles.append("own")
            else:
                roles.append("by" if figure.start() in distances else "")
        return roles
