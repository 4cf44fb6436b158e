"""A PDF's words in lines, and each line in phrases that wide gaps keep apart."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from oracle.evidence.grids import is_figure
from oracle.evidence.pdf_drawing import WORD_GAP, Word
from oracle.evidence.raised import write_raised

_PHRASE_GAP = 0.9
_LINES_IN_A_CELL = 6
_WORDS_IN_A_CELL = 6
_RIGHT_TO_LEFT = re.compile("[\u0590-\u065f\u066e-\u06ef\ufb1d-\ufdff\ufe70-\ufefc]")
_LEFT_TO_RIGHT_RUN = re.compile(r"[A-Za-z\d](?:[A-Za-z\d.,:/%-]|(?<=[A-Za-z]) (?=[A-Za-z]))*(?<=[A-Za-z\d])")


@dataclass(slots=True)
class Phrase:
    words: list[Word]

    @property
    def left(self) -> float:
        return min(word.left for word in self.words)

    @property
    def right(self) -> float:
        return max(word.right for word in self.words)

    @property
    def main(self) -> Word:
        """The word that sets the baseline, which a raised mark at the start does not."""
        return max(self.words[:3], key=lambda word: word.size)

    @property
    def lowest(self) -> float:
        """The baseline of the last line, in a cell that wraps."""
        return max(self.words[-3:][::-1], key=lambda word: word.size).baseline

    @property
    def text(self) -> str:
        if any(_RIGHT_TO_LEFT.search(word.text) for word in self.words):
            return _in_reading_order(self.words)
        text, level = "", self.main
        for at, word in enumerate(self.words):
            space = " " if at and _is_apart(self.words[at - 1], word) else ""
            if _is_raised(word, level):
                after = [w for w in self.words[at + 1 : at + 2] if not _is_apart(word, w)]
                text += write_raised(text + space, space + word.text, after[0].text if after else "")
            else:
                is_lowered = word.baseline < level.baseline - 0.1 * level.size
                joins_digits = is_lowered and text[-1:].isdigit() and word.text[0].isdigit()
                text += (space or ("_" if joins_digits and text[-2:] != "/" else "")) + word.text
                level = level if is_lowered and word.size < level.size else word
        return text.strip()


Line = list[Phrase]


def line_text(line: Line) -> str:
    return " ".join(phrase.text for phrase in line)


def lines_of(words: Iterable[Word]) -> list[Line]:
    lines: list[Line] = []
    for phrase in _with_wrapped_cells(_phrases(words)):
        # A cell may be drawn some lines after its row. A column of prose starts anew.
        reach = _LINES_IN_A_CELL if len(phrase.words) <= _WORDS_IN_A_CELL else 1
        for line in reversed(lines[-reach:]):
            is_beside = any(_share_height(phrase, other) for other in line) or (
                line is lines[-1] and _steps_up(line[-1], phrase)
            )
            if is_beside and not any(_overlap(phrase, other) for other in line):
                line.append(phrase)
                line.sort(key=lambda part: part.left)
                break
        else:
            lines.append([phrase])
    return lines


def _is_level(one: Word, other: Word) -> bool:
    return abs(one.baseline - other.baseline) < 0.62 * max(one.size, other.size)


def _share_height(one: Phrase, other: Phrase) -> bool:
    slack = 0.62 * max(one.main.size, other.main.size)
    return one.lowest < other.main.baseline + slack and other.lowest < one.main.baseline + slack


def _steps_up(one: Phrase, following: Phrase) -> bool:
    """As after a cell that is centred beside two rows."""
    return (
        one.right < following.left and 0 < following.main.baseline - one.main.baseline < 1.6 * one.main.size
    )


def _with_wrapped_cells(phrases: list[Phrase]) -> Iterator[Phrase]:
    """Join the lines of a cell: they are drawn one under another, beside a shorter cell of their row."""
    stacks: list[list[Phrase]] = []
    for phrase in phrases:
        above = stacks[-1][-1] if stacks else None
        is_under = above and 0 < above.main.baseline - phrase.main.baseline < 2.3 * phrase.main.size
        leaves_column = (
            len(stacks) > 1
            and _are_neighbours(stacks[-2], stacks[-1])
            and (phrase.left < stacks[-2][-1].right)
        )
        if above and is_under and _overlap(above, phrase) and not leaves_column:
            stacks[-1].append(phrase)
        else:
            stacks.append([phrase])
    for at, stack in enumerate(stacks):
        if 1 < len(stack) <= _LINES_IN_A_CELL and sum(is_figure(part.text) for part in stack) < 2:
            follows = at > 0 and _are_neighbours(stacks[at - 1], stack)
            # Lines above a row's first cell, with the row level at the last, are a caption.
            leads = at + 1 < len(stacks) and _are_neighbours(stack, stacks[at + 1])
            if follows or (leads and stacks[at + 1][0].main.baseline > stack[-1].main.baseline + 1):
                for part in stack[1:]:
                    part.words[0].follows_space = True
                yield Phrase([word for part in stack for word in part.words])
                continue
        yield from stack


def _are_neighbours(left: list[Phrase], right: list[Phrase]) -> bool:
    if max(len(left), len(right)) > _LINES_IN_A_CELL:
        return False
    one, other = (Phrase([word for part in stack for word in part.words]) for stack in (left, right))
    return one.right < other.left and _share_height(one, other)


def _overlap(one: Phrase, other: Phrase) -> bool:
    return one.left < other.right - 1 and other.left < one.right - 1


def _phrases(words: Iterable[Word]) -> list[Phrase]:
    phrases: list[Phrase] = []
    for word in words:
        if phrases and _is_level(last := phrases[-1].words[-1], word):
            size = max(last.size, word.size)
            # Bold type is sometimes made by drawing a word twice.
            if word.text == last.text and abs(word.left - last.left) < 0.1 * size:
                continue
            runs_back = _RIGHT_TO_LEFT.search(last.text + word.text) and abs(last.left - word.right) < size
            if -size < word.left - last.right < _PHRASE_GAP * size or runs_back:
                phrases[-1].words.append(word)
                continue
        phrases.append(Phrase([word]))
    return phrases


def _is_apart(word: Word, following: Word) -> bool:
    return following.follows_space or following.left - word.right >= WORD_GAP * max(word.size, following.size)


def _is_raised(word: Word, level: Word) -> bool:
    lift = (word.baseline - level.baseline) / (level.size or 1)
    return len(word.text) < 12 and lift > (0.15 if word.size < 0.9 * level.size else 0.25)


def _in_reading_order(words: list[Word]) -> str:
    """Hebrew and Arabic are drawn from the left, but numbers and Latin words in them read as drawn."""
    placed = sorted(words, key=lambda word: word.left)
    drawn = placed[0].text
    for word, following in pairwise(placed):
        drawn += (" " if following.left - word.right >= WORD_GAP * word.size else "") + following.text
    return _LEFT_TO_RIGHT_RUN.sub(lambda run: run[0][::-1], drawn[::-1])
