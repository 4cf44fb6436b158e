"""What the explorer and the metrics show of questions."""

from playwright.sync_api import expect

from tests.reality.world import FACT, QUESTION
from tests.web.browser import new_page, sign_in
from tests.web.support import serving


def test_a_stranger_sees_only_our_bonds_and_the_operator_every_question(world, ledger):
    world.wrongly_answered()
    world.ask("Did <b>England</b> win?", "", "en")
    world.run()
    with serving(ledger) as web, new_page() as page:
        page.goto(f"{web.base_url}/questions")
        card = page.get_by_role("article")
        expect(card).to_contain_text([QUESTION])
        expect(card).to_contain_text("0.002 ETH on Yes")
        expect(card).not_to_contain_text(FACT)
        page.goto(f"{web.base_url}/operator")
        sign_in(page)
        page.get_by_role("link", name="See all: Questions").click()
        expect(page.get_by_role("article", name="Did <b>England</b> win?")).to_be_visible()
        expect(page.get_by_role("article", name=QUESTION)).to_contain_text(FACT)
        assert 'verifyme_bonds_eth{state="at_risk"} 0.002' in web.get("/metrics").text
