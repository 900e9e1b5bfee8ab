#!/usr/bin/env node
// Starts gatekit's CLI under the Deno that this package depends on.
const { spawnSync } = require("node:child_process");

const flags = ["--no-config", "--no-lock", "--unstable-lazy-dynamic-imports", "--node-modules-dir=manual"];
const cli = require.resolve("./lib/cli/main.js");
const args = [require.resolve("deno/bin.cjs"), "run", "--quiet", "-A", ...flags, cli, ...process.argv.slice(2)];
process.exitCode = spawnSync(process.execPath, args, { stdio: "inherit" }).status ?? 1;
