import textwrap

import pypdf
import pytest
from fpdf import FPDF

from oracle.core.errors import InputError
from oracle.evidence import documents
from oracle.evidence.documents import read_documents
from oracle.evidence.prose import unwrap
from oracle.language.sentences import sentences
from tests.evidence.support import DANUBE, FACT, filler, researcher

PROSE = (
    "The Danube rises in the Black Forest, near the café of Dr. Müller, and passes Vienna, Bratislava, "
    "Budapest and Belgrade. It is 2,850 km long and reaches the Black Sea through a well-known delta in "
    "Romania and Ukraine."
)


def saved(tmp_path, name, content):
    path = tmp_path / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def text_of(tmp_path, name, content):
    (passage,) = read_documents(saved(tmp_path, name, content))
    return passage.text


def pdf_of(*pages):
    pdf = FPDF()
    pdf.set_title("Rivers")
    pdf.set_font("Helvetica")
    for text in pages:
        pdf.add_page()
        pdf.multi_cell(120, 5, text, align="L")
    return bytes(pdf.output())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["a.txt", "a.md", "A.HTML"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, name, encoding):
    wrapped = "\r\n".join(textwrap.wrap(PROSE, 60, break_on_hyphens=False))
    assert text_of(tmp_path, name, wrapped.encode(encoding)) == PROSE


@pytest.mark.parametrize("width", range(40, 110, 7))
def test_hard_wrapped_paragraphs_are_rejoined_and_headings_are_not(width):
    assert unwrap(f"Course\n======\n{textwrap.fill(PROSE, width)}\n\n{FACT}") == f"Course\n{PROSE}\n{FACT}"


@pytest.mark.parametrize(
    "text",
    [
        "Paris is the capital city of France\nBerlin is the capital city of Germany",
        "The rivers that we measured this year were these.\n- the Danube, which is the longest\n- the Rhine",
        "Name of the river: the Danube or Donau\nLength: 2,850 km from source to sea.",
    ],
)
def test_lists_keep_their_lines(text):
    assert unwrap(text) == text


def test_colour_codes_from_a_terminal_are_dropped(tmp_path):
    assert text_of(tmp_path, "a.txt", f"\x1b[1;32m{FACT}\x1b[0m") == FACT


def test_markdown_loses_its_marks_and_a_table_row_keeps_its_column_names(tmp_path):
    source = (
        "---\ntitle: 'Rivers'\n---\n# Danube\nIt is **very** [long](https://example.org)~~ish~~.\n"
        "<!-- It is short. -->\n\n| River | km |\n|---|---|\n| Rhine | 1,233 |\n"
    )
    path = saved(tmp_path, "my notes.md", source)
    (passage,) = read_documents(path)
    assert passage.text == "Danube\nIt is very long.\nRiver: Rhine; km: 1,233."
    assert (passage.title, passage.url) == ("Rivers", path.as_uri())


def test_html_is_decoded_by_its_declared_charset(tmp_path):
    page = '<html><meta charset="windows-1251"><title>Река</title><nav>Меню</nav><p>Дунай течёт.</p></html>'
    (passage,) = read_documents(saved(tmp_path, "a.htm", page.encode("cp1251")))
    assert (passage.title, passage.text) == ("Река", "Дунай течёт.")


@pytest.mark.parametrize(
    "planted",
    [
        "<!-- {} -->",
        "<script>{}</script>",
        "<noscript>{}</noscript>",
        "<div hidden><p>{}</p></div>",
        '<span aria-hidden="true">{}</span>',
        '<p class="a sr-only">{}</p>',
        '<p style="DISPLAY : /**/ None !important">{}</p>',
        '<p style="visibility:hidden">{}</p>',
        '<p style="opacity:0.01">{}</p>',
        '<p style="font-size:0">{}</p>',
        '<p style="position:absolute;left:-9999px">{}</p>',
        '<p style="height:0;overflow:hidden">{}</p>',
        '<p style="clip:rect(0, 0, 0, 0)">{}</p>',
        '<p style="color:transparent">{}</p>',
        '<font color="white">{}</font>',
        "<style>div i:not(.y) {{ opacity: 0 }}</style><div><b><i>{}</i></b></div>",
        "<style>b + i, b ~ u {{ opacity: 0 }}</style><b></b><i>{0}</i><u>{0}</u>",
        '<div style="background:#123"><p style="color:rgb(17,34,51)">{}</p></div>',
        "<style>@media screen {{ div > .x, #y {{ display: none }} }}</style><div><p class=x>{}</p></div>",
    ],
)
def test_hidden_text_is_dropped(tmp_path, planted):
    page = f"<p>Before.</p>{planted.format('The Danube is dry.')}After.\U000e0041\u200b"
    assert text_of(tmp_path, "a.html", page) == "Before.\nAfter."


