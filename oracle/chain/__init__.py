"""The contracts' client, the sender and the embedded chain."""

import sys

import py_ecc  # noqa: F401

_PY_ECC_RECURSION_LIMIT = 100_000
_EVM_RECURSION_LIMIT = 12 * 1024

# py_ecc, which eth-account loads, lifts the limit past what the C stack holds. Deeply nested JSON from
# a judge or a service would then crash the process, where it should raise RecursionError.
if sys.getrecursionlimit() == _PY_ECC_RECURSION_LIMIT:
    sys.setrecursionlimit(_EVM_RECURSION_LIMIT)
