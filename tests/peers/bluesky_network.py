"""Bluesky's own servers, from @atproto/dev-env.

They listen on every interface with fixed passwords, so they run in a network namespace that has only
loopback, where they reach no other host either. Unix sockets lead in to the PDS, and out to Postgres.
"""

import os
import shutil
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import psycopg

from tests.fakes.postgres import postgres_server
from tests.fakes.server import LoopbackServer, Response
from tests.peers.install import conda_programs, npm_packages


class Gateway(LoopbackServer):
    """The PDS at a loopback address, where a test can lose its answers."""

    def __init__(self, client):
        super().__init__()
        self._client = client

    def handle(self, request):
        passed = ("authorization", "content-type", "atproto-proxy")
        headers = {name: request.headers[name] for name in passed if name in request.headers}
        answer = self._client.request(request.method, request.target, headers=headers, content=request.body)
        return Response(answer.content, answer.status_code, {"Content-Type": "application/json"})


@contextmanager
def bluesky_network():
    """Gives a client of the PDS, for a `Gateway`."""
    packages, redis = _packages(), conda_programs("redis", "redis-server=7") / "redis-server"
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        with psycopg.connect(stack.enter_context(postgres_server())()) as database:
            [sockets] = database.execute("SHOW unix_socket_directories").fetchone()
            info = database.info
            url = f"postgresql://{info.user}@localhost:{info.port}/{info.dbname}?host={sockets}"
        # Node looks for packages beside the script.
        script = shutil.copy(Path(__file__).with_suffix(".mjs"), packages)
        isolated = ["unshare", "--net", *(["--map-root-user"] if os.geteuid() else [])]
        with_loopback = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
        node = subprocess.Popen(
            [*isolated, *with_loopback, "node", script, f"{folder}/pds", redis],
            cwd=folder,
            env={"PATH": f"{os.environ['PATH']}:/usr/sbin", "TMPDIR": folder, "DB_POSTGRES_URL": url},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        # It ends when its input closes.
        stack.enter_context(node)
        assert "ready\n" in node.stdout, "Bluesky's servers did not start. They need Linux, unshare and ip."
        transport = httpx.HTTPTransport(uds=f"{folder}/pds")
        yield stack.enter_context(httpx.Client(base_url="http://localhost", transport=transport, timeout=60))


def _packages():
    folder = npm_packages("bluesky", "@atproto/dev-env@0.3.215")
    sqlite = folder / "node_modules" / "better-sqlite3"
    if not (sqlite / "build" / "Release" / "better_sqlite3.node").exists():
        # Its own install script would download a binary or Node's headers.
        headers = Path(shutil.which("node")).resolve().parents[1]
        build = {"npm_config_nodedir": str(headers), "CFLAGS": "-O0", "CXXFLAGS": "-O0"}
        subprocess.run(["npm", "run", "build-release"], cwd=sqlite, env=os.environ | build, check=True)
    return folder
