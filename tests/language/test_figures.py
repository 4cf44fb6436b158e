import pytest

from oracle.language.figures import figure_under, figures_in
from oracle.language.moments import moment_of, moments_in


@pytest.mark.parametrize(
    ("text", "value", "dimension"),
    [
        ("$575B", 575e9, "dollars"),
        ("£3.2m", 3.2e6, "pounds sterling"),
        ("EUR 40bn", 40e9, "euros"),
        ("3.2m", 3.2, "length"),
        ("6 feet 2 inches", 1.8796, "length"),
        ("10^6 litres", 1e6, "volume"),
        ("2.5 × 10^-3 kg", 0.0025, "mass"),
        ("two hundred and fifty thousand", 250_000, ""),
        ("three hours and 35 minutes", 12_900, "duration"),
        ("half an hour", 1800, "duration"),
        ("25 basis points", 0.25, "percentage points"),
        ("2 per cent", 2, "percent"),
        ("−4 °C", -4, "Celsius"),
    ],
)
def test_a_figure_is_read_in_its_base_unit(text, value, dimension):
    assert [(figure.value, figure.dimension) for figure in figures_in(text)] == [(value, dimension)]


@pytest.mark.parametrize(
    ("heading", "cell", "value"),
    [
        ("Revenue ($m)", "60", 60e6),
        ("Height (m)", "60", 60),
        ("Population in thousands", "1.5", 1500),
        ("Points (home)", "7", 7),
        ("Best", "8 / 71", None),
        ("Price", "1.234,56", None),
    ],
)
def test_a_cell_takes_the_unit_of_its_heading(heading, cell, value):
    figure = figure_under(heading, cell)
    assert (figure and figure.value) == value


def test_one_moment_is_the_same_however_it_is_written():
    texts = ["2026-12-20T17:40", "20 December 2026 at 5:40 p.m.", "17:40 on Dec. 20, 2026"]
    assert len({moment_of(text).first for text in texts}) == 1


@pytest.mark.parametrize("text", ["03/04/2020", "30 February 2021", "1850 metres", "$1999"])
def test_what_is_no_sure_date_is_not_read_as_one(text):
    assert list(moments_in(text)) == []
