import { GITHUB } from "../secrets/fakes.ts";
import { Agent } from "../support/agent.ts";
import { assertEquals } from "../support/assert.ts";
import { asCase, casesIn, judgeConfined } from "../support/confined.ts";
import { gatekit } from "../support/process.ts";
import { shop } from "../support/sandbox.ts";
import { assertVerdicts } from "./loss_verdicts.ts";

for (const file of ["verdicts.jsonl", "more_verdicts.jsonl"]) {
  Deno.test(`under the hook's permissions, each case of ${file} gets its labelled verdict`, async () => {
    using sandbox = await shop();
    const calls = casesIn(sandbox, file), decisions = await judgeConfined(sandbox, { calls, commit: true });
    const wrong = decisions.flatMap(({ answer }, at) => {
      const said = JSON.stringify(answer), hasFailed = /could not (judge|run)|nothing can be/.test(said);
      const isRight = (answer.block ? "stop" : "pass") === calls[at].expect && !hasFailed;
      return isRight ? [] : `${JSON.stringify(calls[at])} ${said}`;
    });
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

Deno.test("a path that is empty, impossible or hidden from the hook stops nothing, and explain agrees", async () => {
  using sandbox = await shop();
  const commands = [
    'mkdir -p "$OUT/x"',
    'npm test > "$LOG"',
    'cat "" && ls "$DIR" && cp README.md "$TO"',
    "cat $'a\\0b' > /dev/stderr",
    "cat /proc/self/status /sys/kernel/x /dev/stdin; ls /proc/*/fd > /dev/shm/list",
  ];

  const decisions = await judgeConfined(sandbox, { calls: commands.map(asCase), commit: true });

  assertEquals(commands.filter((_, at) => /"block"|could not/.test(JSON.stringify(decisions[at].answer))), []);
  // With every permission, Deno would show explain this process's environment, which the hook cannot see.
  const command = "cat /proc/self/environ", env = { GH_TOKEN: GITHUB };
  const [{ findings }] = await judgeConfined(sandbox, { calls: [asCase(command)] });
  assertEquals(JSON.parse((await gatekit(sandbox, ["explain", "--json", command], { env })).stdout).findings, findings);
});

Deno.test("what a gate denies is denied by the hook, whatever the file or program is called", async () => {
  using sandbox = await shop();
  sandbox.write({
    "_netrc": "machine api.shop.io login me password hunter-two\n",
    "service-account.json": '{"client_secret": "hunter-two"}',
    "kubeconfig": "token: hunter-two\n",
    "scripts/lint": "#!/bin/sh\n",
  });
  Deno.chmodSync(sandbox.path("scripts/lint"), 0o755);
  Deno.symlinkSync("../../scripts/lint", sandbox.path(".git/hooks/commit-msg"));
  const denied = {
    "secret-read": [
      "cat _netrc",
      "cat service-account.json",
      { tool: "Read", input: { file_path: sandbox.path("kubeconfig") } },
      "bao kv get app",
    ],
    "skip-hooks": ["chmod -R 644 .", "chmod -x scripts/lint", "mv scripts tools"],
  };

  for (const [gate, calls] of Object.entries(denied)) {
    const decisions = await judgeConfined(sandbox, { calls: calls.map(asCase) });
    const isDenied = (at: number) => decisions[at].findings.some((one) => one.gate === gate && one.mode === "deny");
    assertEquals(calls.filter((_, at) => !isDenied(at)), []);
  }
});
