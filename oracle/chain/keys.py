"""The operator's key. No error here repeats any of it."""

import re
from pathlib import Path

from eth_account import Account
from eth_account.signers.local import LocalAccount
from eth_keys.constants import SECPK1_N

from oracle.core.errors import ConfigError
from oracle.core.nesting import load_json
from oracle.files import read_text
from oracle.redaction import protect

KEY_VARIABLE = "VERIFYME_PRIVATE_KEY"
PASSWORD_VARIABLE = "VERIFYME_KEYSTORE_PASSWORD"


def account_from_key(key: str) -> LocalAccount:
    digits = key.lower().removeprefix("0x")
    if not re.fullmatch("[0-9a-f]{64}", digits) or not 0 < int(digits, 16) < SECPK1_N:
        raise ConfigError(f"{KEY_VARIABLE} is not a private key. Set it to 64 hexadecimal digits.")
    account: LocalAccount = Account.from_key(protect("0x" + digits))
    return account


def account_from_keystore(path: Path, password: str | None) -> LocalAccount:
    """Open a Web3 Secret Storage file, as geth and `cast wallet` write."""
    text = read_text(path)
    if password is None:
        raise ConfigError(f"The keystore {path} needs its password. Set {PASSWORD_VARIABLE}.")
    try:
        key = Account.decrypt(load_json(text), password)
    except (ValueError, KeyError, TypeError, AttributeError, NotImplementedError) as error:
        if "MAC mismatch" in str(error):
            raise ConfigError(f"The password does not open {path}. Correct {PASSWORD_VARIABLE}.") from None
        raise ConfigError(f"{path} is not an encrypted keystore. Correct chain.keystore.") from None
    return account_from_key(bytes(key).hex())
