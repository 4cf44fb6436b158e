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
