"""The hosted path against a real language model, on llama.cpp's server.

The model is far too small to judge well, so these check the exchange and not the answers.
"""

import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
from huggingface_hub import snapshot_download

from oracle.core.error_kinds import ErrorKind, error_kind
from oracle.core.record import parse_record
from oracle.core.reply import Prompt
from oracle.judges.openai import OpenAIJudge
from oracle.judges.prompt import BALLOT_SCHEMA
from tests.fakes.models import FakeCompatible
from tests.peers.install import PEERS, conda_programs

pytestmark = [pytest.mark.models, pytest.mark.timeout(1200)]

FOLDER = PEERS / "open-models"
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
FILES = ["model.safetensors", "config.json", "tokenizer*.json", "special_tokens_map.json"]
CLAIM = "The Korlan dam was completed in 1961."
TOO_LONG = Prompt("Judge this.", "The dam holds water. " * 600)


@contextmanager
def serving(command, port, path, log, env=None):
    url = f"http://127.0.0.1:{port}"
    with log.open("w") as output, subprocess.Popen(command, env=env, stdout=output, stderr=output) as server:
        try:
            deadline = time.monotonic() + 180
            while not is_up(url + path):
                assert server.poll() is None, log.read_text()
                assert time.monotonic() < deadline, log.read_text()
                time.sleep(0.3)
            yield f"{url}/v1"
        finally:
            server.terminate()


def is_up(url):
    try:
        return httpx.get(url, trust_env=False).is_success
    except httpx.TransportError:
        return False


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def converted_weights(programs):
    """The model as llama.cpp reads it. Ollama converts it with no need for PyTorch."""
    weights, port = FOLDER / "smol.gguf", free_port()
    if weights.exists():
        return weights
    env = {"HOME": str(FOLDER), "OLLAMA_HOST": f"127.0.0.1:{port}", "OLLAMA_NO_CLOUD": "1"}
    snapshot_download(MODEL, allow_patterns=FILES, local_dir=FOLDER / "weights")
    (FOLDER / "Modelfile").write_text("FROM ./weights\n")
    with serving([programs / "ollama", "serve"], port, "/", FOLDER / "ollama.log", env):
        subprocess.run([programs / "ollama", "create", "smol"], cwd=FOLDER, env=env, check=True)
    halves = max((FOLDER / ".ollama/models/blobs").iterdir(), key=lambda blob: blob.stat().st_size)
    # This build has no instructions for 16-bit numbers, and is several times slower on them.
    subprocess.run([programs / "llama-quantize", halves, FOLDER / "partial.gguf", "Q8_0"], check=True)
    return (FOLDER / "partial.gguf").rename(weights)


@pytest.fixture(scope="module")
def llama():
    programs, port = conda_programs(FOLDER.name, "llama.cpp=9222=cpu*", "ollama=0.24.0=cpu*"), free_port()
    options = f"--host 127.0.0.1 --port {port} --ctx-size 2560 --parallel 1 --threads 1 --offline"
    speed = "--no-warmup --fit off --flash-attn off --cache-type-k f32 --cache-type-v f32"
    command = [
        programs / "llama-server",
        "--model",
        converted_weights(programs),
        *f"{options} {speed}".split(),
    ]
    with serving(command, port, "/health", FOLDER / "llama.log") as url:
        yield url


def test_a_real_models_ballot_counts_in_a_verdict_that_passes_its_audit(llama, verifyme):
    judge = f'[[judges]]\nprovider = "openai"\nmodel = "smol"\nbase_url = "{llama}"\n'
    Path("dam.txt").write_text(f"{CLAIM} It holds back a lake.")
    with FakeCompatible() as other:
        Path("verifyme.toml").write_text(f"{judge}{other.toml}[panel]\ntimeout_seconds = 900\n")
        done = verifyme("check", CLAIM, "--evidence", "dam.txt", "--json")
    record = parse_record(Path(done.json()[0]["record_path"]).read_bytes())
    reply, ballot = record.replies[0], record.ballots[0]
    assert (ballot.error, bool(ballot.answer)) == (None, True), reply
    assert (reply.sent["response_format"], reply.input_tokens > 500) == ("json_schema", True)
    assert str(FOLDER).encode() not in record.data
    assert (done.code, verifyme("audit", CLAIM).code) == (0, 0)


def test_a_prompt_over_the_context_of_llama_cpp_is_an_outage_that_names_the_fix(llama):
    reply = OpenAIJudge("smol", base_url=llama).complete(TOO_LONG, BALLOT_SCHEMA, time.monotonic() + 300)
    assert (reply.down, error_kind(reply.error)) == (True, ErrorKind.TOO_LONG)
