"""Finds every claim of a document by rules, and makes each stand alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from oracle.core.claim import MAX_CLAIM_CHARACTERS, Claim, canonical_text
from oracle.core.text import Span, printable
from oracle.documents.blocks import Block, Kind
from oracle.documents.checkable import why_unchecked
from oracle.documents.compounds import Part, split
from oracle.documents.phrases import phrases_of, without_connectives
from oracle.documents.references import References
from oracle.documents.statements import Sentence, Statement, Unchecked
from oracle.extract.candidates import is_question
from oracle.extract.details import has_figure, has_hard_detail
from oracle.extract.standalone import as_claim, dangling_word, without_opener
from oracle.language.english import is_english
from oracle.language.grammar import parse
from oracle.language.sentences import sentence_spans
from oracle.language.stems import terms
from oracle.language.tags import FINITE_TAGS
from oracle.language.words import any_of

# These head a part of any text, and so say nothing of what a list is about.
_ANY_TOPIC = any_of(
    r"(?:\w+ )?(?:facts|figures|points|findings|takeaways|highlights|summary|overview|details|notes), "
    r"introduction, background, conclusions?, at a glance, in (?:brief|short), history, results"
)
_SOURCES = any_of("references, sources, bibliography, further reading, see also, contents, external links")
_ANNOUNCES = any_of("here (?:is|are), here's, below, (?:the|as) follow(?:s|ing), (?:they|these) are")
_CELL = re.compile(r"(?:^|(?<=; ))(?:(?P<name>[^:;]+): )?(?P<value>[^;]+?)(?=; |\.?$)")
_SECTION_NUMBER = re.compile(r"^(?:\d{1,2}[.)]|\d{1,2}(?:\.\d+)+\.?) +")


def find_sentences(blocks: Sequence[Block]) -> list[Sentence]:
    """Every sentence in order. The rules read English, so in any other language each is a claim as it is."""
    prose = [block for block in blocks if block.kind is not Kind.CODE]
    finder = _Finder(is_english("\n".join(block.text for block in prose)))
    return [sentence for block in prose for sentence in finder.read(block)]


def without_unnamed(sentence: Sentence) -> Sentence:
    """A verdict on "It has 300 staff" means something beside its text, but not on a chain."""
    statements = (
        replace(said, claim=Unchecked.UNNAMED)
        if isinstance(said.claim, Claim) and dangling_word(said.claim.text)
        else said
        for said in sentence.statements
    )
    return replace(sentence, statements=tuple(statements))


class _Finder:
    def __init__(self, knows_language: bool) -> None:
        self._knows_language = knows_language
        self._references = References()
        self._headings: dict[int, str] = {}
        self._introduction = ""
        self._lists_sources = False

    def read(self, block: Block) -> Iterator[Sentence]:
        if block.kind is not Kind.ITEM:
            self._introduction = ""
        whole = [(0, len(block.text))]
        for span in whole if block.kind in (Kind.ROW, Kind.HEADING) else sentence_spans(block.text):
            if any(map(str.isalnum, text := block.text[slice(*span)])):
                lead = self._introduction or self._topic
                found = [
                    Statement((span[0] + said.span[0], span[0] + said.span[1]), said.claim)
                    for said in self._statements(block, printable(text), opens=span[0] == 0)
                ]
                yield Sentence(block, span, lead, tuple(found))

    @property
    def _topic(self) -> str:
        """The nearest heading that names one."""
        named = (text for text in reversed(self._headings.values()) if not _ANY_TOPIC.fullmatch(text))
        return next(named, "")

    def _statements(self, block: Block, text: str, *, opens: bool) -> list[Statement]:
        whole = (0, len(text))
        if len(text) >= MAX_CLAIM_CHARACTERS:
            return [Statement(whole, Unchecked.TOO_LONG)]
        if block.kind is Kind.HEADING:
            return self._heading(text, block.level)
        if block.kind is Kind.ROW:
            return list(_cells(text))
        if not self._knows_language:
            return [Statement(whole, Unchecked.QUESTION if is_question(text) else _claim(text))]
        if self._lists_sources and (block.kind is Kind.ITEM or not _has_finite_verb(text)):
            return [Statement(whole, Unchecked.NO_STATEMENT)]
        if text.endswith(":") and block.kind is not Kind.ITEM:
            return [Statement(whole, self._introduce(text))]
        if opens and _is_fragment(text) and (block.kind is Kind.ITEM or not text.endswith(".")):
            return [Statement(whole, self._fragment(text))]
        return list(self._parts(text, is_item=block.kind is Kind.ITEM))

    def _heading(self, text: str, level: int) -> list[Statement]:
        """A headline that states a fact is checked. A title is neither checked nor marked."""
        title = _SECTION_NUMBER.sub("", text)
        self._headings = {above: name for above, name in self._headings.items() if above < level}
        self._lists_sources = bool(_SOURCES.fullmatch(title))
        if self._knows_language and _has_finite_verb(title) and not why_unchecked(title):
            return list(self._parts(text, is_item=False))
        self._headings[level] = title
        self._references.enter_section(title)
        return []

    def _introduce(self, text: str) -> Claim | Unchecked:
        said = self._references.resolve(_trimmed(text[:-1]))
        self._lists_sources = bool(_SOURCES.fullmatch(said))
        if not _ANNOUNCES.search(said) and not _ANY_TOPIC.fullmatch(said):
            self._introduction = said
        elif names := _after_about(said):
            self._introduction = names
        is_whole = _has_finite_verb(said) and not parse(said).words[-1].tag.startswith(("VB", "IN", "TO"))
        if is_whole and has_figure(said) and not _ANNOUNCES.search(said):
            return why_unchecked(said) or _claim(said)
        return Unchecked.NO_STATEMENT

    def _fragment(self, text: str) -> Claim | Unchecked:
        """An item such as "Founded in 1990" says something only with the line above it."""
        why, lead = why_unchecked(text), self._introduction or self._topic
        if why not in (None, Unchecked.NO_STATEMENT):
            return why
        if _has_finite_verb(self._introduction):
            return why_unchecked(f"{lead} {text}") or _claim(f"{lead}: {text}")
        is_labelled = ": " in text and (bool(lead) or why is None)
        if is_labelled or (has_hard_detail(f"It {text}", parse(f"It {text}")) and len(text.split()) > 1):
            return _claim(f"{lead}: {text}" if lead else text)
        return Unchecked.NO_STATEMENT

    def _parts(self, text: str, *, is_item: bool) -> Iterator[Statement]:
        trimmed = _trimmed(text)
        is_one = is_question(text) or why_unchecked(trimmed) is Unchecked.INSTRUCTION
        # A connective in the middle stays until the split, so that each part knows its place.
        start = len(text) - len(trimmed) if text.endswith(trimmed) else 0
        for part in [Part((0, len(text) - start), text[start:])] if is_one else split(text[start:]):
            said = _trimmed(part.text)
            why = why_unchecked(said)
            if why not in (Unchecked.QUESTION, Unchecked.INSTRUCTION):
                said = self._references.resolve(said)
            if is_item and not parse(said).names and (lead := self._lead_for(said)):
                said = f"{lead}: {said}"
            span: Span = (part.span[0] and start + part.span[0], start + part.span[1])
            yield Statement(span, why or _claim(said))

    def _lead_for(self, sentence: str) -> str:
        """A whole sentence needs only the topic from above it, and only if it has no word of that."""
        lead = self._introduction or self._topic
        return "" if _has_finite_verb(lead) or set(terms(lead)) & set(terms(sentence)) else lead


def _cells(row: str) -> Iterator[Statement]:
    """Each cell is a claim about what the row's first cell names."""
    cells = list(_CELL.finditer(row))
    for first, cell in product(cells[:1], cells[1:]):
        if any(map(str.isalnum, cell["value"])):
            about = f"The {cell['name']} of {first['value']} is" if cell["name"] else f"{first['value']}:"
            yield Statement(cell.span("value"), _claim(f"{about} {cell['value']}"))


def _after_about(announcement: str) -> str:
    """The "Acme" of "Here are some facts about Acme"."""
    found = re.search(r"\b(?:about|on|of|for) ((?:the )?[A-Z].*)", announcement)
    return found[1] if found else ""


def _trimmed(text: str) -> str:
    return without_connectives(without_opener(text)) or text


def _is_fragment(text: str) -> bool:
    said = phrases_of(text)
    opens_with_verb = (
        bool(said.words) and said.words[0].tag in ("VBD", "VBN", "VBZ", "VBG") and not said.first
    )
    is_labelled = any(word.text == ":" for word in said.words[: said.verb])
    if is_labelled:
        return not _has_finite_verb(text.partition(":")[2])
    return opens_with_verb or said.verb is None or not (text.endswith(".") or _has_finite_verb(text))


def _has_finite_verb(text: str) -> bool:
    return any(word.tag in FINITE_TAGS for word in phrases_of(text).predicate[:1])


def _claim(text: str) -> Claim | Unchecked:
    if not any(map(str.isalnum, text := canonical_text(text))):
        return Unchecked.NO_STATEMENT
    return as_claim(text, None) or Unchecked.TOO_LONG
