#!/usr/bin/env bash
# Installs the pinned Solidity toolchain under .tools/, from its makers' npm packages.
set -euo pipefail

FOUNDRY=1.7.1
SOLC=0.8.37
OPENZEPPELIN=5.7.0
CHAINLINK=1.5.0

root=$(cd "$(dirname "$0")/.." && pwd)
tools=$root/.tools
pins="$FOUNDRY $SOLC $OPENZEPPELIN $CHAINLINK"

installed() {
    [ "$(cat "$tools/foundry.pins" 2>/dev/null)" = "$pins" ] || return 1
    for tool in forge anvil cast solc; do [ -x "$tools/bin/$tool" ] || return 1; done
}
installed && exit 0

fail() { echo "$1" >&2; exit 2; }
command -v npm >/dev/null || fail "The Solidity toolchain needs npm. Install Node 20 or later."
case "$(uname -sm)" in
    "Linux x86_64") platform=linux-amd64 ;;
    "Linux aarch64") platform=linux-arm64 ;;
    "Darwin x86_64") platform=darwin-amd64 ;;
    "Darwin arm64") platform=darwin-arm64 ;;
    *) fail "There is no Foundry build for $(uname -sm). Use Linux, macOS or WSL." ;;
esac

mkdir -p "$tools/bin" "$tools/npm" "$tools/chainlink"
if command -v flock >/dev/null; then
    exec 9>"$tools/foundry.lock"
    flock 9
    installed && exit 0
fi

echo "Installing Foundry $FOUNDRY and solc $SOLC in $tools" >&2
cd "$tools/npm"
# The platform packages hold the real binaries. The launcher in @foundry-rs/forge exits 0 when tests fail.
npm install --prefix . --ignore-scripts --no-audit --no-fund --no-package-lock --save-exact --loglevel=error \
    "@foundry-rs/"{forge,anvil,cast}"-$platform@$FOUNDRY" \
    "solc@$SOLC" \
    "@openzeppelin/contracts@$OPENZEPPELIN" \
    "openzeppelin-4.8.3@npm:@openzeppelin/contracts@4.8.3" \
    "openzeppelin-5.0.2@npm:@openzeppelin/contracts@5.0.2" >&2

# Chainlink's forwarder is a peer in tests. It is unpacked, because installing it pulls from GitHub.
archive=$(npm pack --silent "@chainlink/contracts@$CHAINLINK")
tar -xzf "$archive" -C "$tools/chainlink" --strip-components=3 package/src/v0.8/keystone package/src/v0.8/shared
rm "$archive"

for tool in forge anvil cast; do
    binary=npm/node_modules/@foundry-rs/$tool-$platform/bin/$tool
    chmod +x "$tools/$binary"
    ln -sf "../$binary" "$tools/bin/$tool"
done
ln -sf ../../scripts/solc.cjs "$tools/bin/solc"
echo "$pins" >"$tools/foundry.pins"
