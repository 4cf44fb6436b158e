import re

import pytest

from tests.support import ROOT


@pytest.mark.parametrize("page", ["beliefs.md", "reputation.md"])
def test_the_python_example_holds(page):
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    assert "assert" in example
    exec(example, {})
