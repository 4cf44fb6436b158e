"""What a user installs, as against the checkout that the other tests import."""

import subprocess
import sys
import zipfile

from tests.support import ROOT


def test_the_wheel_holds_every_file_of_the_package_and_nothing_else(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    [wheel] = tmp_path.glob("*.whl")
    shipped = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    files = (path for path in (ROOT / "oracle").rglob("*") if path.is_file() and path.suffix != ".pyc")
    assert shipped == {path.relative_to(ROOT).as_posix() for path in files}


def test_a_plain_install_pulls_no_torch():
    pinned = {
        line.partition("==")[0] for line in (ROOT / "requirements" / "runtime.txt").read_text().splitlines()
    }
    assert "onnxruntime" in pinned
    assert not pinned & {"torch", "transformers"}


def test_help_loads_no_heavy_library():
    script = "import sys; from oracle.cli.main import run; run(['--help']); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], check=True, capture_output=True, text=True
    ).stdout.split()
    assert "typer" in loaded
    assert not {"web3", "sqlalchemy", "pydantic", "numpy", "httpx", "openai", "eth_abi"}.intersection(loaded)
