import os
from contextlib import chdir, closing

import pytest

from tests.fakes.anvil import KEYS, Anvil
from tests.worker.launcher import Launcher, Process
from tests.worker.world import World


@pytest.fixture(scope="session")
def launcher():
    with closing(Launcher()) as warm:
        yield warm


@pytest.fixture(scope="session")
def deployed(launcher, tmp_path_factory):
    folder = tmp_path_factory.mktemp("deployed")
    with Anvil() as anvil:
        env = {**os.environ, "VERIFYME_HOME": str(folder), "VERIFYME_PRIVATE_KEY": KEYS[0]}
        with chdir(folder):
            deploy = Process(launcher, ["deploy", "--rpc-url", anvil.url], env, folder / "deploy").wait()
        assert deploy.code == 0, deploy.err
        yield anvil, folder / "deployments" / "31337.json"


@pytest.fixture
def world(launcher, deployed):
    with World(launcher, *deployed) as made:
        yield made
