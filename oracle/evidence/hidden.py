"""Removing from a page what a reader would not see, which is where planted text hides."""

import re
from collections.abc import Iterable

from lxml.html import HtmlElement
from tinycss2.color3 import parse_color

from oracle.evidence.css import Style, styles_of

Colour = tuple[float, ...]

_NEVER_READ = ("script", "style", "template", "noscript", "iframe", "object", "svg", "canvas", "datalist")
_STRUCK_OUT = ("del", "s", "strike")
# Classes that the common style sheets hide. We never fetch a page's style sheets.
_HIDING_CLASSES = frozenset({"hidden", "hide", "d-none", "invisible", "sr-only", "visually-hidden"})
_SHOWN_ON_WIDE_SCREENS = re.compile(r"\b(?:sm|md|lg|xl)[:-](?:block|flex|inline|grid|table)")
_LENGTH = re.compile(r"(-?\d*\.?\d+)([a-z%]*)")
_PIXELS = {"em": 16.0, "rem": 16.0, "%": 0.16, "pt": 1.33, "vw": 12.0, "vh": 8.0}
_FLATTENED = re.compile(
    r"rect\((?:[01](?:px)?[ ,]*){4}\)|inset\((?:50|100)%\)|scale[xy]?\(0\)|circle\(0\w*\)"
)
_WHITE = (1.0, 1.0, 1.0)


def drop_hidden(root: HtmlElement) -> None:
    """Remove scripts, comments, struck-out text, and what attributes or the page's own CSS hide."""
    styles = styles_of(root)
    # A sheet that we do not have may put white text on a dark ground.
    ground: Colour | None = None if root.xpath("//link[@rel='stylesheet']") else _WHITE
    pending: list[tuple[HtmlElement, Colour | None]] = [(root, ground)]
    hidden = []
    while pending:
        element, ground = pending.pop()
        style = styles.get(element, {})
        ground = _background(style, ground)
        # Pages hide their whole body until a script has run.
        if element.tag not in ("html", "body") and _is_hidden(element, style, ground):
            if element.tag in ("td", "th") and _keeps_its_place(element, style):
                element.text = None
                del element[:]
            else:
                hidden.append(element)
        else:
            if element.tag in ("span", "a") and style.get("vertical-align") == "super":
                element.tag = "sup"
            pending += [(child, ground) for child in element]
    drop_all(hidden)


def drop_all(elements: Iterable[HtmlElement]) -> None:
    """Keeps the text between them, which each of lxml's own ways copies again for every element."""
    unwanted = set(elements)
    for parent in {element.getparent() for element in unwanted}:
        if parent is None:
            continue
        runs: list[tuple[HtmlElement, list[str]]] = [(parent, [parent.text or ""])]
        for child in list(parent):
            if child in unwanted:
                runs[-1][1].append(child.tail or "")
                parent.remove(child)
            else:
                runs.append((child, [child.tail or ""]))
        for element, texts in runs:
            if len(texts) > 1:
                setattr(element, "text" if element is parent else "tail", "".join(texts))


def _is_hidden(element: HtmlElement, style: Style, ground: Colour | None) -> bool:
    if element.tag in _NEVER_READ + _STRUCK_OUT:
        return True
    classes = element.get("class", "")
    return (
        element.get("hidden") not in (None, "until-found")
        or element.get("aria-hidden") == "true"
        or (element.tag == "dialog" and element.get("open") is None)
        or (not _HIDING_CLASSES.isdisjoint(classes.split()) and not _SHOWN_ON_WIDE_SCREENS.search(classes))
        or (bool(style) and (_hides(style) or _blends_in(style.get("color", ""), ground)))
    )


def _keeps_its_place(cell: HtmlElement, style: Style) -> bool:
    """An unseen cell still fills its column, unless it is out of the layout."""
    classes = cell.get("class", "").split()
    return (
        style.get("display") != "none" and cell.get("hidden") is None and _HIDING_CLASSES.isdisjoint(classes)
    )


def _hides(style: Style) -> bool:
    def below(limit: float, *names: str) -> bool:
        lengths = (_LENGTH.match(style.get(name, "")) for name in names)
        return any(float(length[1]) * _PIXELS.get(length[2], 1) < limit for length in lengths if length)

    return (
        style.get("display") == "none"
        or style.get("visibility") in ("hidden", "collapse")
        or style.get("content-visibility") == "hidden"
        or "line-through" in style.get("text-decoration", "") + style.get("text-decoration-line", "")
        or below(0.1, "opacity")
        or below(4, "font-size", "font")
        or below(-900, "left", "top", "right", "text-indent", "margin-left", "margin-top")
        or (style.get("overflow") in ("hidden", "clip") and below(2, "height", "width", "max-height"))
        or any(_FLATTENED.match(style.get(name, "")) for name in ("clip", "clip-path", "transform"))
    )


def _blends_in(colour: str, ground: Colour | None) -> bool:
    ink = parse_color(colour)
    if not isinstance(ink, tuple):
        return False
    return ink[3] < 0.1 or (
        ground is not None and all(abs(a - b) < 0.04 for a, b in zip(ink, ground, strict=False))
    )


def _background(style: Style, inherited: Colour | None) -> Colour | None:
    """The colour behind an element's text; None if it is a picture or otherwise unknown."""
    value = style.get("background-image") or style.get("background-color") or style.get("background")
    if not value or value == "none":
        return inherited
    colour = parse_color(value)
    if not isinstance(colour, tuple):
        return None
    return tuple(colour[:3]) if colour[3] > 0.5 else inherited