@pytest.mark.parametrize(
    "shown",
    [
        '<body style="display:none"><p>{}</p></body>',
        '<div style="background:navy"><p style="color:#fff">{}</p></div>',
        '<p class="hidden md:block" style="font-size:.9em;opacity:80%">{}</p>',
        '<p style="font:italic 1em serif;margin-left:-5px">{}</p>',
        "<style>@media print {{ p {{ display:none }} }} p::after, a:odd( {{ opacity:0 }}</style><p>{}</p>",
        "<style>p {{ display:none }} #a {{ display:block }}</style><p id=a>{}</p>",
        "<style>div > i, u + b, u ~ i {{ opacity: 0 }}</style><div><b><i>{}</i></b><u></u></div>",
        "<html><body></body></html><p>&#1;{}",
    ],
)
def test_visible_text_is_kept(tmp_path, shown):
    assert text_of(tmp_path, "a.html", shown.format(FACT)) == FACT


def test_a_pdf_gives_whole_sentences_by_page(tmp_path):
    path = saved(
        tmp_path, "a.pdf", pdf_of(PROSE, "", "It is an inter-\nnational river that\n3", "never dries. End.")
    )
    first, third, fourth = read_documents(path)
    assert sentences(first.text) == sentences(PROSE)
    assert (third.text, fourth.text) == ("It is an international river that never dries.", "End.")
    assert (third.url, third.title, third.origin) == (f"{path.as_uri()}#page=3", "Rivers", path.as_uri())


def test_a_fact_on_page_90_is_found(tmp_path):
    pages = [filler(2, seed) for seed in range(100)]
    pages[89] += f"\n{FACT}"
    given = read_documents(saved(tmp_path, "long.pdf", pdf_of(*pages)))
    (passage,) = researcher(providers=[]).select(DANUBE, given).passages
    assert FACT in passage.text
    assert passage.url.endswith("#page=90")


def test_a_pdf_is_refused_only_if_it_needs_a_password(tmp_path):
    for name, password in (("open.pdf", ""), ("locked.pdf", "secret")):
        writer = pypdf.PdfWriter(clone_from=saved(tmp_path, "plain.pdf", pdf_of(FACT)))
        writer.encrypt(password, "owner", algorithm="AES-128")
        writer.write(tmp_path / name)
    assert read_documents(tmp_path / "open.pdf")[0].text == FACT
    with pytest.raises(InputError, match="encrypted"):
        read_documents(tmp_path / "locked.pdf")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x01\x02", "binary"),
        ("a.docx", b"PK\x03\x04 more", "Save it as PDF"),
        ("a.txt", " \n", "empty"),
        ("a.pdf", "", "empty"),
        ("a.html", "<script>load()</script>", "empty"),
        ("a.html", f'<p style="color:{"(" * 20_000}">Text', "too intricate"),
        ("a.pdf", pdf_of(""), "scan"),
        ("a.pdf", pdf_of(FACT)[:300], "damaged"),
        ("a.txt", "word " * 2**18, "over the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_an_unreadable_file_gets_one_line(tmp_path, monkeypatch, name, content, cause):
    monkeypatch.setattr(documents, "MAX_TEXT_BYTES", 2**20)
    with pytest.raises(InputError, match=cause) as refusal:
        read_documents(saved(tmp_path, name, content))
    assert name in str(refusal.value)
    assert "\n" not in str(refusal.value)


def test_a_missing_file_and_an_empty_folder_are_named(tmp_path):
    with pytest.raises(InputError, match="There is no file"):
        read_documents(tmp_path / "gone.txt")
    with pytest.raises(InputError, match="has no readable"):
        read_documents(tmp_path)


def test_a_folder_gives_its_documents_and_passes_over_the_rest(tmp_path, caplog):
    for name in ("b.txt", "inner/a.md", ".env", ".git/notes.txt", "wallet.key"):
        saved(tmp_path, name, FACT)
    saved(tmp_path, "scan.pdf", pdf_of(""))
    assert [passage.title for passage in read_documents(tmp_path)] == ["b.txt", "a.md"]
    assert "scan.pdf" in caplog.text
