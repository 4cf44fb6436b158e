"""Starts Anvil with a market on Conditional Tokens, where a liar answers wrongly and VerifyMe outbids them.

It needs no key. A panel of local models judges, from the example documents.
"""

import argparse
import json
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from devnet import LOCAL_PANEL, Member, anvil, download_models
from market_contracts import (
    DAY_SECONDS,
    PUBLISHED,
    SEPARATOR,
    Market,
    Rpc,
    deploy_market,
    pass_time,
    question_in,
)
from web3 import Web3

from oracle.core.errors import VerifyMeError

QUESTION = "Does the Danube flow through ten countries?"
STAKE = 100
LIARS_BOND_WEI = 10**15
# Index sets, with a bit for each outcome.
YES, NO = 1, 2
NO_PARENT = bytes(32)


def ask_node(web3: Web3, method: str, *parameters: object) -> object:
    answer = web3.provider.make_request(method, list(parameters))
    if "error" in answer:
        sys.exit(f"The node refused {method}: {answer['error']['message']}")
    return answer["result"]


def open_market(market: Market, builder: str, holders: dict[int, str]) -> tuple[bytes, bytes]:
    """Gives the ids of the question and of its condition, once each holder has one side's tokens."""
    tokens, collateral = market.tokens, market.collateral.address
    asking = (0, SEPARATOR.join([QUESTION, "", "en"]), market.arbitrator.address, DAY_SECONDS, 0, 0)
    asked = market.reality.send(builder, "askQuestion(uint256,string,address,uint32,uint32,uint256)", *asking)
    terms = (market.resolver.address, question := question_in(asked), 2)
    tokens.send(builder, "prepareCondition(address,bytes32,uint256)", *terms)
    condition = tokens.read("getConditionId(address,bytes32,uint256)", *terms).to_bytes(32)
    split = "splitPosition(address,bytes32,bytes32,uint256[],uint256)"
    tokens.send(builder, split, collateral, NO_PARENT, condition, [YES, NO], STAKE)
    for side, holder in holders.items():
        collection = tokens.read("getCollectionId(bytes32,bytes32,uint256)", NO_PARENT, condition, side)
        position = tokens.read("getPositionId(address,bytes32)", collateral, collection.to_bytes(32))
        transfer = "safeTransferFrom(address,address,uint256,uint256,bytes)"
        tokens.send(builder, transfer, builder, holder, position, STAKE, b"")
    return question, condition


def new_operator(folder: Path, url: str, judges: str, market: Market, rpc: Rpc) -> Member:
    operator = Member(folder / "operator", url, judges)
    with (operator.folder / "verifyme.toml").open("a", encoding="utf-8") as config:
        config.write(
            f'\n[worker]\nlog_level = "warning"\n\n[reality]\naddress = "{market.reality.address}"\n'
            f'from_block = 0\narbitrators = ["{market.arbitrator.address}"]\nmode = "challenge"\n'
            "max_bond_eth = 0.01\nmax_at_risk_eth = 0.1\n"
        )
    rpc("anvil_setBalance", operator.address, hex(10**18))
    return operator


def demonstrate(folder: Path, web3: Web3, judges: str) -> None:
    rpc = partial(ask_node, web3)
    builder, believer, liar = web3.eth.accounts[:3]
    market = deploy_market(rpc, builder, STAKE)
    question, condition = open_market(market, builder, {YES: believer, NO: liar})
    print(
        f"A market asks: {QUESTION}\nA believer holds {STAKE} Yes tokens, and a liar holds {STAKE} No tokens."
    )
    submit = "submitAnswer(bytes32,bytes32,uint256)"
    market.reality.send(liar, submit, question, bytes(32), 0, wei=LIARS_BOND_WEI)
    print(f"The liar answers No on reality.eth, with a bond of {LIARS_BOND_WEI / 10**18} ETH.")

    operator = new_operator(folder, web3.provider.endpoint_uri, judges, market, rpc)
    operator.run("run", "--once")
    listed = operator.start("questions", "list", "--json", stdout=subprocess.PIPE).communicate()[0]
    if not (bonds := json.loads(listed)["bonds"]):
        sys.exit("The panel was not sure enough to bond, so the wrong answer stands.")
    operator.run("audit", bonds[0]["tx_hash"])

    print("\nA day passes, and nobody outbids us.")
    pass_time(rpc, DAY_SECONDS + 1)
    operator.run("run", "--once")
    market.resolver.send(builder, "resolve(bytes32)", question)
    print("\nThe resolver reports the final answer, and both holders redeem their tokens.")
    for name, holder, side in (("believer", believer, YES), ("liar", liar, NO)):
        redeem = "redeemPositions(address,bytes32,bytes32,uint256[])"
        market.tokens.send(holder, redeem, market.collateral.address, NO_PARENT, condition, [side])
        print(f"The {name} is paid {market.collateral.read('balanceOf(address)', holder)}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--judges", type=Path, metavar="FILE", help="[[judges]] to use, in place of local ones"
    )
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    if not (PUBLISHED / "pins").exists():
        sys.exit("The market's contracts are missing. Run `make tools`, which installs them.")
    if not options.judges:
        download_models()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="verifyme-market-")))
        judges = options.judges.read_text("utf-8") if options.judges else LOCAL_PANEL
        demonstrate(folder, stack.enter_context(anvil()), judges)


if __name__ == "__main__":
    try:
        main()
    except VerifyMeError as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
