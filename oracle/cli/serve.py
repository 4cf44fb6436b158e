"""`verifyme serve`."""

import errno
import socket
import sys
from contextlib import ExitStack, closing, suppress
from typing import Annotated

import typer

from oracle.cli import options
from oracle.cli.output import note
from oracle.core.errors import ConfigError

Host = Annotated[str | None, typer.Option("--host", help="The address to listen on. Default: 127.0.0.1.")]
Port = Annotated[
    int | None,
    typer.Option(
        "--port", min=0, max=65535, help="The port to listen on, or 0 for any free one. Default: 8000."
    ),
]


def serve(host: Host = None, port: Port = None, config: options.Config = None) -> None:
    """Serve the verdict explorer and the HTTP API."""
    import uvicorn

    from oracle.config.settings import load_config
    from oracle.ledger.listing import catch_up
    from oracle.logs import logging_to_stderr
    from oracle.web.access import is_loopback
    from oracle.web.app import build_app
    from oracle.web.wiring import build_site, token_place
    from oracle.wiring.ledger import open_ledger

    settings, env = load_config(config)
    host, worker = host or settings.web.host, settings.worker
    with ExitStack() as resources:
        resources.enter_context(logging_to_stderr(worker.log_level, as_json=worker.log_format == "json"))
        ledger = resources.enter_context(closing(open_ledger(settings, env)))
        site = build_site(settings, env, ledger)
        resources.callback(site.auditor.close)
        listener = resources.enter_context(_listen(host, settings.web.port if port is None else port))
        catch_up(ledger)

        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}{site.root}"
        note(f"Serving {address}/", "bold")
        note(f"Verdicts on your own files need the token in {token_place(settings, env)}.")
        # Anywhere but on a terminal, the link would end up in a log.
        if sys.stderr.isatty():
            note(f"To sign in once without it: {address}/sign-in?code={site.access.invite()}")
        note("Submitted claims wait for a worker: verifyme run")
        if not is_loopback(listener.getsockname()[0]):
            note(
                "Other machines can reach this, and it has no TLS. Put a proxy with TLS in front of it.",
                "yellow",
            )
        served = uvicorn.Config(
            build_app(site),
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=5,
        )
        with suppress(KeyboardInterrupt):
            uvicorn.Server(served).run([listener])


def _listen(host: str, port: int) -> socket.socket:

    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, TypeError) as error:
        code = getattr(error, "errno", None)
        if code in (errno.EADDRINUSE, errno.EACCES):
            cause = "is in use" if code == errno.EADDRINUSE else "is not open to this user"
            raise ConfigError(f"Port {port} {cause}. Choose another with --port.") from None
        raise ConfigError(f"{host} is not an address of this machine. Choose one with --host.") from None
    # asyncio leaves this out for a socket made elsewhere, and each answer would then wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
