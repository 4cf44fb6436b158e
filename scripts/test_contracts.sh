#!/usr/bin/env bash
# Checks the contracts' format, tests and gas snapshot. With --update, rewrites the snapshot instead.
set -euo pipefail

cd "$(dirname "$0")/.."
scripts/install_foundry.sh
forge=.tools/bin/forge
random='^(testFuzz|invariant)_'

"$forge" fmt --check
"$forge" build
"$forge" test --match-test "$random"
# This runs all the other tests.
if [ "${1:-}" = --update ]; then
    "$forge" snapshot --no-match-test "$random"
else
    "$forge" snapshot --no-match-test "$random" --check
fi

# For coverage:
#   FOUNDRY_PROFILE=coverage .tools/bin/forge coverage --ir-minimum --no-match-test invariant \
#       --no-match-coverage 'contracts/test|\.tools'
#
# Slither 0.11.6 (`slither . --filter-paths '\.tools'`, with .tools/bin on the path) reports these on release
# 0.1.0. None is a fault:
#   arbitrary-send-eth, low-level-calls  A caller sends its own balance, debited first, where it chooses.
#   weak-prng                            `requestId % 256` picks a bit in a bitmap.
#   divide-before-multiply               The doubling and the halving are separate steps of a search.
#   incorrect-equality                   The values are flags, bits and a gas cap. None is a balance.
#   reentrancy-*, calls-loop             Voting calls only the committee's own consumer, which calls nothing. It
#                                        closes a request only if that has no callback. The caller sets the loop's length.
#   unused-return                        Unneeded fields of a verdict, and the error of a recovery whose zero
#                                        address has no seat. A write whose round was just checked is silenced.
#   timestamp                            Deadlines are far longer than a proposer can shift a block.
#   assembly                             Hashing from calldata, shortening an array, and a call that copies no reply.
