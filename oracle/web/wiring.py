"""The site, from the settings."""

import functools
import secrets

from oracle.config.environment import Environment
from oracle.config.settings import Settings
from oracle.core.errors import ConfigError
from oracle.ledger import Ledger
from oracle.web.access import Access
from oracle.web.audits import Auditor
from oracle.web.scans import Scans
from oracle.web.site import Site
from oracle.web.submissions import Submissions
from oracle.wiring.chain import read_chain
from oracle.wiring.overview import build_overview, daily_caps
from oracle.wiring.pipeline import build_pipeline
from oracle.wiring.scans import Scanner

TOKEN_FILE = "web.token"
_SHORTEST_TOKEN = 16


def build_site(settings: Settings, env: Environment, ledger: Ledger) -> Site:
    web = settings.web
    # Built at the first scan, so that a site that only shows verdicts needs no judge's key.
    pipeline = functools.cache(lambda: build_pipeline(settings, env, ledger, None))
    return Site(
        ledger,
        Access(_token(settings, env)),
        Auditor(lambda: read_chain(settings, env)),
        Submissions(ledger, web.submissions_per_minute, web.max_waiting),
        Scans(lambda document, given: Scanner(settings, ledger, pipeline(), document, given)),
        lambda: build_overview(settings, ledger),
        web.name,
        settings.worker.public_url,
        settings.chain.explorer_url,
        daily_caps(settings),
        web.contact,
        bool(web.contact) if web.objections is None else web.objections,
        settings.reality is not None,
    )


def token_place(settings: Settings, env: Environment) -> str:
    """Where the token is, for people to read."""
    variable = settings.web.api_key_env
    return f"${variable}" if env.get(variable) else str(env.home / TOKEN_FILE)


def _token(settings: Settings, env: Environment) -> str:
    token = env.secret(settings.web.api_key_env) or env.kept_secret(TOKEN_FILE, secrets.token_urlsafe)
    # Guesses are not limited, so the token must be beyond guessing.
    if len(token) < _SHORTEST_TOKEN or not all("!" <= character <= "~" for character in token):
        raise ConfigError(
            f"The token in {token_place(settings, env)} must be {_SHORTEST_TOKEN} or more ASCII characters "
            "with no space. Use the output of `openssl rand -hex 24`, or remove it to have one made."
        )
    return token
