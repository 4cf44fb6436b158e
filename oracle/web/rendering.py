"""Templates. Every value is escaped and freed of control characters, and only web addresses become links."""

import datetime
import hashlib
import re
import secrets
from pathlib import Path
from urllib.parse import quote, unquote, urlencode

import jinja2
from fastapi import Request
from fastapi.responses import HTMLResponse
from markupsafe import Markup, escape

from oracle.chain import networks
from oracle.core.claim import MAX_CLAIM_CHARACTERS
from oracle.core.evidence import Passage
from oracle.core.text import one_line, plural, printable
from oracle.web.site import path_of, site_of
from oracle.web.submissions import submission_id

_FOLDER = Path(__file__).parent
_MEDIA_TYPES = {"style.css": "text/css", "icon.svg": "image/svg+xml"}
_WEB_URL = re.compile(r"https?://[^\s/\\][^\x00-\x1f\x7f]*", re.IGNORECASE)
_NOT_IN_XML = re.compile("[\ufffe\uffff]")

ASSETS = {name: ((_FOLDER / "static" / name).read_bytes(), kind) for name, kind in _MEDIA_TYPES.items()}


def render(request: Request, template: str, *, status: int = 200, **values: object) -> HTMLResponse:
    site = site_of(request)
    is_operator = site.access.is_operator(request)
    text = _TEMPLATES.get_template(template).render(
        site=site,
        root=site.root,
        base_url=site.base_url(request),
        here=quote(path_of(request)),
        is_operator=is_operator,
        form_key=site.access.form_key(request) if is_operator else "",
        status=status,
        **values,
    )
    return HTMLResponse(text, status)


def web_url(url: str | None) -> str | None:
    return url if url and _WEB_URL.fullmatch(url) else None


def _plain(value: object) -> object:
    if isinstance(value, str) and not isinstance(value, Markup):
        return _NOT_IN_XML.sub("\ufffd", printable(value.replace("\r\n", "\n")))
    return "" if value is None else value


def _with_code(text: str) -> Markup:
    """Our messages put commands in backticks."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(_plain(text)))))


def _place(passage: Passage) -> str:
    """The publisher, or the file's name."""
    if passage.is_public:
        return passage.origin
    return (
        unquote((passage.url or "").rpartition("/")[2])
        if passage.origin.startswith("file:")
        else passage.url or ""
    )


def _day(value: datetime.date | str) -> str:
    try:
        day = datetime.date.fromisoformat(value[:10]) if isinstance(value, str) else value
    except ValueError:
        return one_line(str(value), 40)
    return f"{day.day} {day:%B %Y}"


def _chain_name(chain_id: int) -> str:
    return "the embedded chain" if chain_id == networks.EMBEDDED_CHAIN_ID else networks.chain_name(chain_id)


def _query(values: dict[str, object], **changes: object) -> str:
    text = urlencode({name: value for name, value in (values | changes).items() if value})
    return f"?{text}" if text else ""


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_FOLDER / "templates"),
    autoescape=True,
    finalize=_plain,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters.update(
    web_url=web_url,
    place=_place,
    day=_day,
    moment=lambda at: f"{_day(at)}, {at:%H:%M} UTC",
    chain_name=_chain_name,
    query=_query,
    one_line=one_line,
    segment=lambda text: quote(text, safe=""),
    number=lambda number: f"{number:,}",
    percent=lambda share: f"{share:.0%}",
    ether=networks.ether,
    plural=plural,
    with_code=_with_code,
    submission_id=submission_id,
)
_TEMPLATES.globals.update(
    is_development=networks.is_development,
    max_claim_characters=MAX_CLAIM_CHARACTERS,
    new_form_id=secrets.token_hex,
    assets_version=hashlib.sha256(b"".join(data for data, _ in ASSETS.values())).hexdigest()[:12],
)
