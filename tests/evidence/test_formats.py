"""Tables, raised type, tick boxes, fields and changes, in each format that can hold them."""

import datetime
import io
import zipfile

import openpyxl
import pypdf
import pytest
from fpdf import FPDF
from openpyxl.styles import Font
from pypdf.generic import DictionaryObject, NameObject, RectangleObject, TextStringObject

from oracle.core.errors import InputError
from oracle.evidence import documents, markup, pdf, word, workbook
from oracle.evidence.documents import document_text, read_documents
from tests.evidence.support import FACT, filler
from tests.evidence.test_documents import saved, text_of

FIRMS = (
    "Firm: Norvik; Sales 2023: 50; Sales 2024: 60; Profit 2023: 5; Profit 2024: 7.\n"
    "Firm: Oster; Sales 2023: 80; Profit 2023: 8; Profit 2024: 9."
)
FIRM_ROWS = [["Norvik", "50", "60", "5", "7"], ["Oster", "80", "", "8", "9"]]
FIRMS_HTML = (
    "<table><tr><th rowspan=2>Firm<th colspan=2>Sales<th colspan=2>Profit<tr>"
    + "<th>2023<th>2024" * 2
    + "".join("<tr><td>" + "<td>".join(row) for row in FIRM_ROWS)
    + "</table>"
)


def read(reader, data):
    """In this process, as a process of its own adds only time here."""
    return "\n".join(reader.read(bytes(data)).parts.values())


@pytest.mark.parametrize(
    ("html", "text"),
    [
        (FIRMS_HTML, FIRMS),
        (FIRMS_HTML.replace("th", "td"), FIRMS),
        (
            "<table><caption>Towns</caption><tr><th>Area<th>Town<tr><th rowspan=0>North<td><p>Aldby</p>"
            "<tr><td>Brenn</table>",
            "Towns\nArea: North; Town: Aldby.\nArea: North; Town: Brenn.",
        ),
        ("<table><tr><th>Mayor<td>Ann<tr><th>Area<td>12</table>", "Mayor: Ann\nArea: 12"),
        (
            "<table><tr><th>Town<th>Old<th>New<tr><td>Aldby<td style='visibility:hidden'>1<td>2</table>",
            "Town: Aldby; New: 2.",
        ),
        ("<table><tr><td><p>One.<p>Two.<td><p>Three.</table>", "One.\nTwo.\nThree."),
        ("<b>10</b><sup>6</sup> l, 10<sup>−3</sup> g, 4 m<sup>2</sup>", "10^6 l, 10^-3 g, 4 m²"),
        ("10⁶ l and 412³ men", "10^6 l and 412 [note 3] men"),
        ("10<sup><a href=#n>6</a></sup> men on the 4<sup>th</sup>", "10 [note 6] men on the 4th"),
        ("412<span style='vertical-align:super'>1,2</span> men", "412 [note 1,2] men"),
        ("1<sup>1</sup>/<sub>2</sub> cups of H<sub>2</sub>O", "1 1/2 cups of H2O"),
        ("It is <del>4</del><ins>5</ins><i style='text-decoration:line-through'>6</i> m.", "It is 5 m."),
        (
            "Insured? <input type=radio>Yes <input type=radio checked hidden>No",
            "Insured? Yes: no (not ticked). No (ticked).",
        ),
        (
            "<label>Audit done <input type=checkbox></label>",
            "Not ticked, so it is not the case that Audit done.",
        ),
        (
            "<table><tr><th>Task<th>Who<th>Done<tr><td>Audit<td>Ann<td><input type=checkbox></table>",
            "Task: Audit; Who: Ann; Done: no (not ticked).",
        ),
        (
            "<table><tr><th>Task<th>Who<th>Done<tr><td>It was audited<td>Ann<td>[ ]</table>",
            "Task: Not ticked, so it is not the case that it was audited; Who: Ann; Done: no (not ticked).",
        ),
        (
            "Members: <input value=214><input type=password value=x> in <select><option>A<option selected>B",
            "Members: 214 in B",
        ),
    ],
)
def test_html_reads_as_it_shows(tmp_path, html, text):
    assert text_of(tmp_path, "a.html", html) == text


def test_a_web_page_is_read_like_a_file():
    prose = "".join(f"<p>{filler(3, seed)}</p>" for seed in range(4))
    marks = "<p>The tank holds 10<sup>6</sup> litres.<ul><li><input type=checkbox> The audit was done.</ul>"
    text = markup.read_article(f"<article>{prose}{FIRMS_HTML}{marks}{prose}</article>").text
    assert f"\n{FIRMS}\nThe tank holds 10^6 litres.\n" in text
    assert "Not ticked, so it is not the case that the audit was done." in text


