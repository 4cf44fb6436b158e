"""What HTML says by other means than text: raised type, tick boxes and filled fields."""

from lxml.etree import iterwalk
from lxml.html import HtmlElement

from oracle.evidence.raised import write_raised
from oracle.evidence.tick_boxes import TICKED, UNTICKED

_NOT_FILLED_IN = ("hidden", "password", "submit", "reset", "button", "image", "file", "search")
_NEW_LINE = ("p", "div", "li", "td", "th", "br", "dd", "dt", "h1", "h2", "h3", "h4")


def draw_boxes(root: HtmlElement) -> None:
    """Comes before hidden things are dropped, as pages hide the real box behind one that they draw."""
    for field in root.xpath("//input | //*[@aria-checked]"):
        if field.tag != "input":
            field.text = _box(field.get("aria-checked") == "true") + (field.text or "")
        elif field.get("type", "").lower() in ("checkbox", "radio"):
            _put(field, _box(field.get("checked") is not None))
            field.attrib.clear()


def write_fields(root: HtmlElement) -> None:
    for field in list(root.iter("input", "select")):
        if field.tag == "select":
            value = ", ".join(option.text_content() for option in field.xpath(".//option[@selected]"))
        else:
            value = "" if field.get("type", "").lower() in _NOT_FILLED_IN else field.get("value", "")
        _put(field, f" {value} ")


def write_raised_type(root: HtmlElement) -> None:
    if root.find(".//sup") is None and root.find(".//sub") is None:
        return
    before = ""
    walk = iterwalk(root, events=("start", "end"))
    written = []
    for event, element in walk:
        if event == "end":
            before = element.tail or before
        elif element.tag == "sup":
            parent = element.getparent()
            is_link = element.find(".//a") is not None or (
                parent is not None and parent.tag == "a" and not parent.text
            )
            text = write_raised(before, element.text_content(), element.tail or "", is_link=is_link)
            written.append((element, text))
            before = "]"
            walk.skip_subtree()
        elif element.tag == "sub" and before[-1:].isdigit() and (element.text or "")[:1].isdigit():
            element.text = f"_{element.text}"
        else:
            before = element.text or ("" if element.tag in _NEW_LINE else before)
    for element, text in written:
        _put(element, text)


def _box(is_ticked: bool) -> str:
    return f" {TICKED if is_ticked else UNTICKED} "


def _put(element: HtmlElement, text: str) -> None:
    del element[:]
    element.tag, element.text = "span", text
