"""The styles that a page's own CSS gives its elements, as far as they bear on what can be seen."""

import re
import time
from collections.abc import Iterator
from typing import Any

import cssselect
import tinycss2
from cssselect.parser import CombinedSelector
from lxml.etree import XPathError
from lxml.html import HtmlElement

from oracle.core.nesting import IntricateError

Style = dict[str, str]

_RELEVANT = re.compile(
    r"display|visibility|opacity|font|color|background|left|top|right|margin|text-indent|clip|transform"
    r"|(?:max-)?height|width|overflow|content-visibility|text-decoration|vertical-align"
)
_NAMES = re.compile(r"(?<!\\)[.#]((?:[\w-]|\\.)+)")
# Such selectors depend on the pointer, or take time that grows with the square of the page.
_PASSED_OVER = re.compile(r"(?<!\\):(?!root\b|not\([.#\w-]+\))")
_MAX_CPU_SECONDS = 5
_MAX_CHARACTERS = 3_000_000


def styles_of(root: HtmlElement) -> dict[HtmlElement, Style]:
    """Raises `ValueError` for a sheet so large that it would hold up the work."""
    sheet = "\n".join(style.text or "" for style in root.iter("style") if style.get("media") != "print")
    styled = {element: element.get("style") for element in root.xpath("//*[@style]")}
    if len(sheet) + sum(map(len, set(styled.values()))) > _MAX_CHARACTERS:
        raise IntricateError(f"over the limit of {_MAX_CHARACTERS:,} characters of CSS")
    styles: dict[HtmlElement, Style] = {}
    for element in root.xpath("//*[@color or @bgcolor]"):
        given = {"color": element.get("color"), "background": element.get("bgcolor")}
        styles[element] = {name: value for name, value in given.items() if value}
    deadline = time.thread_time() + _MAX_CPU_SECONDS
    for selector, style in sorted(_rules(root, sheet), key=lambda rule: rule[0].specificity()):
        for element in _matching(root, selector.parsed_tree, deadline):
            styles.setdefault(element, {}).update(style)
    inline = {text: _declarations(text) for text in set(styled.values())}
    for element, text in styled.items():
        styles.setdefault(element, {}).update(inline[text])
    return styles


def _matching(root: HtmlElement, tree: Any, deadline: float) -> set[HtmlElement]:
    """One pass over the page for each part of the selector. A whole selector as XPath can take minutes."""
    if isinstance(tree, CombinedSelector):
        anchors = _matching(root, tree.selector, deadline)
        if not anchors:
            return anchors
        return _matching(root, tree.subselector, deadline) & _related(root, anchors, tree.combinator)
    if time.thread_time() > deadline:
        raise ValueError("the page's styles take too long to apply")
    try:
        return set(root.xpath(cssselect.HTMLTranslator().selector_to_xpath(cssselect.Selector(tree))))
    except (cssselect.SelectorError, XPathError, ValueError):
        return set()


def _related(root: HtmlElement, anchors: set[HtmlElement], combinator: str) -> set[HtmlElement]:
    related: set[HtmlElement] = set()
    for element in root.iter():
        step = element.getparent() if combinator in " >" else element.getprevious()
        if step in anchors or (combinator in " ~" and step in related):
            related.add(element)
    return related


def _rules(root: HtmlElement, sheet: str) -> Iterator[tuple[cssselect.Selector, Style]]:
    present = {name for value in root.xpath("//@class | //@id") for name in value.split()}
    pending = tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True)[::-1]
    while pending:
        rule = pending.pop()
        if not isinstance(rule, tinycss2.ast.AtRule | tinycss2.ast.QualifiedRule) or rule.content is None:
            continue
        prelude = tinycss2.serialize(rule.prelude)
        if isinstance(rule, tinycss2.ast.QualifiedRule):
            if (selectors := _selectors(prelude, present)) and (
                style := _declarations(tinycss2.serialize(rule.content))
            ):
                yield from ((selector, style) for selector in selectors)
        # We read a page as a wide screen shows it.
        elif rule.lower_at_keyword in ("media", "layer", "supports") and not re.search(
            "print|max-|prefers-", prelude
        ):
            pending += tinycss2.parse_rule_list(rule.content, True, True)[::-1]


def _selectors(group: str, present: set[str]) -> list[cssselect.Selector]:
    selectors = []
    for text in re.split(r",(?![^()]{0,200}\))", group):
        # Most rules of a site's sheet are for other pages, and matching each would be slow.
        needed = _NAMES.findall(re.sub(r":not\([.#\w-]+\)|\[[^\[\]]*\]", "", text))
        if not _PASSED_OVER.search(text) and all(name.replace("\\", "") in present for name in needed):
            try:
                selectors += cssselect.parse(text)
            except cssselect.SelectorError:
                continue
    return selectors


def _declarations(text: str) -> Style:
    return {
        item.lower_name: tinycss2.serialize(item.value).strip().lower()
        for item in tinycss2.parse_blocks_contents(re.sub(r"(?s)/\*.*?(?:\*/|$)", "", text))
        if isinstance(item, tinycss2.ast.Declaration) and _RELEVANT.match(item.lower_name)
    }
