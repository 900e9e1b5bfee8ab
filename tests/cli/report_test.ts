import { called, ran, stopped, withLedger } from "../report/entries.ts";
import { busyWeek } from "../report/week.ts";
import { Agent, approvePolicy } from "../support/agent.ts";
import { assert, assertEquals, assertMatch, assertNotMatch } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { folder, repository } from "../support/sandbox.ts";

Deno.test("report tells stops, sequels, evidence, pipelines, noise, silence and time", async () => {
  using sandbox = await busyWeek();
  const [json, markdown] = await Promise.all([
    gatekit(sandbox, ["report", "--json", "--out", "out/report.html"]),
    gatekit(sandbox, ["report", "--markdown"]),
  ]);
  const { totals, stops, pushes, runs, gates, neverFired } = JSON.parse(json.stdout);
  assertEquals([totals.sessions, totals.stopped, totals.warned, totals.overridden, totals.skipped], [5, 6, 1, 2, 1]);
  assertEquals(stops.map(({ sequel }) => sequel), ["moved", "released", "dialog", "dialog", "passed", "moved"]);
  assertEquals(stops.at(-1).followedBy.map(({ text }) => text), ["git stash", "git status", "npm test"]);
  assertEquals(pushes.map(({ evidence }) => evidence[0]?.checks.length), [undefined, 2]);
  assertEquals(
    runs.map(({ state, steps }) => [state, ...steps.map(({ step, time }) => time ? step : `(${step})`)].join(" ")),
    ["unfinished fetch (link) (commit)", "finished fetch link commit"],
  );
  assertEquals(gates.filter(({ noisy }) => noisy).map(({ gate }) => gate), ["no-publish"]);
  assertEquals(neverFired.rules, ["generated"]);
  const { time } = gates.find(({ gate }) => gate === "lost-work");
  assertEquals([time.runs, time.max, time.p95], [55, 12, 12]);

  const page = sandbox.read("out/report.html");
  assertMatch(page, /212 tests[^]*1 of 3 steps[^]*100% overridden[^]*Skipped 1 line/);
  assertMatch(page, /A new fact\./);
  assertNotMatch(page, /<script|<img/);

  assertMatch(markdown.stdout, /\*\*6 stopped\*\*[^]*test: passed 7m before, 212 tests[^]*never fired: `generated`/);
  const outsideCode = markdown.stdout.replace(/(`+)(?!`).*?(?<!`)\1(?!`)/g, "");
  assertNotMatch(outsideCode, /[<[@]|Heading/);
  for (const text of [page, markdown.stdout]) assert(![..."\x1b\x9b\u202e"].some((char) => text.includes(char)));
});

Deno.test("report keeps the latest of a long ledger, and says what it left out", async () => {
  const lines = Array.from({ length: 120 }, (_, index) => [
    stopped(`rm ${index}`, "lost-work", "deny", { session: `s${index}` }),
    ...Array.from({ length: index === 119 ? 300 : 1 }, () => ran(called("git push", { session: `s${index}` }))).flat(),
  ]);
  using sandbox = withLedger(folder(), lines.flat());
  const { stdout } = await gatekit(sandbox, ["report", "--out", "-"]);
  assertMatch(
    stdout,
    /latest 100 of 120 are[^]*latest 30 of 120 are[^]*rm 119[^]*220 entries left out[^]*latest 50 are/,
  );
  assertNotMatch(stdout, /rm 19</);
});

Deno.test("report gives a helpful page for an empty ledger, and explains a wrong --out", async () => {
  using sandbox = folder();
  const [empty, bare, wrong] = await Promise.all(
    [["--out", "r.html"], [], ["--out", "."]].map((args) => gatekit(sandbox, ["report", ...args])),
  );
  assertEquals([empty.code, bare.code, wrong.code], [0, 2, 1]);
  assertMatch(sandbox.read("r.html"), /Nothing is recorded yet[^]*gatekit doctor/);
  assertMatch(wrong.stderr, /Cannot write/);
});

Deno.test("report works in a fresh clone, whose policy has yet to be compiled", async () => {
  using sandbox = repository({ "gatekit.jsonc": '{ "rules": [{ "id": "no-publish", "runs": "npm publish" }] }' });
  const { code, stderr } = await gatekit(sandbox, ["report", "--markdown"]);
  assertEquals([code, stderr], [0, ""]);
});

Deno.test("report reads the evidence and the steps that the gates really record", async () => {
  using sandbox = await approvePolicy(repository({ "check.sh": "grep -q a a.txt", "a.txt": "a" }), {
    checks: { lint: { run: "sh check.sh" } },
    require: { commit: ["lint"], push: ["lint"] },
    pipelines: { notes: { steps: [{ id: "fetch", runs: "make fetch" }, { id: "link", runs: "make link" }] } },
  });
  sandbox.commit().git("remote", "add", "origin", "../remote.git");
  const agent = new Agent(sandbox);
  assertEquals((await agent.tries("git push origin main")).verdict, "deny");
  assertEquals((await gatekit(sandbox, ["verify"])).code, 0);
  for (const call of ["git commit --allow-empty -m x", "git push origin main", "make fetch"]) await agent.does(call);
  const { stdout } = await gatekit(sandbox, ["report", "--markdown"]);
  const commit = sandbox.git("rev-parse", "HEAD").slice(0, 10);
  assertMatch(stdout, new RegExp(`git push origin main.*lint: passed \\w+ before. on .${commit}. \\|\n\n### Stopped`));
  assertMatch(stdout, /push-evidence.*tried again later, and passed[^]*`notes` +\| 1 of 2 steps, unfinished/);
});
