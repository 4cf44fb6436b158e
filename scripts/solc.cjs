#!/usr/bin/env node
// Gives solc-js the part of solc's command line that forge uses.
const fs = require("node:fs");
const path = require("node:path");

const solcPackage = path.join(__dirname, "../.tools/npm/node_modules/solc");
const args = process.argv.slice(2);

function readImport(name) {
  const base = args.includes("--base-path") ? args[args.indexOf("--base-path") + 1] : ".";
  try {
    return { contents: fs.readFileSync(path.resolve(base, name), "utf8") };
  } catch (error) {
    return { error: error.message };
  }
}

// No process.exit below: it would cut long output short.
if (args.includes("--version")) {
  console.log("solc, the solidity compiler commandline interface");
  console.log(`Version: ${require(solcPackage).version()}`);
} else if (args.includes("--standard-json")) {
  const chunks = [];
  process.stdin.on("data", (chunk) => chunks.push(chunk));
  process.stdin.on("end", () => {
    const input = Buffer.concat(chunks).toString("utf8");
    process.stdout.write(require(solcPackage).compile(input, { import: readImport }));
  });
} else {
  console.error("This solc takes only --version or --standard-json.");
  process.exitCode = 2;
}
