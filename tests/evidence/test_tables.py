import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oracle.core.errors import InputError
from oracle.core.evidence import Passage
from oracle.evidence.pieces import cut
from oracle.language.table_rows import parse_row, write_row
from tests.evidence.test_documents import text_of

TOWNS = "Town: Aldby; People: 1200.\nTown: St. Brenn; People: 950."


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.tuples(st.text("a:;. \n"), st.text("b:;. \n").map("7{}".format)), min_size=2, max_size=5))
def test_no_text_in_a_cell_can_move_a_value_to_another_column(cells):
    parsed = parse_row(write_row(cells))
    assert [(name.count("a"), value.count("b")) for name, value in parsed] == [
        (name.count("a"), value.count("b")) for name, value in cells
    ]


@pytest.mark.parametrize("line", ["It rained; we left.", "Note: it rained.", "Note: it rained; we left."])
def test_prose_is_not_a_row(line):
    assert parse_row(line) is None


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("Town,People\nAldby,1200\nSt. Brenn,950", TOWNS),
        ('Town\tPeople\r\n"Aldby"\t1200\r\n\r\nTown\tPeople\r\nSt. Brenn\t950\r\n', TOWNS),
        ("sep=;\nTown;People;;\nAldby;1200;;\n;;;\nSt. Brenn;950;;", TOWNS),
        ("Census, 2020\n\nTown;People\nAldby;1200\nSt. Brenn;950", f"Census, 2020\n{TOWNS}"),
        ("Town;Area, km\nAldby;1,5", "Town: Aldby; Area, km: 1,5."),
        ("Town;People;Area\nAldby;1.200;1.003,5", "Town: Aldby; People: 1200; Area: 1003,5."),
        ("Town;Depth;Area\nAldby;1.200;3.5", "Town: Aldby; Depth: 1.200; Area: 3.5."),
        (",2023,2024\nSales,,6", "Row: Sales; 2024: 6."),
        (
            "Firm,Sales,,Profit,\n,2023,2024,2023,2024\nNorvik,50,60,5,7",
            "Firm: Norvik; Sales 2023: 50; Sales 2024: 60; Profit 2023: 5; Profit 2024: 7.",
        ),
        (
            "Town,People\nAldby,1200\n\nRiver,Km\nRhine,12",
            "Town: Aldby; People: 1200.\nRiver: Rhine; Km: 12.",
        ),
        ("Made by,Ann\nTown,People,Area\nAldby,1200,3", "Made by: Ann\nTown: Aldby; People: 1200; Area: 3."),
        (
            "Home,,Away,\nTeam,Goals,Team,Goals\nAldby,1,Brenn,2",
            "Home Team: Aldby; Home Goals: 1; Away Team: Brenn; Away Goals: 2.",
        ),
        (
            "No,Town,No,Town\n1,Aldby,3,Corve\n2,Brenn,,",
            "No: 1; Town: Aldby.\nNo: 3; Town: Corve.\nNo: 2; Town: Brenn.",
        ),
        ("Team,Goals,Team,Goals\nAldby,1,Brenn,2", "Team: Aldby; Goals: 1; Team: Brenn; Goals: 2."),
        ("Aldby,1200\nBrenn,950", "Aldby: 1200\nBrenn: 950"),
        ('Book,Sold\n"Dune" again,4', "Book: Dune again; Sold: 4."),
    ],
)
def test_a_csv_row_keeps_its_column_names(tmp_path, source, text):
    assert text_of(tmp_path, "a.csv", source) == text


def test_a_row_with_too_many_cells_is_named_and_given_no_columns(tmp_path, caplog):
    text = text_of(tmp_path, "a.csv", "Town,People,Founded\nAldby,1,200,1850\nBrenn,950,1701")
    assert text == "Aldby,1,200,1850\nTown: Brenn; People: 950; Founded: 1701."
    assert "line 2" in caplog.text


def test_a_quote_that_would_swallow_rows_is_refused(tmp_path):
    with pytest.raises(InputError, match="line 2: a quotation mark is never closed"):
        text_of(tmp_path, "a.csv", 'Town,People\n"Aldby,1200\nBrenn,950\n')


@pytest.mark.parametrize("columns", [2, 30, 200])
def test_every_piece_of_a_long_table_has_whole_rows_and_the_title(tmp_path, columns):
    header = ",".join(["Town", *(f"No. of kind {n}" for n in range(columns))])
    rows = [",".join([f"Town {row}", *[f"Yes. Up {row}"] * columns]) for row in range(40)]
    pieces = cut(Passage(text_of(tmp_path, "a.csv", "\n".join(["Census of 2020", header, *rows]))))
    assert all(piece.text.startswith("Census of 2020\n") for piece in pieces)
    lines = [line for piece in pieces for line in piece.text.split("\n")[1:] if line != "[…]"]
    assert [(parse_row(line)[0][1], *cell) for line in lines for cell in parse_row(line)[1:]] == [
        (f"Town {row}", f"No. of kind {n}", f"Yes. Up {row}") for row in range(40) for n in range(columns)
    ]
