"""The application: its routes, and the one place that turns a failure into an answer."""

import logging
from collections.abc import Mapping
from urllib.parse import quote

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from starlette.exceptions import HTTPException

from oracle import __version__
from oracle.core.errors import InputError, VerifyMeError
from oracle.core.text import one_line, printable
from oracle.web import api, claim_pages, objections, operator, pages, pending, questions, scan_routes, sign_in
from oracle.web.metrics import Metrics
from oracle.web.middleware import MAX_BODY_BYTES, SiteMiddleware
from oracle.web.rendering import render
from oracle.web.scans import MAX_UPLOAD_BYTES
from oracle.web.site import Site, path_of, site_of

log = logging.getLogger(__name__)

_FOR_PROGRAMS = ("/api/", "/records/", "/healthz", "/metrics", "/openapi.json")
_TRAILING_MARKS = "/.,;:!?)]>'\"”’… "


def build_app(site: Site) -> FastAPI:
    app = FastAPI(
        title="VerifyMe",
        summary="Read verdicts and their records, and submit claims.",
        version=__version__,
        # The stock documentation pages load scripts from other hosts.
        openapi_url=None,
        generate_unique_id_function=lambda route: route.name,
        redirect_slashes=False,
        servers=[{"url": site.root or "/"}],
    )
    app.state.site = site
    app.state.metrics = Metrics(site.ledger, site.caps)

    def most_bytes(request: Request) -> int:
        may_upload = path_of(request) in scan_routes.UPLOAD_PATHS and site.access.is_operator(request)
        return MAX_UPLOAD_BYTES if may_upload else MAX_BODY_BYTES

    app.add_middleware(
        SiteMiddleware,
        root=site.root,
        observe=app.state.metrics.observe,
        most_bytes=most_bytes,
        refuse=_too_large,
    )
    app.include_router(api.router)
    app.include_router(scan_routes.for_programs)
    own = (operator.router, pending.router, claim_pages.router, scan_routes.pages)
    for router in (pages.router, objections.router, questions.router, sign_in.router, *own):
        app.include_router(router, include_in_schema=False)
    for kind in (HTTPException, RequestValidationError, VerifyMeError):
        app.add_exception_handler(kind, _explain)
    return app


async def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        if error.status_code == 401 and not path_of(request).startswith(_FOR_PROGRAMS):
            response = await sign_in.ask_to_sign_in(request)
            response.headers.update(error.headers or {})
            return response
        if error.status_code == 404 and (mended := _without_trailing_marks(request)):
            return RedirectResponse(mended, 302)
        return _problem(request, error.status_code, error.detail, error.headers)
    if isinstance(error, RequestValidationError):
        if not path_of(request).startswith(_FOR_PROGRAMS):
            if mended := _without_trailing_marks(request):
                return RedirectResponse(mended, 302)
            return _problem(request, 422, "Part of this address is mistyped. Check that the link is whole.")
        first = error.errors()[0]
        place = ".".join(str(part) for part in first["loc"][1:] if isinstance(part, str)) or first["loc"][0]
        return _problem(request, 422, f"{one_line(place, 60)}: {first['msg'].removeprefix('Value error, ')}.")
    if isinstance(error, InputError):
        return _problem(request, 422, str(error))
    # The cause names the operator's paths and hosts, so it goes only to the log.
    log.error("a request failed", extra={"reason": error})
    return _problem(
        request, 503, "The ledger cannot be used just now. Try again soon.", {"Retry-After": "10"}
    )


def _without_trailing_marks(request: Request) -> str | None:
    """A link that was copied out of a sentence often brings the sentence's end along."""
    path, query = path_of(request), request.url.query
    if request.method != "GET" or path.startswith((*_FOR_PROGRAMS, "//")):
        return None
    mended = path.rstrip(_TRAILING_MARKS) or "/", query.rstrip(_TRAILING_MARKS)
    if mended == (path, query):
        return None
    return site_of(request).root + quote(mended[0]) + f"?{mended[1]}" * bool(mended[1])


def _too_large(request: Request, limit: int) -> Response:
    advice = "Send one claim." if limit == MAX_BODY_BYTES else "Use the command: verifyme scan."
    if not path_of(request).startswith(_FOR_PROGRAMS):
        if not site_of(request).access.is_operator(request):
            advice = "Your session has ended. Sign in from another tab, and then load this page again."
        advice = f"Nothing was sent. {advice}"
    return _problem(request, 413, f"The request is over {limit // 1024:,} KiB. {advice}")


def _problem(request: Request, status: int, text: str, headers: Mapping[str, str] | None = None) -> Response:
    if path_of(request).startswith(_FOR_PROGRAMS):
        return JSONResponse({"error": printable(text)}, status, headers)
    response = render(request, "problem.html", status=status, problem=text)
    response.headers.update(headers or {})
    return response
