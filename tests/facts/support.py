import csv
import io

from oracle.core.evidence import Passage
from oracle.facts import work_out
from oracle.language.table_rows import write_row


def table(text, title=""):
    headings, *rows = csv.reader(io.StringIO(text.strip()))
    lines = [title] * bool(title) + [write_row(zip(headings, row, strict=True)) for row in rows]
    return Passage("\n".join(lines), "file:///table.csv")


def outcome(claim, *evidence):
    """T, F or U where the figures decide, t or f where they only have a say, and - where they are silent."""
    worked = work_out(claim, [Passage(one) if isinstance(one, str) else one for one in evidence])
    if worked.answer is None:
        return "-"
    return worked.answer[0] if worked.decides else worked.answer[0].lower()