def test_merged_cells_cannot_fill_the_memory(tmp_path):
    with pytest.raises(InputError, match="table cells"):
        text_of(tmp_path, "a.html", "<table><tr>" + "<th colspan=1000 rowspan=0>a" * 9 + "<tr>" * 900)


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
def test_an_open_item_of_a_typed_checklist_is_no_fact(tmp_path, name):
    source = "- [x] The backup was tested\n-\xa0[\xa0] The audit was\n  completed. It passed.\n"
    assert text_of(tmp_path, name, source) == (
        "The backup was tested (ticked).\n"
        "Not ticked, so it is not the case that the audit was completed. "
        "Not ticked, so it is not the case that it passed."
    )


def test_a_markdown_footnote_is_kept_apart(tmp_path):
    text = text_of(tmp_path, "a.md", "It took 412[^1] men.\n\n[^1]: Estimated.")
    assert text == "It took 412 [note 1] men.\n[note 1] Estimated."


def docx_of(body):
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        xml = f'<document xmlns="{space}" xmlns:w="{space}"><body>{body}</body></document>'
        archive.writestr("word/document.xml", xml)
    return data.getvalue()


def run(text, style=""):
    return f"<r><rPr>{style}</rPr><t>{text}</t></r>"


def cell(text, style=""):
    return f"<tc><tcPr>{style}</tcPr><p>{run(text)}</p></tc>"


def test_a_word_document_reads_with_its_changes_accepted():
    changed = f"{run('It took ')}<del><r><delText>3</delText></r></del><ins>{run('4')}</ins>"
    hidden = run("9", "<vanish/>") + run("8", "<strike/>")
    raised = run("2", '<vertAlign w:val="superscript"/>')
    box = "<r><fldChar w:fldCharType='begin'><ffData><checkBox/></ffData></fldChar></r>"
    box += "<r><instrText>FORMCHECKBOX</instrText></r><r><fldChar w:fldCharType='end'/></r>"
    body = f"<p>{changed}{hidden}<fldSimple>{run('1')}</fldSimple>{raised}</p><p>{box}{run('Audited')}</p>"
    assert read(word, docx_of(body)) == "It took 41 [note 2]\nAudited: no (not ticked)."


def test_a_word_table_keeps_its_merged_headings_and_what_is_left_out_is_named(tmp_path, caplog):
    wide = '<gridSpan w:val="2"/>'
    rows = [
        cell("Firm", '<vMerge w:val="restart"/>') + cell("Sales", wide) + cell("Profit", wide),
        cell("", "<vMerge/>") + (cell("2023") + cell("2024")) * 2,
        *("".join(map(cell, row)) for row in FIRM_ROWS),
        "<trPr><del/></trPr>" + cell("Gone") + cell("1") * 4,
    ]
    table = "<tbl>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</tbl>"
    assert text_of(tmp_path, "a.docx", docx_of(f"{table}<p><r><object/></r></p>")) == FIRMS
    assert "embedded files (1)" in caplog.text


def bytes_of(book):
    book.save(data := io.BytesIO())
    return data.getvalue()


def test_a_workbook_gives_each_sheet_and_names_what_it_cannot(tmp_path, caplog):
    book = openpyxl.Workbook()
    for row in (["Firm", "Sales", None, "Profit"], [None, 2023, 2024, 2023, 2024], *FIRM_ROWS):
        book.active.append(row)
    for merged in ("A1:A2", "B1:C1", "D1:E1"):
        book.active.merge_cells(merged)
    book.active["XFD1048576"].font = Font(bold=True)
    for row in (["Made by", "Ann"], ["Item", "Net", "Gross"], ["Rope", 4, "=B3*2"]):
        (book["In 2024"] if "In 2024" in book else book.create_sheet("In 2024")).append(row)
    book.create_sheet("Old").sheet_state = "hidden"
    book["Old"].append(["Norvik", 1])
    first, second = read_documents(saved(tmp_path, "a.xlsx", bytes_of(book)))
    assert first.text == FIRMS
    assert second.text == "In 2024\nMade by: Ann\nItem: Rope; Net: 4; Gross: (not calculated)."
    assert second.url.endswith("a.xlsx#sheet=In%202024")
    assert "no saved result (1" in caplog.text
    assert 'hidden sheet "Old"' in caplog.text


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.07, "0%", "7%"),
        (0.1 + 0.2, "General", "0.3"),
        (-1200.5, '_("$"* #,##0.00_);_("$"* (#,##0.00)', "-$1200.5"),
        (1200, "#,##0\\ [$€-407]", "1200 €"),
        (2_500_000, '0.0,,"M"', "2.5M"),
        (501, "00000", "00501"),
        (datetime.date(2024, 3, 1), "mmm-yy", "2024-03"),
        (datetime.time(14, 5), "h:mm", "14:05"),
    ],
)
def test_a_cell_keeps_the_unit_that_its_format_shows(value, number_format, shown):
    book = openpyxl.Workbook()
    book.active.append(["Item", "Value"])
    book.active.append(["Rope", value])
    book.active["B2"].number_format = number_format
    assert read(workbook, bytes_of(book)) == f"Item: Rope; Value: {shown}."


