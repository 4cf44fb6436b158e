"""`[chain]`."""

from datetime import timedelta
from typing import Annotated

from pydantic import BeforeValidator, Field

from oracle.config.base import ConfigPath, Duration, Section, Url


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


class ChainSettings(Section):
    """Where verdicts are settled. Chain ids 1337 and 31337 count as development chains."""

    rpc_url: Annotated[tuple[Url, ...], BeforeValidator(_as_list), Field(min_length=1)] | None = Field(
        None,
        description="Gives the address of an RPC server, or a list of them in order of preference. Without "
        "it, verdicts go to the embedded chain. Errors and logs show only the host, as the rest "
        "often holds a key.",
    )
    deployment: ConfigPath | None = Field(
        None,
        description="Names the file that `verifyme deploy` writes and the other commands read. The default "
        "is `deployments/CHAIN_ID.json` in the state folder.",
    )
    keystore: ConfigPath | None = Field(
        None,
        description="Names an encrypted keystore, as geth and `cast wallet` write it, to use in place of "
        "`VERIFYME_PRIVATE_KEY`. Its password goes in `VERIFYME_KEYSTORE_PASSWORD`.",
    )
    explorer_url: Url | None = Field(
        None,
        description="Links to a transaction are this address followed by `/tx/HASH`. On Sepolia and mainnet "
        "the default is Etherscan.",
    )
    poll: Duration = Field(
        timedelta(seconds=15), description="A worker looks for requests and quorums on chain this often."
    )
    min_request_fee_eth: float = Field(
        0,
        ge=0,
        allow_inf_nan=False,
        description="A worker passes over requests that earn less than this, unless an operator made them. "
        "Choose enough for every operator's vote and a callback of 500,000 gas, and agree on "
        "one figure with the other operators.",
    )
    max_daily_unpaid_eth: float = Field(
        0.01,
        ge=0,
        allow_inf_nan=False,
        description="A worker spends at most this much in a UTC day on requests that do not earn their gas. "
        "It is never more than a tenth of the wallet or of `max_daily_fees_eth`, and it is zero "
        "once `min_request_fee_eth` is set.",
    )
    confirmations: int | None = Field(
        None,
        ge=1,
        description="A transaction counts once it is this many blocks deep, where 1 means that it is in a "
        "block. The default is 2, or 1 on a development chain.",
    )
    max_fee_gwei: float = Field(
        200,
        gt=0,
        allow_inf_nan=False,
        description="No transaction offers more than this for a unit of gas, the tip included.",
    )
    max_daily_fees_eth: float | None = Field(
        None,
        ge=0,
        allow_inf_nan=False,
        description="Caps the spending on gas in a UTC day. A transaction that is on its way counts at its "
        "highest possible cost. By default there is no cap.",
    )
    rpc_timeout: Duration = Field(
        timedelta(seconds=10),
        gt=timedelta(0),
        description="One try at one RPC server may take this long. A call is tried again until three times "
        "as long has passed.",
    )
    replace_after: Duration | None = Field(
        None,
        gt=timedelta(0),
        description="A transaction that has waited this long is sent again with higher fees. The default is "
        '"45s", or "5s" on a development chain.',
    )
    confirm_timeout: Duration = Field(
        timedelta(minutes=5),
        description="A command waits this long for its transaction, and then exits with 75.",
    )
