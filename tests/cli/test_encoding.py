import json
import subprocess
import sys
from pathlib import Path

import pytest

from oracle.files import decode_text

CLAIM = "Łódź is a city in Poland."
TABLE = f"claim,label\n{CLAIM},TRUE\n"


def test_a_named_encoding_gives_the_claim_its_own_letters(verifyme, panel, caplog):
    Path("claims.csv").write_text(TABLE, "cp1250")
    Path("notes.txt").write_text(CLAIM)
    options = ("--evidence", "notes.txt", "--no-settle", "--json", "--encoding", "windows-1250")
    assert json.loads(verifyme("check", "--file", "claims.csv", *options).out)["claim"] == CLAIM
    assert "assumed" not in caplog.text


def test_the_encoding_that_was_assumed_is_named_on_standard_error(tmp_path):
    (tmp_path / "claims.csv").write_text(TABLE, "cp1250")
    command = [sys.executable, "-m", "oracle", "extract", "--offline", "--file", "claims.csv"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "claims.csv is not Unicode, so Windows-1252 was assumed" in result.stderr
    assert "--encoding" in result.stderr


@pytest.mark.parametrize("command", ["check --file", "extract --file", "eval", "calibrate"])
@pytest.mark.parametrize(
    ("encoding", "cause"),
    [("polish", '"polish" is not an encoding'), ("hex", "not an encoding"), ("utf-8", "is not utf-8 text")],
)
def test_a_wrong_encoding_is_refused(verifyme, command, encoding, cause):
    Path("claims.csv").write_text(TABLE, "cp1250")
    result = verifyme(*command.split(), "claims.csv", "--encoding", encoding)
    assert result.code == 2
    assert cause in result.err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize(
    "text", [CLAIM, f"\x1b[32m✓\x1b[0m {CLAIM}", "A plain line.\n" * 20_000 + CLAIM], ids=len
)
def test_unicode_is_read_without_a_warning(text, encoding, caplog):
    assert decode_text(f"{text}\x1a".encode(encoding), "notes.txt") == text
    assert not caplog.text
