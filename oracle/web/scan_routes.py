"""Scans over HTTP: a route for programs, and a page for the operator."""

import asyncio
import time
from collections.abc import Sequence
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import BaseModel, ConfigDict, Field
from starlette.datastructures import FormData, UploadFile

from oracle.api.results import Value
from oracle.api.scans import Scan
from oracle.core.errors import InputError
from oracle.core.evidence import Passage
from oracle.core.text import one_line
from oracle.documents.reading import Document, read_data
from oracle.documents.report import CONTENT_POLICY
from oracle.evidence.documents import document_text
from oracle.web.api import PREFIX, Problem
from oracle.web.rendering import render
from oracle.web.scans import MAX_UPLOAD_BYTES, ScanRun
from oracle.web.sign_in import STALE_FORM
from oracle.web.site import BEARER_ONLY, OPERATOR_ONLY, Site, TheSite

UPLOAD_PATHS = (f"{PREFIX}/scans", "/operator/scans")
_POLL_SECONDS = 0.25


class GivenPassage(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str
    url: str | None = None
    title: str | None = None


class NewScan(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str
    evidence: list[GivenPassage] | None = Field(None, description="It replaces the search.")


class ScanProgress(Value):
    id: str
    done: bool
    total: int = Field(description="How many claims the text has.")
    checked: int
    error: str | None = Field(description="Why claims were left without a verdict. Send it again to go on.")
    result: Scan | None = Field(description="Null until it is done.")


for_programs = APIRouter(
    dependencies=[BEARER_ONLY],
    responses={code: {"model": Problem} for code in (401, 404, 413, 422, 429, 503)},
)
pages = APIRouter(dependencies=[OPERATOR_ONLY])


@for_programs.post(f"{PREFIX}/scans", status_code=202)
def start_scan(response: Response, site: TheSite, body: NewScan) -> ScanProgress:
    """Check every claim of a text, and settle nothing. Follow it at the address in `Location`."""
    given = None if body.evidence is None else [Passage(**one.model_dump()) for one in body.evidence]
    run = site.scans.start(Document(body.text), given)
    response.headers["Location"] = f"{site.root}{PREFIX}/scans/{run.id}"
    return _progress(run)


@for_programs.get(f"{PREFIX}/scans/{{id}}")
async def follow_scan(
    site: TheSite,
    id: str,
    wait: Annotated[int, Query(ge=0, le=60, description="Seconds to wait for it to be done.")] = 0,
) -> ScanProgress:
    """How far a scan is, with its claims once it is done."""
    run, deadline = site.scans.get(id), time.monotonic() + wait
    while not run.done and time.monotonic() < deadline:
        await asyncio.sleep(_POLL_SECONDS)
    return await run_in_threadpool(_progress, run)


@pages.get("/operator/scans")
def scans_page(request: Request, site: TheSite) -> Response:
    return render(request, "scans.html", runs=site.scans.latest(), text="", sources="", refusal="")


@pages.post("/operator/scans")
async def scan_from_page(request: Request, site: TheSite) -> Response:
    async with request.form(max_part_size=MAX_UPLOAD_BYTES) as form:
        try:
            if not site.access.is_form_key(request, _typed(form, "form_key")):
                raise HTTPException(403, f"{STALE_FORM} Any files must be chosen again.")
            run = await run_in_threadpool(_start_from, form, site)
        except (HTTPException, InputError) as error:
            status, refusal = (
                (422, str(error)) if isinstance(error, InputError) else (error.status_code, error.detail)
            )
            typed = {name: _typed(form, name) for name in ("text", "sources")}
            return render(request, "scans.html", status=status, runs=[], refusal=refusal, **typed)
    return RedirectResponse(f"{site.root}/operator/scans/{run.id}", 303)


@pages.get("/operator/scans/{id}")
def scan_page(request: Request, site: TheSite, id: str, download: bool = False) -> Response:
    run = site.scans.get(id)
    if not run.done or len(run.findings) < run.total:
        return render(request, "scan_progress.html", run=run)
    headers = {"Content-Security-Policy": f"{CONTENT_POLICY}; frame-ancestors 'none'"}
    if download:
        headers["Content-Disposition"] = 'attachment; filename="report.html"'
        return HTMLResponse(run.scanner.report(run.findings), headers=headers)
    links = {"All scans": f"{site.root}/operator/scans", "Download": "?download=true"}
    return HTMLResponse(run.scanner.report(run.findings, links), headers=headers)


def _start_from(form: FormData, site: Site) -> ScanRun:
    text, sources, uploads = _typed(form, "text"), _typed(form, "sources"), _uploads(form, "document")
    if len(uploads) + bool(text.strip()) != 1:
        raise InputError("Give one document: either paste its text or choose its file.")
    document = read_data(uploads[0][1], uploads[0][0]) if uploads else Document(text, one_line(text, 60))
    given = [
        Passage(document_text(data, name), f"file:///{quote(name)}", name)
        for name, data in _uploads(form, "source_files")
    ]
    given += [Passage(sources, title="the pasted sources")] if sources.strip() else []
    return site.scans.start(document, given or None)


def _typed(form: FormData, name: str) -> str:
    return value if isinstance(value := form.get(name), str) else ""


def _uploads(form: FormData, name: str) -> Sequence[tuple[str, bytes]]:
    """A browser sends a file with no name where none was chosen."""
    files = (value for value in form.getlist(name) if isinstance(value, UploadFile))
    return [(file.filename, file.file.read()) for file in files if file.filename]


def _progress(run: ScanRun) -> ScanProgress:
    done, scanner, findings = run.done, run.scanner, list(run.findings)
    result = Scan.of(scanner.document, findings, scanner.report(findings)) if done else None
    return ScanProgress(
        id=run.id, done=done, total=run.total, checked=len(findings), error=run.error, result=result
    )
