import datetime
import json

import openpyxl
import pytest

from oracle.claimfiles.rows import parse_date, stream_claim_file
from oracle.core.errors import InputError
from oracle.core.evidence import Passage

CLAIMS = ["Zürich, a city, lies on a lake.", 'The word "café" is French.']
CLEAN = 'id,claim\n1,"Zürich, a city, lies on a lake."\n2,"The word ""café"" is French."\n'
SEMICOLONS = 'ID;Claim\r\n1;Zürich, a city, lies on a lake.\r\n2;"The word ""café"" is French."\r\n'
JSON_LINES = "".join(json.dumps({"Claim": claim}) + "\r\n" for claim in CLAIMS)


@pytest.fixture
def rows_of(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(stream_claim_file(tmp_path / name)[0])

    return read


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("clean.csv", CLEAN),
        ("bom.csv", CLEAN.encode("utf-8-sig")),
        ("utf16.csv", CLEAN.encode("utf-16")),
        ("utf16-no-bom.csv", CLEAN.encode("utf-16-le")),
        ("windows.csv", SEMICOLONS.encode("cp1252")),
        ("old-mac.csv", CLEAN.replace("\n", "\r")),
        ("fenced.csv", f"```csv\n{CLEAN}```\n"),
        ("padded.csv", CLEAN.replace("lake.", "lake.\0")),
        ("hint.csv", "sep=;\n" + SEMICOLONS),
        ("title.csv", "Claims, to check;\n;\n" + SEMICOLONS + ";\n\n"),
        ("title-is-the-heading.csv", "Claim\n" + CLEAN),
        ("repeated-heading.csv", CLEAN.replace("\n2,", "\nid,claim\n2,")),
        ("spaces.csv", CLEAN.replace(',"', ', "').replace('"\n', '" \n')),
        ("one-column.csv", "\n".join(["claim", *CLAIMS])),
        ("unicode-text.txt", SEMICOLONS.replace(";", "\t").encode("utf-16")),
        ("lines.txt", "\r\n\r\n".join(CLAIMS)),
        ("lines.jsonl", ("\n" + JSON_LINES).encode("utf-8-sig")),
        ("array.json", json.dumps([{"claim": claim} for claim in CLAIMS], indent=2)),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(rows_of, name, content):
    assert [row.claim.text for row in rows_of(name, content)] == CLAIMS


def test_a_workbook_is_read_from_the_sheet_that_has_the_claims(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in (
        ["December"],
        [],
        [None, "Claim", "Claim Date"],
        [],
        [None, CLAIMS[0], datetime.date(2026, 3, 4)],
    ):
        sheet.append(row)
    book.save(tmp_path / "claims.xlsx")
    [row] = list(stream_claim_file(tmp_path / "claims.xlsx")[0])
    assert (row.line, row.claim.text, row.claim.date) == (5, CLAIMS[0], datetime.date(2026, 3, 4))


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('2,"Never closed,', "quotation mark"),
        ("2,Commas, not quoted, here,", "more cells"),
        ("2,,2026-01-01", "empty"),
        ("2,Fine.,01/02/2026", "day first or month first"),
        (f"2,{'x' * 2001},", "2,001"),
    ],
    ids=range(5),
)
def test_a_bad_row_names_its_line_and_stops_no_other(rows_of, bad, cause):
    first, broken, last = rows_of(
        "claims.csv", f'id,claim,claim_date\n1,"Two\nlines.",\n{bad}\n3,"Last, too.",\n'
    )
    assert (first.claim.text, last.claim.text, broken.line) == ("Two lines.", "Last, too.", 4)
    assert cause in broken.error


@pytest.mark.parametrize("bad", ['{"claim": "cut', "7", '{"claim": 7}', '{"claim": "A.", "evidence": [7]}'])
def test_a_bad_json_line_stops_no_other(rows_of, bad):
    rows = rows_of("claims.jsonl", f'{{"claim": "First."}}\n\n{bad}\n{{"claim": "Last."}}')
    assert [(row.line, row.error is None) for row in rows] == [(1, True), (3, False), (4, True)]


def test_evidence_is_a_list_or_plain_text_and_a_blank_cell_means_search(rows_of):
    text = 'claim,evidence\nA.,"[{""text"": ""T"", ""url"": ""u""}]"\nB.,[1] Plain.\nC.,\nD.,[]\n'
    assert [row.given for row in rows_of("c.csv", text)] == [
        (Passage("T", "u"),),
        (Passage("[1] Plain."),),
        None,
        (),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-04",
        "2026/3/4",
        "20260304",
        "2026-03-04T23:00:00-05:00",
        "4.3.2026",
        "4 March 2026",
        "Mar 4, 2026",
    ],
)
def test_a_date_is_read_in_any_clear_spelling(text):
    assert parse_date(text) == datetime.date(2026, 3, 4)


@pytest.mark.parametrize(
    "text", ["03/04/2026", "March 2026", "2026", "46085", "4/13/26", "2026-02-30", "2026-13-01", "soon"]
)
def test_an_unclear_date_is_never_guessed(text):
    with pytest.raises(InputError, match="YYYY-MM-DD"):
        parse_date(text)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.txt", "\n", "no claims"),
        ("other.csv", "id,statement\n1,A.\n", "no column named claim"),
        ("image.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        ("broken.xlsx", b"PK\x03\x04 and no more", "not a readable"),
    ],
)
def test_an_unusable_file_is_refused_with_its_cause(rows_of, name, content, cause):
    with pytest.raises(InputError, match=cause):
        rows_of(name, content)


def test_a_terminals_colour_codes_are_no_part_of_a_claim(rows_of):
    (row,) = rows_of("piped.txt", "\x1b[1;32mBees\x1b[0m dance.\n")
    assert row.claim.text == "Bees dance."


@pytest.mark.parametrize("claim", ["Bees dance.", "Łódź is big."])
def test_one_stray_nul_does_not_make_a_short_file_binary(tmp_path, claim):
    (path := tmp_path / "short.txt").write_bytes(f"{claim}\0\n".encode())
    assert [row.claim.text for row in list(stream_claim_file(path)[0])] == [claim]
