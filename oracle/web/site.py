"""What the routes are built from, and how each gets its share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPBearer

from oracle.chain import networks
from oracle.ledger import Ledger
from oracle.ledger.catalog import Case, Catalog
from oracle.ledger.spend import Spend
from oracle.web.access import Access, is_from_this_machine
from oracle.web.audits import Auditor
from oracle.web.scans import Scans
from oracle.web.submissions import Submissions
from oracle.worker.overview import Overview

NO_VERDICT = "There is no public verdict at this address. Check the link, or search for the claim."


@dataclass(frozen=True)
class Site:
    """`caps` are the daily limits on spending that are set."""

    ledger: Ledger
    access: Access
    auditor: Auditor
    submissions: Submissions
    scans: Scans
    overview: Callable[[], Overview]
    name: str = "VerifyMe"
    public_url: str | None = None
    explorer_url: str | None = None
    caps: Mapping[Spend, int] = field(default_factory=dict)
    contact: str | None = None
    takes_objections: bool = False
    follows_questions: bool = False

    @property
    def root(self) -> str:
        """The path that a proxy serves the site under; empty at the top."""
        return urlsplit(self.public_url or "").path.rstrip("/")

    def base_url(self, request: Request) -> str:
        return (self.public_url or str(request.base_url)).rstrip("/")

    def tx_url(self, chain_id: int, tx_hash: str | None) -> str | None:
        explorer = self.explorer_url or networks.known_explorer(chain_id)
        return networks.NamedChain(chain_id, None, explorer).tx_url(tx_hash)


def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


def path_of(request: Request) -> str:
    """The path below the site's root."""
    return str(request.scope["path"]).removeprefix(request.scope["root_path"])


async def _site(request: Request) -> Site:
    return site_of(request)


async def _catalog(request: Request) -> Catalog:
    site = site_of(request)
    is_operator = site.access.is_operator(request)
    # Answering as to a stranger would make a mistyped token look like an empty ledger.
    if not is_operator and request.headers.get("authorization", "").lower().startswith("bearer "):
        raise _unauthorised()
    return Catalog(site.ledger, sees_all=is_operator)


TheSite = Annotated[Site, Depends(_site)]
Visible = Annotated[Catalog, Depends(_catalog)]
"""The verdicts that this request may see."""

# It only describes the token in the OpenAPI document.
_BEARER = HTTPBearer(auto_error=False, scheme_name="token", description="The operator's token.")


async def _operator(request: Request, _: Annotated[object, Depends(_BEARER)]) -> None:
    if not site_of(request).access.is_operator(request):
        raise _unauthorised()


async def _bearer(request: Request, _: Annotated[object, Depends(_BEARER)]) -> None:
    if not site_of(request).access.has_bearer(request):
        raise _unauthorised()


async def _nearby(request: Request) -> None:
    if not is_from_this_machine(request):
        await _operator(request, None)


OPERATOR_ONLY = Depends(_operator)
BEARER_ONLY = Depends(_bearer)
LOOPBACK_OR_OPERATOR = Depends(_nearby)


def case_or_404(catalog: Catalog, query_hash: str, round: int | None = None) -> Case:
    if (case := catalog.case(query_hash.lower(), round)) is None:
        raise HTTPException(404, NO_VERDICT)
    return case


def _unauthorised() -> HTTPException:
    advice = "This needs the operator's token. Send the header Authorization: Bearer TOKEN."
    return HTTPException(401, advice, {"WWW-Authenticate": "Bearer"})
