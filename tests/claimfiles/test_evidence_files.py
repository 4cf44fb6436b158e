import json
from contextlib import closing

import pytest

from oracle.claimfiles.rows import stream_claim_file
from oracle.claimfiles.spool import Spool
from oracle.evidence import documents


@pytest.fixture
def rows_naming(tmp_path):
    folder = tmp_path / "job"
    (folder / "data").mkdir(parents=True)
    (folder / "data/towns.csv").write_text("Town,People\nAldby,1200\n")
    for name in ("outside.txt", "job/.env", "job/wallet.key", "job/other.txt"):
        (tmp_path / name).write_text("A secret of some length.")
    (folder / "link.txt").symlink_to(tmp_path / "outside.txt")
    (folder / "keys.txt").symlink_to(folder / ".env")
    (folder / "up").symlink_to(tmp_path)

    def read(*items):
        lines = (json.dumps({"claim": "Aldby has 1200 people.", "evidence": [item]}) for item in items)
        (folder / "claims.jsonl").write_text("\n".join(lines))
        return stream_claim_file(folder / "claims.jsonl")[0]

    return read


def test_a_file_that_many_rows_name_is_read_and_held_once(rows_naming):
    with closing(Spool()) as spool:
        for row in rows_naming({"path": "data/towns.csv"}, {"path": ".\\data\\towns.csv"}):
            spool.append(row)
        first, second = spool
    assert first.given[0].text == "Town: Aldby; People: 1200."
    assert first.given[0] is second.given[0]


def test_a_row_may_date_its_file(rows_naming):
    (row,) = rows_naming({"path": "data/towns.csv", "published": "2020-01-02"})
    assert (row.given[0].title, row.given[0].published) == ("towns.csv", "2020-01-02")


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        *(
            (path, "is outside")
            for path in ("../outside.txt", "link.txt", "up/outside.txt", "{}/outside.txt")
        ),
        *((path, "may hold keys") for path in (".env", "wallet.key", "keys.txt")),
        *((path, "no file") for path in ("gone.txt", "data")),
        ("a\0.txt", "cannot be opened"),
    ],
)
def test_a_row_that_names_anything_else_fails_alone(rows_naming, tmp_path, path, cause):
    bad, good = rows_naming({"path": path.format(tmp_path)}, {"path": "data/towns.csv"})
    assert cause in bad.error
    assert (bad.given, good.error) == (None, None)


def test_the_files_share_one_limit(rows_naming, monkeypatch):
    monkeypatch.setattr(documents, "MAX_FOLDER_CHARACTERS", 40)
    first, second = rows_naming({"path": "data/towns.csv"}, {"path": "other.txt"})
    assert first.error is None
    assert "over the limit of 40 characters" in second.error
