import { writeLauncher } from "../../lib/cli/wiring/launcher_script.ts";
import { Agent, ledgerOf, projectOf } from "../support/agent.ts";
import { assertEquals, assertMatch } from "../support/assert.ts";
import { CHECKOUT, type Sandbox } from "../support/sandbox.ts";
import { approve, project, TESTED, verdict, verify } from "./support.ts";

/** What the evidence gates say of a command. Empty when they let it go. */
async function objection(shop: Sandbox, command: string) {
  const { findings } = await new Agent(shop).tries(command);
  return findings.filter(({ gate }) => gate.endsWith("-evidence")).map(({ cause, next }) => `${cause} ${next}`).join(
    "\n",
  );
}

async function assertJudged(shop: Sandbox, { passes = [], stops = [] }: Record<string, string[]>) {
  for (const command of passes) assertEquals(await objection(shop, command), "", command);
  for (const command of stops) assertMatch(await objection(shop, command), /not verified|cannot tell/, command);
}

Deno.test("commits and pushes of verified content pass, and later steps cannot lean on its receipt", async () => {
  using shop = await project();
  shop.write({ "src/cart.txt": "good and new\n" });
  await verify(shop);
  await assertJudged(shop, {
    passes: [
      "git commit -am x && git push",
      "git add -A && git commit -m x && git push -u origin main",
      "git add . && git commit -m \"$(cat <<'EOF'\nA message\nEOF\n)\"",
      "cd src && git commit -m x cart.txt",
      "git checkout -b topic && git commit -am x && git push origin HEAD",
      "git commit -am x && deno test && git push 2>&1 | tail -3",
      "git commit -am x && git commit --allow-empty -m y && git push",
      "git push --dry-run",
      "git push origin --delete old",
      "echo git push",
      "mkdir ../other && cd ../other && git init && git commit --allow-empty -m x",
    ],
    stops: [
      "git push",
      "git commit --allow-empty -m x",
      "echo more >> src/cart.txt && git commit -am x && git push",
      "sed -i s/good/bad/ src/cart.txt; git add -A; git commit -m x",
      "touch new.txt && git add -A && git commit -m x",
      "git rm -q README.md && git commit -am x",
      "git add -p && git commit -m x",
      "git commit -am x && echo more >> src/cart.txt && git commit -am y",
      "codegen && git commit -am x",
      "git commit -am x && git pull --rebase && git push",
      "git commit -am x && npm version patch && git push",
      'git push origin "$BRANCH"',
      'cd "$SOMEWHERE" && git push',
      "bash -c 'git -C . push'",
    ],
  });
  const [fact] = ledgerOf(shop).flatMap(({ facts = [] }) => facts).filter(({ data }) => data?.for === "push");
  assertMatch(fact.summary, /push .* rests on test/);
});

Deno.test("a push may follow a verify that must succeed on its content", async () => {
  using shop = await project();
  writeLauncher(projectOf(shop));
  const run = ".gatekit/gatekit verify";
  await assertJudged(shop, {
    passes: [
      `${run} && git push`,
      `${run} --for push && git push`,
      `echo x >> README.md && ${run} test && git commit -am x && git push`,
    ],
    stops: [
      `${run}; git push`,
      `${run} || git push`,
      `${run} || { git push; exit 1; }`,
      `${run} | tail && git push`,
      `${run} & git push`,
      `${run} --help && git push`,
      `echo ${run} && git push`,
      `${run} && echo x >> README.md && git commit -am x && git push`,
      `echo x >> README.md && ${run} && git push`,
      "./other/gatekit verify && git push",
    ],
  });
});

Deno.test("a fix that is not committed does not unlock a push", async () => {
  using shop = await project();
  shop.write({ "src/cart.txt": "bad\n" }).commit().write({ "src/cart.txt": "good\n" });
  assertMatch(await verdict(shop), /^fresh/);
  assertMatch(await objection(shop, "git push"), /not committed is not pushed.*--rev HEAD/);
  assertMatch(await verdict(shop, { rev: "HEAD" }), /^failed/);
  shop.commit();
  assertEquals(await objection(shop, "git push"), "");
});

Deno.test("verify --staged and --rev are the remedy for partial staging, a filter and another branch", async () => {
  const run =
    "test -f node_modules/tool/index.js && grep -q . node_modules/own/cart.txt && ! grep bad node_modules/own/cart.txt";
  using shop = await project({ ...TESTED, checks: { test: run } }, { ".gitignore": "node_modules/\n" });
  shop.write({ "node_modules/tool/index.js": "" });
  Deno.symlinkSync("../src", shop.path("node_modules/own"));
  shop.git("config", "filter.upper.clean", "tr a-z A-Z");
  shop.write({ ".gitattributes": "*.up filter=upper\n", "a.up": "text\n", "src/cart.txt": "good too\n" }).git(
    "add",
    "-A",
  );
  shop.write({ "src/cart.txt": "bad\n", "stray.txt": "" });
  assertMatch(await objection(shop, "git commit -m x"), /--staged/);
  assertMatch(await verdict(shop, { staged: true }), /^fresh/);
  await assertJudged(shop, { passes: ["git commit -m x && git push"], stops: ["git commit -am x"] });

  shop.git("branch", "topic");
  assertMatch(await objection(shop, "git push origin topic"), /--rev/);
  assertMatch(await verdict(shop, { rev: "topic" }), /^fresh/);
  assertEquals(await objection(shop, "git push origin topic"), "");
  assertEquals([shop.git("worktree", "list").split("\n").length, shop.read("src/cart.txt")], [1, "bad\n"]);
  assertEquals(shop.read("node_modules/tool/index.js"), "");
});

Deno.test("a pass older than `within` does not count, and verify runs it again", async () => {
  using shop = await project({ ...TESTED, require: { commit: ["test"], push: [{ check: "test", within: "1ms" }] } });
  await verify(shop);
  assertEquals(await objection(shop, "git commit --amend --no-edit"), "");
  assertMatch(await objection(shop, "git push"), /a pass holds for 1ms/);
  assertEquals((await verify(shop))[0].ran, true);
});

Deno.test("the example review chain runs in order, and a critical finding holds the push", async () => {
  const example = (name: string) => Deno.readTextFileSync(`${CHECKOUT}/docs/examples/review-chain/${name}`);
  using shop = await project(example("gatekit.jsonc"), { "review.sh": example("review.sh") });
  shop.git("update-ref", "refs/remotes/origin/main", "HEAD");
  const model = `${shop.home}/reviewer`;
  shop.write({
    [model]:
      `if grep -q '^+.*password'; then case $1 in *break*) echo 'CRITICAL: a password';; *) echo 'LOW: naming';; esac; else echo 'No findings'; fi`,
  });
  shop.write({ "review.sh": example("review.sh").replace("claude -p", `sh ${model}`) });
  await approve(shop, "task", "review");
  await approve(shop, "task", "adversarial");
  const chain = async () => (await verify(shop, { inOrder: true })).map(({ state }) => state);

  shop.write({ "src/cart.txt": "bad\n" }).commit();
  assertEquals(await chain(), ["failed", "unverified", "unverified"]);
  shop.write({ "src/cart.txt": "good password\n" }).commit();
  assertEquals(await chain(), ["fresh", "fresh", "failed"]);
  assertMatch(await objection(shop, "git push"), /"adversarial" failed: it has 1 critical finding.*a password/);
  shop.write({ "src/cart.txt": "good again\n" }).commit();
  assertEquals(await chain(), ["fresh", "fresh", "fresh"]);
  assertEquals(await objection(shop, "git push"), "");
});
