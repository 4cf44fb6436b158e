"""Signing in and out. A form that was sent after the session ended keeps its text through it."""

import re
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from oracle.web.access import COOKIE, SESSION_SECONDS
from oracle.web.rendering import render
from oracle.web.site import Site, TheSite, path_of

STALE_FORM = (
    "Nothing has been sent yet, as this form is from an earlier session. Read it over, and send it again."
)

# A second slash or a backslash would lead a browser to another host.
_OUR_PATH = re.compile(r"/(?:[\w%.~-]+/?)*+", re.ASCII)
_NOT_KEPT = ("form_key", "form_id", "token", "next")

router = APIRouter()


@router.get("/sign-in")
def sign_in_page(request: Request, site: TheSite, code: str = "", next: str = "/") -> Response:
    if code and site.access.redeem(code):
        return _signed_in(request, site, next, 303)
    refusal = "This link has been used, or is too old." * bool(code)
    return render(request, "sign_in.html", next=next, refusal=refusal, kept={})


@router.post("/sign-in")
async def sign_in(
    request: Request, site: TheSite, token: Annotated[str, Form()] = "", next: Annotated[str, Form()] = "/"
) -> Response:
    kept = _kept(await _texts(request))
    if site.access.is_token(token):
        # With 307 the browser sends the text on. It has no form key, so it is shown again and not acted on.
        return _signed_in(request, site, next, 307 if kept else 303)
    return render(request, "sign_in.html", status=401, next=next, refusal="That is not the token.", kept=kept)


@router.post("/sign-out")
def sign_out(site: TheSite) -> Response:
    response = RedirectResponse(f"{site.root}/", 303)
    response.delete_cookie(COOKIE, f"{site.root}/")
    return response


async def ask_to_sign_in(request: Request) -> Response:
    """In place of a page or a form that needs the token."""
    if request.method == "GET":
        return render(request, "sign_in.html", status=401, refusal="", kept={})
    kept = _kept(await _texts(request))
    refusal = "Your session has ended, so nothing was sent." + " Sign in, and your text is kept." * bool(kept)
    path = path_of(request) if kept else "/operator"
    return render(request, "sign_in.html", status=401, next=path, refusal=refusal, kept=kept)


async def _texts(request: Request) -> dict[str, str]:
    async with request.form() as form:
        return {name: value for name, value in form.items() if isinstance(value, str)}


def _kept(sent: dict[str, str]) -> dict[str, str]:
    return {name: text for name, text in sent.items() if text and name not in _NOT_KEPT}


def _signed_in(request: Request, site: Site, path: str, status: int) -> Response:
    response = RedirectResponse(site.root + (path if _OUR_PATH.fullmatch(path) else "/"), status)
    is_https = "https" in (request.url.scheme, request.headers.get("x-forwarded-proto"))
    response.set_cookie(
        COOKIE,
        site.access.new_session(),
        SESSION_SECONDS,
        path=f"{site.root}/",
        secure=is_https,
        httponly=True,
    )
    return response
