"""A Word document as it reads with its tracked changes accepted. mammoth turns it into HTML."""

import io
import re
import zipfile
from collections import Counter
from html import escape

import mammoth  # type: ignore[import-untyped]
from lxml import etree

from oracle.core.nesting import IntricateError
from oracle.evidence.confined import Reading, UnreadableError, check_length
from oracle.evidence.markup import read_html

DAMAGED = "is not a readable Word document. Save it again as .docx, or as PDF."

_NAMESPACES = {
    "w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "m": "http://schemas.openxmlformats.org/officeDocument/2006/math",
}
_W = f"{{{_NAMESPACES['w']}}}"
_ON = "[not(@w:val='0' or @w:val='false' or @w:val='off')]"
_NOT_SHOWN = (
    f"//w:r[w:rPr/w:vanish{_ON} or w:rPr/w:dstrike{_ON}]"
    f" | //w:sdt[w:sdtPr/w:showingPlcHdr{_ON}]/w:sdtContent//w:t"
)
_LEFT_OUT = {
    "pictures": "//*[local-name()='pic']",
    "charts and diagrams": "//*[local-name()='chart' or local-name()='relIds']",
    "embedded files": "//w:object | //w:altChunk",
    "equations": "//m:oMath",
    "comments": "//w:commentReference",
}


def read(data: bytes) -> Reading:
    plain, margins, unread = _prepared(data)
    converted = mammoth.convert_to_html(
        plain, convert_image=lambda image: [], include_embedded_style_map=False, ignore_empty_paragraphs=True
    )
    # Notes are numbered as their marks are, and lose the arrows that lead back.
    html = re.sub(r' ?<a href="#(?:foot|end)note-ref-\d+">↑</a>', "", converted.value)
    notes = iter(range(1, len(html)))
    html = re.sub(r'<li id="(?:foot|end)note-\d+"><p>', lambda _: f"<li><p>[note {next(notes)}] ", html)
    try:
        page = read_html(html + "".join(f"<p>{escape(line)}</p>" for line in margins))
    except IntricateError as error:
        raise UnreadableError(f"is {error}. Split it.") from None
    check_length(len(page.text))
    return Reading({"": page.text}, page.title, [f"{kind} ({n})" for kind, n in unread.items() if n])


def _prepared(data: bytes) -> tuple[io.BytesIO, list[str], Counter[str]]:
    """A copy without what mammoth would misread, the page heads and feet, and what cannot be read."""
    unread: Counter[str] = Counter()
    margins: list[str] = []
    parser = etree.XMLParser(resolve_entities=False)
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(plain := io.BytesIO(), "w") as copy:
        for name in source.namelist():
            if re.fullmatch(r"word/(?:document\d*|footnotes|endnotes)\.xml", name):
                root = etree.fromstring(source.read(name), parser)
                unread.update({kind: len(_all(root, path)) for kind, path in _LEFT_OUT.items()})
                _simplify(root)
                copy.writestr(name, etree.tostring(root))
            elif re.fullmatch(r"word/(?:header|footer)\d*\.xml", name):
                _simplify(root := etree.fromstring(source.read(name), parser))
                margins += ["".join(_all_text(paragraph)) for paragraph in root.iter(f"{_W}p")]
            elif name.endswith((".xml", ".rels")):
                copy.writestr(name, source.read(name))
    return plain, [line for line in dict.fromkeys(margins) if len(line.split()) > 1], unread


def _all(root: etree._Element, path: str) -> list[etree._Element]:
    return list(root.xpath(path, namespaces=_NAMESPACES))


def _all_text(paragraph: etree._Element) -> list[str]:
    return [part.text or " " for part in _all(paragraph, ".//w:t | .//w:r/w:tab")]


def _simplify(root: etree._Element) -> None:
    for element in _all(root, _NOT_SHOWN):
        element.clear()
    # mammoth drops a simple field with its result, such as a date or a table's sum.
    etree.strip_tags(root, f"{_W}fldSimple")
    for equation in _all(root, "//m:oMathPara | //m:oMath[not(ancestor::m:oMathPara)]"):
        equation.clear()
        equation.tag = f"{_W}r"
        etree.SubElement(equation, f"{_W}t").text = "[equation]"
    for raised in _all(root, "//w:r/w:rPr/w:position[@w:val > 3]"):
        raised.tag = f"{_W}vertAlign"
        raised.set(f"{_W}val", "superscript")
    # A row may start some columns in, with no cells before.
    for skipped in _all(root, "//w:tr/w:trPr/w:gridBefore[@w:val > 0]"):
        cell = etree.Element(f"{_W}tc")
        etree.SubElement(etree.SubElement(cell, f"{_W}tcPr"), f"{_W}gridSpan", dict(skipped.attrib))
        next(skipped.iterancestors()).addnext(cell)
