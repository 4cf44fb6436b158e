"""Puts names for "he", "it" and "the company", where what was read so far leaves no doubt."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from oracle.documents.phrases import Phrases, phrases_of
from oracle.extract.standalone import dangling_word
from oracle.language.grammar import Word
from oracle.language.tags import lexicon
from oracle.language.words import word_set

_SEX = {"he": "he", "his": "he", "she": "she", "her": "she"}
_POSSESSIVES = word_set("his her its their")
_PRONOUNS = _POSSESSIVES | word_set("he she it they")
_BE = word_set("is are was were")
_INSIDE_A_NAME = word_set("the of de da van von der for and")
_FIRMS = word_set("company firm business group organisation organization corporation startup")
_FIRM_ENDINGS = word_set("inc ltd llc plc corp corporation company co gmbh ag group holdings")
_NOT_PEOPLE = _FIRM_ENDINGS | word_set(
    """university college institute school bank party court press river lake mount mountain island city
    states kingdom republic new north south east west san los park prize award war airlines motors systems"""
)
_PEOPLE = re.compile(r"\w+(?:ist|ian)|author|writer|poet|actor|actress|professor|president|painter|singer")
_THE_NOUN = re.compile(r"\b(?:[Tt]he|This) (?P<noun>[a-z]+)\b(?!-)")
_MOST_SUBJECT_WORDS = 10


@dataclass(frozen=True, slots=True)
class _Thing:
    text: str
    is_name: bool = False
    is_plural: bool = False
    may_be_person: bool = False


class References:
    """Give it every heading and statement in the order of the text."""

    def __init__(self) -> None:
        self._topic: _Thing | None = None
        self._has_rival = False
        self._person: str | None = None
        self._sexes: dict[str, str] = {}
        self._kinds: dict[str, str] = {}

    def enter_section(self, heading: str) -> None:
        """A heading that is a name is what the section is about. Any other changes only what "it" is."""
        said = phrases_of(heading)
        self._topic, self._has_rival = None, False
        is_plain_word = len(said.words) == 1 and heading.lower() in lexicon()
        if _is_name(said.words) and not is_plain_word:
            self._topic = _thing(heading, said.words)
            self._person = heading if _is_full_name(said.words) else self._person

    def resolve(self, statement: str) -> str:
        statement = self._name_nouns(self._name_pronoun(statement))
        self._note(phrases_of(statement))
        return statement

    def _name_pronoun(self, statement: str) -> str:
        said = phrases_of(statement)
        # Without a comma, the subject of "In 1903 she won" does not come first.
        places = range(said.first, min(said.verb or 1, len(said.words)))
        at = next((at for at in places if said.words[at].lower in _PRONOUNS), None)
        if at is None or (at > said.first and said.words[at - 1].tag != "CD"):
            return statement
        pronoun, (start, end) = said.words[at].lower, said.spans[at]
        # In "When Pierre died, she …" and "It is true that …", it may point at nothing before the sentence.
        opens_with_clause = any(word.tag == "VBD" for word in said.words[:at]) and pronoun not in _SEX
        if opens_with_clause or (pronoun == "it" and not dangling_word(statement[start:])):
            return statement
        if (name := self._referent(pronoun)) is None or statement[end : end + 1] in ("'", "’"):
            return statement
        return _put(statement, start, end, _owning(name) if pronoun in _POSSESSIVES else name)

    def _referent(self, pronoun: str) -> str | None:
        if sex := _SEX.get(pronoun):
            if self._person and self._sexes.setdefault(self._person, sex) == sex:
                return self._person
            return None
        topic = self._topic
        if topic is None or topic.text in self._sexes:
            return None
        if pronoun in ("they", "their"):
            return topic.text if topic.is_plural else None
        return None if topic.is_plural or self._has_rival else topic.text

    def _name_nouns(self, statement: str) -> str:
        """ "The river" is "the Danube" once the text has said that the Danube is one."""
        said = phrases_of(statement)
        for found in _THE_NOUN.finditer(statement):
            name = self._kinds.get("company" if found["noun"] in _FIRMS else found["noun"])
            after = next(
                (w for w, (at, _) in zip(said.words, said.spans, strict=True) if at >= found.end()), None
            )
            is_subject = said.subject_text == found[0]
            stands_alone = is_subject or after is None or after.text == "'s"
            if name and stands_alone and name.removeprefix("The ") not in statement:
                return _put(statement, *found.span(), name)
        return statement

    def _note(self, said: Phrases) -> None:
        subject, predicate = said.subject, said.predicate
        if (
            not subject
            or subject[0].tag in ("PRP", "PRP$", "EX", "WP")
            or dangling_word(said.subject_text + " is")
        ):
            self._topic = None
            return
        # The topic of "Curie's work …" and "Acme, a maker of bolts, …" is the name.
        cut = next((at for at, word in enumerate(subject) if word.text in ("'s", ",")), len(subject))
        head = subject[:cut] if _is_name(subject[:cut]) else subject
        thing = _thing(said.between(said.first, said.first + len(head)), head)
        if not thing.is_name and (named := _named_by_predicate(said)):
            head = said.words[named]
            thing = _thing(said.between(named.start, named.stop).rstrip("."), head)
        is_owner = cut < len(subject) and subject[cut].text == "'s"
        self._topic = thing if len(head) <= _MOST_SUBJECT_WORDS else None
        self._has_rival = is_owner or _has_single_object(predicate)
        kind = _kind(predicate[1:] if predicate[0].lower in _BE and not is_owner else subject[cut + 1 :])
        if thing.is_name:
            last = head[-1].lower
            for noun in filter(
                None, (kind, last if head[0].lower == "the" or last in _FIRM_ENDINGS else None)
            ):
                self._kinds["company" if noun in _FIRMS | _FIRM_ENDINGS else noun] = thing.text
            if _is_firm(thing, head, predicate) and thing.text not in self._sexes and not kind:
                self._kinds["company"] = thing.text
        self._note_person(said, thing, head, kind)

    def _note_person(self, said: Phrases, thing: _Thing, head: Sequence[Word], kind: str | None) -> None:
        others = [name for name in _names(said.predicate) if _is_full_name(name)]
        if self._person and thing.text in (self._person, self._person.split()[-1]):
            return
        is_other_kind = bool(kind) and not _PEOPLE.fullmatch(kind or "") and len(head) == 1
        if thing.may_be_person and not is_other_kind and (len(head) > 1 or not (others or self._person)):
            self._person = thing.text
        elif others:
            self._person = " ".join(word.text for word in others[0]) if len(others) == 1 else None


def _named_by_predicate(said: Phrases) -> slice | None:
    """After "The longest river is the Nile", "it" is the Nile, whether or not that is so."""
    if said.verb is None or said.predicate[0].lower not in _BE or said.subject[0].lower != "the":
        return None
    rest = range(said.verb + 1, len(said.words))
    first = next((at for at in rest if said.words[at].tag != "RB"), len(said.words))
    stop = next((at for at in rest if said.words[at].text == ","), len(said.words))
    words = said.words[first:stop]
    is_definite = 2 <= len(words) <= 4 and words[0].lower == "the" and words[-1].tag == "NN"
    return slice(first, stop) if is_definite or _is_name(words) else None


def _put(statement: str, start: int, end: int, name: str) -> str:
    if start and name.startswith(("The ", "A ", "An ")):
        name = name[0].lower() + name[1:]
    return (
        statement[:start]
        + (name[0].upper() + name[1:] if not start and name[:4] == "the " else name)
        + statement[end:]
    )


def _thing(text: str, words: Sequence[Word]) -> _Thing:
    before_of = next((at for at, word in enumerate(words) if at and word.tag in ("IN", "VBN")), len(words))
    last, is_name = words[before_of - 1], _is_name(words)
    is_plural = last.tag == "NNS" or (words[0].lower != "the" and any(word.text == "and" for word in words))
    may_be_person = is_name and words[0].lower != "the" and not any(w.lower in _NOT_PEOPLE for w in words)
    return _Thing(text, is_name, is_plural, may_be_person and not is_plural)


def _is_name(words: Sequence[Word]) -> bool:
    if (
        not words
        or not words[-1].text[0].isupper()
        or (len(words) == 1 and words[0].tag not in ("NNP", "NN"))
    ):
        return False
    return all(word.text[0].isupper() or word.tag == "CD" or word.lower in _INSIDE_A_NAME for word in words)


def _is_full_name(words: Sequence[Word]) -> bool:
    """Two or three capitalised words, of which the first is no common word."""
    is_given_name = words[0].tag == "NNP" and lexicon().get(words[0].text, "NNP") == "NNP"
    return 2 <= len(words) <= 3 and is_given_name and not any(word.lower in _NOT_PEOPLE for word in words)


def _is_firm(thing: _Thing, head: Sequence[Word], predicate: Sequence[Word]) -> bool:
    """A bare name that does something, as in "Acme reported …". A place mostly just is."""
    return head[0].tag == "NNP" and not thing.is_plural and predicate[0].lower not in ("is", "has", "lies")


def _names(words: Sequence[Word]) -> Iterator[list[Word]]:
    """The runs of capitalised words, but for those after "the" or "in", which are not people."""
    before = ""
    for is_name, group in groupby(words, lambda word: word.tag == "NNP"):
        run = list(group)
        if is_name and before not in ("the", "in", "at", "a", "an"):
            yield run
        before = run[-1].lower


def _kind(words: Sequence[Word]) -> str | None:
    """The noun of "a small independent publisher that …"."""
    if not words or words[0].tag != "DT":
        return None
    nouns = []
    for word in words[1:]:
        if word.tag == "NN":
            nouns.append(word.lower)
        elif nouns or word.tag in ("IN", "WDT"):
            break
    return nouns[-1] if nouns else None


def _has_single_object(predicate: Sequence[Word]) -> bool:
    """After "Acme opened a plant", "it" may be either."""
    verbs = next((at for at, word in enumerate(predicate) if at and not word.tag.startswith(("VB", "RB"))), 0)
    if not verbs or predicate[0].lower in _BE or predicate[verbs - 1].lower in ("has", "had", "been"):
        return False
    return predicate[verbs].lower in ("a", "an", "the") or predicate[verbs].tag == "NNP"


def _owning(name: str) -> str:
    return name + ("'" if name.endswith("s") else "'s")
