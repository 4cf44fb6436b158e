import pytest

from tests.guides.reader import shows
from tests.support import ROOT

PRINTED = "Verdict   FALSE  (confidence 95%)\nSettled   round 1, transaction 0x4b3b\n"


@pytest.mark.parametrize(
    ("shown", "is_shown"),
    [
        ("Verdict FALSE (confidence 93%)\n…\ntransaction 0xffff", True),
        ("Verdict TRUE (confidence 95%)", False),
        ("Settled round 2", False),
        ("Settled\nVerdict", False),
    ],
)
def test_output_may_differ_from_a_guide_only_in_what_varies(shown, is_shown):
    assert shows(PRINTED, shown) is is_shown


@pytest.mark.parametrize("guide", sorted(ROOT.glob("docs/guides/*.md")), ids=lambda guide: guide.stem)
def test_each_guide_is_followed_by_a_test_and_linked_from_the_readme(guide):
    tests = "".join(path.read_text() for path in ROOT.glob("tests/**/test_*.py"))
    assert f'"{guide.name}"' in tests
    assert f"(docs/guides/{guide.name})" in (ROOT / "README.md").read_text()
