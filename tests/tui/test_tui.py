import asyncio

from oracle.tui.app import Viewer
from tests.web.support import MARKUP, add_work


def screens(ledger, *steps):
    """What the terminal shows at the start, and after each step's keys."""

    async def drive():
        viewer, shown = Viewer(ledger), []
        async with viewer.run_test(size=(120, 30)) as pilot:
            for step in ("", *steps):
                await pilot.press(*(step() or "r" if callable(step) else step).split())
                await pilot.pause()
                shown.append("\n".join(strip.text for strip in viewer.screen._compositor.render_strips()))
            await pilot.press("q")
            assert viewer.return_code == 0
        return shown

    return asyncio.run(drive())


def dump(ledger):
    with ledger.read() as connection:
        return list(connection.connection.driver_connection.iterdump())


def test_the_keys_lead_through_every_view_and_change_nothing(ledger):
    claims = [
        ("I added the cart.", "verified", "wrote cart.py"),
        ("All tests pass.", "contradicted", "2 failed"),
    ]
    add_work(ledger, "old", "agent:main@/src/shop", *claims)
    add_work(ledger, "new", "agent:helper@/src/blog", ("I fixed the feed.", "verified", "1 passed"), day=1)
    before = dump(ledger)
    steps = {
        "j enter": (["Claims of main in shop: 2", "✗ contradicted", "I added the cart."], "feed"),
        "down enter": (["Evidence", "All tests pass.", "│ 2 failed", "exit code 1"], "cart"),
        "escape k e": (["Evidence", "│ wrote cart.py"], "failed"),
        "escape escape e": (["│ wrote cart.py", "│ 2 failed"], "feed"),
        "v": (["Verifications", "The run says so.", "└── call: ran 2 failed"], "feed"),
        "t": (["Trust in main in shop", "█", "625", "417"], "feed"),
        "slash f e e d": (["Search: 1", "I fixed the feed."], "cart"),
        "enter t": (["Trust in helper in blog"], "cart"),
    }
    start, *shown = screens(ledger, *steps)
    assert start.index("helper in blog") < start.index("main in shop") < start.rindex("silver")
    for screen, (keys, (present, absent)) in zip(shown, steps.items(), strict=True):
        assert [text for text in present if text not in screen] == [], (keys, screen)
        assert absent not in screen, (keys, screen)
    assert dump(ledger) == before


def test_markup_and_escapes_stay_text_in_every_view(ledger):
    hostile = "[bold]x[/nope] [@click=app.quit]y \x1b]0;owned\x07 \x9b2J " + MARKUP
    add_work(ledger, "s1", f"agent:{hostile}", (hostile, "verified", hostile))
    for screen in screens(ledger, "enter", "enter", "v", "j enter", "t", "slash [ b", "down"):
        assert "[bold]x[/nope]" in screen
        assert not set("\x1b\x07\x9b") & set(screen)


def test_an_empty_ledger_says_what_to_do_and_r_shows_what_came_since(ledger):
    def work():
        add_work(ledger, "s1", "agent:main", ("I added the cart.", "verified", "ok"))

    start, unmoved, reloaded = screens(ledger, "enter t e v j escape", work)
    assert "verifyme install" in start
    assert (unmoved, "Sessions: 1" in reloaded) == (start, True)


def test_with_no_terminal_the_command_says_so(verifyme):
    result = verifyme("tui")
    assert (result.code, "needs a terminal" in result.err) == (2, True)
