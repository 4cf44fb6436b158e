"""Markdown as HTML, at a cost that stays in step with its length."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline

from oracle.core.nesting import IntricateError

MAX_MARKS = 500_000
MAX_LEVELS = 100

_MARKS = "\n|!#$%&*+-:<=>@[\\]^_`{}~"
_INLINE_LEVELS = 20
# CommonMark has no footnotes, and would take a short one for a link's address, and drop it.
_FOOTNOTE = re.compile(r"\[\^(\w{1,30})\](?::(?= ))?")


def to_html(markdown: str) -> str:
    _check_marks(sum(map(markdown.count, _MARKS)))
    # At its own limit the parser drops the rest of the text, so ours must come first.
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_LEVELS + 3}).enable(["table", "strikethrough"])
    parser.block.ruler.before("table", "check_block", _check_block)
    parser.core.ruler.before("inline", "lower_nesting", _lower_nesting)
    parser.inline.ruler.before("text", "flush_text", _flush_text)
    # No address is read, and a long one would be written again at each use of its label.
    parser.add_render_rule("link_open", lambda *_: "<a>")
    parser.add_render_rule("image", lambda *_: "")
    return str(parser.render(_FOOTNOTE.sub(r" [note \1]", markdown.replace("\xa0", " "))))


def _check_marks(count: int) -> None:
    if count > MAX_MARKS:
        raise IntricateError(f"over the limit of {MAX_MARKS:,} lines and marks")


def _check_block(state: StateBlock, *_: object) -> bool:
    if state.level > MAX_LEVELS:
        raise IntricateError(f"nested over {MAX_LEVELS} levels deep")
    # A short row is filled up to the width of its table, so a few bytes can make many cells.
    _check_marks(len(state.tokens) // 3)
    return False


def _lower_nesting(state: StateCore) -> None:
    """Inside a line nothing is lost at the limit, and each bracket takes time for each level."""
    state.md.options["maxNesting"] = _INLINE_LEVELS


def _flush_text(state: StateInline, silent: bool) -> bool:
    """The parser copies the plain text so far at each mark."""
    if not silent and len(state.pending) > 10_000:
        state.pushPending()
    return False
