import { runs } from "../gates/loss_verdicts.ts";
import { Agent } from "../support/agent.ts";
import { assertEquals, assertMatch, assertNotMatch } from "../support/assert.ts";
import { gatekit } from "../support/process.ts";
import { repository, type Sandbox } from "../support/sandbox.ts";

const TOKEN = ["ghp", "Zk81LmQw7Rt5Yu3Io9Pa2Sd4Fg6Hj0KlXcVb"].join("_");

Deno.test("with agents in two worktrees", async (t) => {
  using box = repository({ "a.ts": "one\n", ".gitignore": ".env\n" }).write({ ".env": "PASSWORD=plain-old-words\n" });
  box.git("worktree", "add", "-q", "../side");
  const side: Sandbox = Object.create(box, { root: { value: `${box.home}/code/side` } });
  const [here, there] = [new Agent(box, "first"), new Agent(side, "second")];
  await here.writes("a.ts", "two <img src=x>\n");
  await there.writes("b.ts", "new\n");
  await there.tries("rm -rf ../shop/a.ts");
  await here.stops(), await here.send("UserPromptSubmit", { prompt: "More." });
  await runs(here, "generate", `echo 'key = "${TOKEN}"' > gen.ts; echo A=1 > .env; git commit -qam 'Use ${TOKEN}'`);

  await t.step("log has both in order of time, and says where to approve a call", async () => {
    const { stdout } = await gatekit(box, ["log"]);
    assertMatch(stdout, /Write a\.ts[^]*\(side\) Write b\.ts[^]*generate/);
    const [id] = /^\w+(?=.* deny )/m.exec(stdout)!;
    assertMatch((await gatekit(box, ["log", id])).stdout, /cd \S+\/side && .* approve \w+/);
    const { entries } = JSON.parse((await gatekit(side, ["log", "--json", "--all"])).stdout);
    assertEquals(
      new Set(entries.map((one) => `${one.session} ${one.worktree}`)),
      new Set([`first ${box.root}`, "second undefined"]),
    );
  });

  await t.step("the report has what each changed, by turn and call, and no secret", async () => {
    const { stdout } = await gatekit(box, ["report", "--diff", "--json", "--out", "../report.html"]);
    const calls = JSON.parse(stdout).changes.flatMap(({ session, turns }) =>
      turns.flatMap(({ turn, calls }) =>
        calls.map(({ files }) =>
          `${session} ${turn} ${files.map(({ path, predicted }) => predicted ? path : `${path}?`)}`
        )
      )
    );
    assertEquals(calls, ["first 1 a.ts", "first 2 .env?,gen.ts?", "second 1 b.ts"]);
    const page = box.read("../report.html");
    assertMatch(page, /Turn 1[^]*\+two &#60;img[^]*Turn 2[^]*gen\.ts<\/code> <span class="tag ask">unpredicted/);
    assertNotMatch(page + stdout, new RegExp(`${TOKEN}|plain-old-words`));
    assertNotMatch(page, /<img/);
    assertNotMatch((await gatekit(box, ["report", "--out", "-", "--session", "second"])).stdout, /gen\.ts|\+new/);
  });

  await t.step("uninstall unwires the other worktree too", async () => {
    const hooks = { PreToolUse: [{ hooks: [{ type: "command", command: "sh .gatekit/hook" }] }] };
    side.write({ ".claude/settings.local.json": JSON.stringify({ hooks }) });
    assertMatch((await gatekit(box, ["uninstall"])).stdout, /Updated\s+\S*code\/side\/\.claude/);
  });
});
