// What judging a receipt costs in a repository of 100,000 files, against `git status`.
//   deno run -A tests/bench/receipts.ts
import { assertEquals } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { repository } from "../support/sandbox.ts";
import { denies, installedHook, passes } from "./installed.ts";
import { forget, largeRepo, report } from "./large_repo.ts";
import { measure } from "./measure.ts";

const required = ["all", "typed", "one"];
const policy = JSON.stringify({
  checks: { all: "true", typed: { run: "true", inputs: "*.ts" }, one: { run: "true", inputs: "packages/p1" } },
  require: { stop: required, commit: required, push: required },
});

const large = await largeRepo();
forget(large);
try {
  using small = repository({ "gatekit.jsonc": policy });
  const [inLarge, inSmall] = [
    await installedHook(large.write({ "gatekit.jsonc": policy })),
    await installedHook(small),
  ];
  assertEquals((await gatekit(large, ["verify"])).code, 0);
  // A stop is judged only when the session has done some work.
  const edit = inLarge("edit", "sed -i s/1/2/ packages/p0/m0/file0.ts", passes),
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
  report(results, (name) => /call|edit/.test(name) ? "ordinary call, small" : "git status");
} finally {
  forget(large);
}
