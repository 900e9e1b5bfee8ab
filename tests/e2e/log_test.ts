import { called, withLedger } from "../report/entries.ts";
import { Agent, approvePolicy } from "../support/agent.ts";
import { assertEquals, assertNotMatch } from "../support/assert.ts";
import { CLI, gatekit } from "../support/process.ts";
import { repository } from "../support/sandbox.ts";
import { Terminal } from "./support/terminal.ts";

Deno.test("a line that log --follow shows leads to a command that allows the call", async () => {
  using sandbox = await approvePolicy(repository(), {});
  await using watching = await Terminal.open(sandbox, [...CLI, "log", "--follow"]);
  await watching.shows(/Waiting for new entries/);
  const agent = new Agent(sandbox);
  await agent.tries("git commit --no-verify -m wip");
  const [id] = /^\w{7}(?= .* deny)/m.exec(await watching.shows(/deny +\[skip-hooks\] git commit/))!;
  const approve = (await gatekit(sandbox, ["log", id])).stdout.trimEnd().split("\n").at(-1)!;
  await using approving = await Terminal.open(sandbox, ["sh", "-c", approve]);
  await approving.shows(/\[y\/N\]/);
  await approving.press("y", "Enter");
  await approving.shows(/exit: 0/);
  assertEquals((await agent.tries("git commit --no-verify -m wip")).verdict, "pass");
  await watching.shows(/observe +\[skip-hooks\] git commit/);
});

Deno.test("replay shows progress at a terminal, and wipes it", async () => {
  using sandbox = withLedger(repository(), Array.from({ length: 20_000 }, (_, index) => called(`echo ${index}`)));
  await using terminal = await Terminal.open(sandbox, [...CLI, "replay"]);
  await terminal.shows(/░ \d+% [\d,]+ calls? replayed/);
  assertNotMatch(await terminal.shows(/Replayed 20,000 calls[^]*exit: 0/), /░|█/);
});
