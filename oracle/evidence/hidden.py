"""Removing from a page what a reader would not see, which is where planted text hides."""

import re
from collections.abc import Iterator

import cssselect
import tinycss2
from lxml.etree import XPathError
from lxml.html import HtmlElement
from tinycss2.color3 import parse_color

Style = dict[str, str]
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
_RELEVANT = re.compile(
    r"display|visibility|opacity|font|color|background|left|top|right|margin|text-indent|clip|transform"
    r"|height|width|overflow|content-visibility"
)
_WHITE = (1.0, 1.0, 1.0)
_MAX_SELECTORS = 1000


def drop_hidden(root: HtmlElement) -> None:
    """Remove scripts, comments, struck-out text, and what attributes or the page's own CSS hide."""
    styles = _styles(root)
    # A sheet that we do not have may put white text on a dark ground.
    ground: Colour | None = None if root.xpath("//link[@rel='stylesheet']") else _WHITE
    pending: list[tuple[HtmlElement, Colour | None]] = [(root, ground)]
    while pending:
        element, ground = pending.pop()
        style = styles.get(element, {})
        ground = _background(style, ground)
        # Pages hide their whole body until a script has run.
        if element.tag not in ("html", "body") and _is_hidden(element, style, ground):
            element.drop_tree()
        else:
            pending += [(child, ground) for child in element]


def _is_hidden(element: HtmlElement, style: Style, ground: Colour | None) -> bool:
    if not isinstance(element.tag, str) or element.tag in _NEVER_READ + _STRUCK_OUT:
        return True
    classes = element.get("class", "")
    return (
        element.get("hidden") not in (None, "until-found")
        or element.get("aria-hidden") == "true"
        or (element.tag == "dialog" and element.get("open") is None)
        or (not _HIDING_CLASSES.isdisjoint(classes.split()) and not _SHOWN_ON_WIDE_SCREENS.search(classes))
        or (bool(style) and (_hides(style) or _blends_in(style.get("color", ""), ground)))
    )


def _hides(style: Style) -> bool:
    def below(limit: float, *names: str) -> bool:
        lengths = (_LENGTH.match(style.get(name, "")) for name in names)
        return any(float(length[1]) * _PIXELS.get(length[2], 1) < limit for length in lengths if length)

    return (
        style.get("display") == "none"
        or style.get("visibility") in ("hidden", "collapse")
        or style.get("content-visibility") == "hidden"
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


def _styles(root: HtmlElement) -> dict[HtmlElement, Style]:
    styles: dict[HtmlElement, Style] = {}
    for element in root.xpath("//*[@color or @bgcolor]"):
        given = {"color": element.get("color"), "background": element.get("bgcolor")}
        styles[element] = {name: value for name, value in given.items() if value}
    translator = cssselect.HTMLTranslator()
    for selector, style in sorted(_rules(root), key=lambda rule: rule[0].specificity())[:_MAX_SELECTORS]:
        try:
            matches = root.xpath(translator.selector_to_xpath(selector))
        except (cssselect.SelectorError, XPathError, RecursionError, ValueError):
            continue
        for element in matches:
            styles.setdefault(element, {}).update(style)
    for element in root.xpath("//*[@style]"):
        styles.setdefault(element, {}).update(_declarations(element.get("style")))
    return styles


def _rules(root: HtmlElement) -> Iterator[tuple[cssselect.Selector, Style]]:
    present = {name for value in root.xpath("//@class | //@id") for name in value.split()}
    sheet = "\n".join(style.text or "" for style in root.iter("style") if style.get("media") != "print")
    pending = tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True)[::-1]
    while pending:
        rule = pending.pop()
        if rule.type == "error" or rule.content is None:
            continue
        prelude = tinycss2.serialize(rule.prelude)
        if rule.type == "at-rule":
            # We read a page as a wide screen shows it.
            if rule.lower_at_keyword in ("media", "layer", "supports") and not re.search(
                "print|max-|prefers-", prelude
            ):
                pending += tinycss2.parse_rule_list(rule.content, True, True)[::-1]
            continue
        # Most rules of a site's sheet are for other pages, and matching each would be slow.
        names = re.findall(r"[.#]([\w-]+)", prelude)
        if (not names or "," in prelude or present.issuperset(names)) and (
            style := _declarations(tinycss2.serialize(rule.content))
        ):
            yield from ((selector, style) for selector in _selectors(prelude, present))


def _selectors(group: str, present: set[str]) -> list[cssselect.Selector]:
    try:
        return [
            selector
            for selector in cssselect.parse(group)
            if not selector.pseudo_element
            and present.issuperset(re.findall(r"[.#]([\w-]+)", selector.canonical()))
        ]
    except (cssselect.SelectorError, RecursionError):
        return []


def _declarations(text: str) -> Style:
    return {
        item.lower_name: tinycss2.serialize([part for part in item.value if part.type != "comment"])
        .strip()
        .lower()
        for item in tinycss2.parse_blocks_contents(text, skip_comments=True, skip_whitespace=True)
        if item.type == "declaration" and _RELEVANT.match(item.lower_name)
    }
