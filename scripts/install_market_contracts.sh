#!/usr/bin/env bash
# Puts the published bytecode of reality.eth and of Gnosis's Conditional Tokens under .tools/markets/.
# Both are copyleft, so they are only run in tests and in `make market`, and never shipped.
set -euo pipefail

REALITY=3.2.22
CONDITIONAL_TOKENS=1.0.3

folder=$(cd "$(dirname "$0")/.." && pwd)/.tools/markets
pins="$REALITY $CONDITIONAL_TOKENS"
[ "$(cat "$folder/pins" 2>/dev/null)" = "$pins" ] && exit 0
command -v npm >/dev/null || { echo "The market contracts need npm. Install Node 20 or later." >&2; exit 2; }

mkdir -p "$folder"
cd "$folder"
archive=$(npm pack --silent "@reality.eth/contracts@$REALITY")
tar -xzf "$archive" --strip-components=2 \
    package/bytecode/{RealityETH-2.1,RealityETH-3.0,RealityETH-3.2,RealityETH-4.0,RealityETH_ERC20-3.2,Arbitrator,ERC20}.bin
rm "$archive"
archive=$(npm pack --silent "@gnosis.pm/conditional-tokens-contracts@$CONDITIONAL_TOKENS")
tar -xzf "$archive" --strip-components=3 package/build/contracts/ConditionalTokens.json
rm "$archive"
echo "$pins" >pins
