import os
import socket
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

import oracle.chain  # noqa: F401  (keeps the recursion limit safe, whichever test loads web3 first)
from tests.support import json_lines

collect_ignore = ["peers"]  # `make test-peers` runs these.

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


def pytest_configure():
    # A developer's real keys and config must never steer a test.
    for name in list(os.environ):
        if name.startswith(("VERIFYME_", "OPENAI_", "ANTHROPIC_")) or name.endswith(
            ("_API_KEY", "_BOT_TOKEN")
        ):
            del os.environ[name]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("models"):
            item.add_marker(pytest.mark.xdist_group("models"))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test works in its own folder, with its own state folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("VERIFYME_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def loopback_only(request, monkeypatch):
    """Fail a test that looks up an outside host. Only model downloads may."""
    if request.node.get_closest_marker("models"):
        yield
        return
    resolve, outside = socket.getaddrinfo, []

    def guarded(host, *arguments, **options):
        name = host.decode() if isinstance(host, bytes) else host
        if name not in (None, "localhost", "::1") and not name.startswith("127."):
            outside.append(name)
            raise socket.gaierror(f"tests do not reach {name}")
        return resolve(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)
    yield
    assert not outside


@pytest.fixture
def verifyme(capsys):
    """Run the command in this process: gives `code`, `out`, `err` and `json()`."""
    from oracle.cli.main import run

    def call(*arguments):
        capsys.readouterr()
        code = run([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(code=code, out=out, err=err, json=lambda: json_lines(out))

    return call


@pytest.fixture(scope="session")
def new_postgres_database():
    from tests.fakes.postgres import postgres_server

    with postgres_server() as new_database:
        yield new_database


@pytest.fixture
def postgres_url(new_postgres_database):
    return new_postgres_database()


@pytest.fixture
def ledger(home):
    from oracle.ledger import Ledger

    opened = Ledger(home)
    yield opened
    opened.close()


@pytest.fixture(params=["sqlite", "postgres"])
def either_ledger(request, home):
    from oracle.ledger import Ledger

    opened = Ledger(home, request.getfixturevalue("postgres_url") if request.param == "postgres" else None)
    yield opened
    opened.close()
