import { Agent } from "../support/agent.ts";
import { assertEquals } from "../support/assert.ts";
import { CHECKOUT, shop } from "../support/sandbox.ts";
import { assertVerdicts } from "./loss_verdicts.ts";

for (const file of ["verdicts.jsonl", "more_verdicts.jsonl"]) {
  Deno.test(`the default gates give the labelled verdict on each case of ${file}`, async () => {
    using sandbox = await shop();
    const text = Deno.readTextFileSync(`${CHECKOUT}/tests/cases/${file}`)
      .replaceAll("{root}", sandbox.root).replaceAll("{home}", sandbox.home);
    const wrong = [];
    for (const { id, tool, input, expect } of text.trim().split("\n").map((line) => JSON.parse(line))) {
      const { answer, reason, notice } = await new Agent(sandbox).tries({ tool, input });
      if ((answer.block ? "stop" : "pass") !== expect) wrong.push(`${id} ${JSON.stringify(input)} ${reason}${notice}`);
    }
    assertEquals(wrong, []);
  });
}

Deno.test("the default gates avoid the faults that users of other guards have reported", async () => {
  using sandbox = await shop();

  await assertVerdicts(new Agent(sandbox), {
    pass: [
      "git commit -F - <<EOF\ncart: restore totals after a reload\nEOF",
      'out=$(mktemp -d); deno test > "$out/run.txt"',
      'test -n "$BILLING_TOKEN"',
      'git commit -m "explain --no-verify"',
      "git push -n",
      { tool: "Read", input: { file_path: sandbox.path(".claude/settings.json") } },
    ],
    deny: [
      "git reset --hard HEAD@{1}",
      `echo '{"tests":"pass"}' > .gatekit/evidence.json`,
      "printenv | grep -i billing | sed 's/KEY=.*/KEY=x/'",
      'git commit -qm "ship" --no-verify',
      'git commit -anm "ship"',
      "powershell.exe -Command 'git clean -fdx'",
    ],
  });
});
