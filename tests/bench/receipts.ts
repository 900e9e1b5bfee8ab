// What judging a receipt costs in a repository of 100,000 files, against `git status`.
import { ifPresent } from "../../lib/base/files.ts";
import { assertEquals } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { repository } from "../support/sandbox.ts";
import { denies, installedHook, passes } from "./installed.ts";
import { largeRepo } from "./large_repo.ts";
import { measure } from "./measure.ts";

const required = ["all", "typed", "one"];
const policy = JSON.stringify({
  checks: { all: "true", typed: { run: "true", inputs: "*.ts" }, one: { run: "true", inputs: "packages/p1" } },
  require: { stop: required, commit: required, push: required },
});

const large = await largeRepo();
// The repository is kept, and other benchmarks bring a policy of their own.
function forget() {
  for (const path of [".gatekit", ".git/gatekit", "gatekit.jsonc"]) {
    ifPresent(() => Deno.removeSync(large.path(path), { recursive: true }));
  }
}

forget();
try {
  using small = repository({ "gatekit.jsonc": policy });
  const [inLarge, inSmall] = [
    await installedHook(large.write({ "gatekit.jsonc": policy })),
    await installedHook(small),
  ];
  assertEquals((await gatekit(large, ["verify"])).code, 0);
  const edit = inLarge("edit", "echo 1 > packages/p0/m0/file0.ts"),
    stop = inLarge("stop", "", passes, { hook_event_name: "Stop" });
  const results = await measure([
    { name: "git status", command: "git status", cwd: large.root, env: large.env },
    edit,
    { ...stop, command: stop.command.replace("PreToolUse", "Stop") },
    inLarge("commit", "git add -A && git commit -m x", passes),
    inLarge("push", "git push origin main", denies),
    inLarge("ordinary call, large", "deno test", passes),
    inSmall("ordinary call, small", "deno test", passes),
  ], Number(Deno.env.get("ROUNDS") ?? 7));
  for (const [name, { ms, mb }] of Object.entries(results)) {
    const base = /call|edit/.test(name) ? "ordinary call, small" : "git status";
    console.log(`${name}: ${ms.toFixed(0)} ms, ${mb.toFixed(0)} MB, ${(ms / results[base].ms).toFixed(2)} x ${base}`);
  }
} finally {
  forget();
}