def new_pdf():
    page = FPDF()
    page.set_font("Helvetica", size=10)
    page.add_page()
    return page


@pytest.mark.parametrize("borders", ["ALL", "NONE", "HORIZONTAL_LINES"])
def test_a_pdf_table_keeps_its_merged_headings(borders):
    page = new_pdf()
    with page.table(borders_layout=borders, num_heading_rows=2, text_align="CENTER") as table:
        top = table.row()
        top.cell("Firm", rowspan=2)
        top.cell("Sales", colspan=2)
        top.cell("Profit", colspan=2)
        for row in (["2023", "2024"] * 2, *FIRM_ROWS):
            table.row(row)
    assert read(pdf, page.output()) == FIRMS


@pytest.mark.parametrize("borders", ["ALL", "NONE"])
@pytest.mark.parametrize("repeats", [0, 1])
def test_a_pdf_table_keeps_its_headings_over_many_pages(borders, repeats):
    page = new_pdf()
    rows = [[f"Town {n}", "by the sea and far from every road" if n % 9 else "", str(n)] for n in range(40)]
    with page.table(
        [["Town", "Where", "People"], *rows], borders_layout=borders, repeat_headings=repeats, width=110
    ):
        pass
    assert page.pages_count > 1
    assert read(pdf, page.output()).split("\n") == [
        f"Town: {town}; {f'Where: {where}; ' if where else ''}People: {n}." for town, where, n in rows
    ]


def test_a_pdf_table_with_rules_only_inside_keeps_its_outer_columns():
    document = new_pdf()
    rows = [("Town", "People", "Area", "River"), ("Aldby", "1200", "3", "Wend"), ("Brenn", "950", "8", "Ure")]
    for number, row in enumerate([*rows, ()]):
        document.line(20, top := 20 + 10 * number, 180, top)
        for column, text in enumerate(row):
            document.text(22 + 40 * column, top + 7, text)
    for x in (60, 100, 140):
        document.line(x, 20, x, 50)
    assert read(pdf, document.output()).splitlines() == [
        "Town: Aldby; People: 1200; Area: 3; River: Wend.",
        "Town: Brenn; People: 950; Area: 8; River: Ure.",
    ]


def test_a_pdf_keeps_raised_type_apart_and_drops_what_is_struck_out():
    page = new_pdf()
    page.write_html("It took <s>300</s> 412<sup>3</sup> men and 10<sup>6</sup> litres.")
    assert read(pdf, page.output()) == "It took 412 [note 3] men and 10^6 litres."


def test_a_pdf_form_gives_each_value_beside_its_label():
    page = new_pdf()
    page.text(20, 20, "Members")
    page.text(28, 40, "The audit was completed")
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(page.output()))
    for box, kind, value in (
        ((120, 780, 200, 796), "/Tx", "214"),
        ((60, 726, 72, 738), "/Btn", "Off"),
        ((60, 300, 200, 316), "/Tx", "1987"),
    ):
        field = {"/Subtype": NameObject("/Widget"), "/FT": NameObject(kind), "/Rect": RectangleObject(box)}
        field |= {"/T": TextStringObject("Founded"), "/V": TextStringObject(value)}
        writer.add_annotation(0, DictionaryObject({NameObject(key): item for key, item in field.items()}))
    writer.write(data := io.BytesIO())
    assert read(pdf, data.getvalue()) == (
        "Members: 214.\nNot ticked, so it is not the case that the audit was completed.\nFounded: 1987"
    )


def test_a_scanned_page_among_others_is_named(caplog):
    from PIL import Image

    page = new_pdf()
    page.write(text=FACT)
    page.add_page()
    page.image(Image.new("L", (8, 8)), w=150)
    assert document_text(bytes(page.output()), "report.pdf") == FACT
    assert "Not read in report.pdf: page 2 (a scan" in caplog.text


def test_many_paths_share_one_limit_and_a_file_named_twice_counts_once(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(documents, "MAX_FOLDER_CHARACTERS", len(FACT) + 1)
    first = saved(tmp_path, "notes/a.txt", FACT)
    saved(tmp_path, "notes/slides.pptx", "PK")
    assert len(read_documents(first, first.parent)) == 1
    assert "slides.pptx is in a format that is not read" in caplog.text
    with pytest.raises(InputError, match="over the limit"):
        read_documents(first, saved(tmp_path, "b.txt", FACT))
    with pytest.raises(InputError, match="over the limit"):
        read_documents(saved(tmp_path, "c.txt", "я" * len(FACT)))
