"""The readable text of HTML and Markdown."""

import codecs
import contextlib
import re
import secrets
import warnings
from collections.abc import Iterator

import lxml.html
from lxml.etree import ParserError
from lxml.html import HtmlElement

from oracle.core.evidence import Passage
from oracle.core.nesting import IntricateError
from oracle.core.text import one_line
from oracle.evidence.hidden import drop_all, drop_hidden
from oracle.evidence.html_marks import draw_boxes, write_fields, write_raised_type
from oracle.evidence.html_tables import TableReader
from oracle.evidence.prose import tidy, tidy_characters, unwrap, with_boxes_spelt
from oracle.evidence.tick_boxes import TICKED, UNTICKED
from oracle.files import encoding_of

_BLOCKS = re.compile(
    r"address|article|aside|blockquote|br|caption|d[dlt]|details|div|fig\w+|footer|h[1-6r]|header|li|main"
    r"|[ou]l|p|pre|section|summary|table|tr"
)
_DECLARED_CHARSET = re.compile(rb"""(?:charset|encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_FRONT_MATTER = re.compile(r"\A---\n(\w[\w-]*:.*?)\n(?:---|\.\.\.)\n", re.DOTALL)
_FOOTNOTE_MARK = re.compile(r"\[(?:\d{1,3}|[a-z]|edit|citation needed)\]")
_BREAK = "\u2029"
_MAX_TITLE = 200
_MAX_PAGE_TAGS = 100_000
_MAX_FILE_TAGS = 500_000
_MAX_DEPTH = 2048  # That of libxml2.
_IN_FURNITURE = "ancestor::nav | ancestor::aside | ancestor::footer | ancestor::*[contains(@id, 'comment')]"
_TOKEN = re.compile(r"Table \w{16} number \d+ of this page stands here\.")


def declared_encoding(data: bytes, content_type: str = "") -> str | None:
    """The declared charset, unless the bytes are UTF-8: editors re-save and leave the label."""
    declared = _DECLARED_CHARSET.search(content_type.encode() + b" " + data[:4096])
    if declared and not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        label = declared[1].decode().lower()
        # Browsers read Latin-1 as its Windows superset.
        for encoding in ("utf-8", "cp1252" if label in ("iso-8859-1", "latin1", "us-ascii") else label):
            with contextlib.suppress(LookupError, ValueError):
                # Binary data may carry a label too.
                if encoding_of(data.decode(encoding).encode()):
                    return encoding
    return None


def read_html(html: str) -> Passage:
    """All that a reader sees of a page, menus aside. For files, where no line may be guessed away."""
    _check_tags(html, _MAX_FILE_TAGS)
    root = _visible_tree(html)
    title = _title(root)
    return Passage(_text(root), title=title)


def read_article(html: str) -> Passage:
    """The main text of a web page, without its menus, adverts and readers' comments."""
    # It probes for SOCKS proxies as it loads, which we never use it with.
    warnings.filterwarnings("ignore", message="SOCKS support in urllib3")
    import trafilatura

    _check_tags(html, _MAX_PAGE_TAGS)
    root = _visible_tree(html)
    title = _title(root)
    dates = root.xpath("//meta[@property='article:published_time' or @itemprop='datePublished']/@content")
    tables = _set_aside(root)
    # trafilatura can keep the line breaks of the source, and each would end a sentence.
    for element in root.iter():
        if element.text and element.tag != "pre":
            element.text = element.text.replace("\n", " ")
        if element.tail:
            element.tail = element.tail.replace("\n", " ")
    article = trafilatura.extract(root, fast=True, include_comments=False, include_formatting=False)
    text = _with_tables(_FOOTNOTE_MARK.sub("", article or ""), tables)
    text = with_boxes_spelt(tidy(text))
    return Passage(text, title=title, published=str(dates[0]) if dates else None)


def read_markdown(text: str) -> Passage:
    from oracle.evidence.markdown import to_html

    front = _FRONT_MATTER.match(text)
    named = front and re.search(r"^title:(.+)", front[1], re.MULTILINE)
    page = read_html(to_html(text[front.end() :] if front else text))
    return Passage(page.text, title=named[1].strip(" \"'") if named else page.title)


def _check_tags(html: str, limit: int) -> None:
    if html.count("<") > limit:
        raise IntricateError(f"over the limit of {limit:,} tags")


def _visible_tree(html: str) -> HtmlElement:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # lxml refuses to hold control codes, and drops whatever follows the closing tags.
    source = re.sub(r"(?i)[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|</(?:body|html)\s*>", " ", html)
    try:
        root = lxml.html.document_fromstring(source.encode(errors="replace"), parser=parser)
    except ParserError:
        return lxml.html.Element("html")
    # The parser stops there, and drops the rest of the page.
    if any("depth" in problem.message for problem in parser.error_log.filter_from_fatals()):
        raise IntricateError(f"nested over {_MAX_DEPTH:,} tags deep")
    for element in root.iter():
        # Character references can spell the same control codes.
        if element.text and not element.text.isprintable():
            element.text = _without_controls(element.text)
        if element.tail and not element.tail.isprintable():
            element.tail = _without_controls(element.tail)
    draw_boxes(root)
    drop_hidden(root)
    drop_all(root.xpath("//sup[contains(@class, 'reference')]"))
    write_fields(root)
    write_raised_type(root)
    return root


def _without_controls(text: str) -> str:
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", text)


def _title(root: HtmlElement) -> str | None:
    titles = (tidy(element.text_content()) for tag in ("title", "h1") for element in root.iter(tag))
    return next((one_line(title, _MAX_TITLE) for title in titles if title), None)


def _text(root: HtmlElement) -> str:
    drop_all(root.iter("title", "nav", "button"))
    for table, lines in _tables(root):
        _replace(table, _BREAK.join(lines))
    return with_boxes_spelt(tidy(_lines(root)))


def _lines(root: HtmlElement) -> str:
    for element in root.iter():
        if element.tag == "pre" and len(element) == 0:
            element.text = unwrap(element.text or "").replace("\n", _BREAK)
        elif element.tag == "code" and (parent := element.getparent()) is not None and parent.tag == "pre":
            element.text = (element.text or "").replace("\n", _BREAK)
        if _BLOCKS.fullmatch(str(element.tag)):
            element.text, element.tail = _BREAK + (element.text or ""), _BREAK + (element.tail or "")
        elif element.tag in ("td", "th", "label", "textarea"):
            element.tail = " " + (element.tail or "")
    lines = "\n".join(filter(None, map(one_line, root.text_content().split(_BREAK))))
    # A box and its label are often blocks side by side.
    return re.sub(f"(?m)^([{TICKED}{UNTICKED}])\n", r"\1 ", lines)


def _tables(root: HtmlElement) -> Iterator[tuple[HtmlElement, list[str]]]:
    """Each table of data with its lines, inner ones first."""
    reader = TableReader(lambda cell: tidy_characters(_lines(cell) if len(cell) else cell.text or ""))
    for table in reversed(list(root.iter("table"))):
        if (lines := reader.lines(table)) is not None:
            yield table, lines


def _replace(element: HtmlElement, text: str) -> None:
    element.clear(keep_tail=True)
    element.tag, element.text = "p", text


def _with_tables(article: str, tables: dict[str, tuple[str, bool]]) -> str:
    def put_back(text: str) -> str:
        return _TOKEN.sub(lambda token: f"\n{put_back(tables.pop(token[0], ('',))[0])}\n", text)

    article = put_back(article)
    dropped = [token for token, (_, is_content) in reversed(tables.items()) if is_content]
    return article + put_back("".join(dropped))


def _set_aside(root: HtmlElement) -> dict[str, tuple[str, bool]]:
    """Put a token in place of each table, which trafilatura would flatten or drop.

    Gives each token's text, and whether that is content even if trafilatura leaves it out.
    """
    aside: dict[str, tuple[str, bool]] = {}
    stem = secrets.token_hex(8)
    for table, lines in _tables(root):
        linked = sum(len(link.text_content()) for link in table.iter("a"))
        is_content = linked * 2 < len(table.text_content()) and not table.xpath(_IN_FURNITURE)
        token = f"Table {stem} number {len(aside)} of this page stands here."
        aside[token] = ("\n".join(map(one_line, lines)), is_content)
        _replace(table, token)
    return aside
