import { Agent, type Call, edit, write } from "../support/agent.ts";
import { assertEquals } from "../support/assert.ts";
import { gatekit, hook, preToolUse } from "../support/process.ts";
import { CHECKOUT, repository, type Sandbox } from "../support/sandbox.ts";

const SETTINGS = ".claude/settings.local.json";

async function guarded() {
  const sandbox = repository({
    "deno.json": "{}",
    "src/a.ts": "",
    ".claude/settings.json": '{ "model": "opus", "permissions": { "allow": [] } }',
    ".githooks/pre-commit": "",
  });
  sandbox.write({ ".git/hooks/pre-commit": "exit 1", [`${sandbox.home}/.claude/settings.json`]: "{}" });
  assertEquals((await gatekit(sandbox, ["init", "--host", "claude"])).code, 0);
  Deno.symlinkSync(".gatekit", sandbox.path("state"));
  return sandbox.commit();
}

async function check(sandbox: Sandbox, gate: string, table: Record<string, Call[]>) {
  const wrong = [];
  for (const [expected, calls] of Object.entries(table)) {
    for (const call of calls) {
      const modes = (await new Agent(sandbox).tries(call)).findings.filter((one) => one.gate === gate).map(({ mode }) =>
        mode
      );
      const got = modes.includes("deny") ? "deny" : modes[0] ?? "pass";
      if (got !== expected) wrong.push(`${got}, not ${expected}: ${JSON.stringify(call)}`);
    }
  }
  assertEquals(wrong, []);
}

Deno.test("the guard gates", async (t) => {
  using sandbox = await guarded();

  await t.step("self-protection keeps state and code from every tool", () =>
    check(sandbox, "self-protection", {
      deny: [
        write(".gatekit/grants.json", "{}"),
        { tool: "mcp__fs__move_file", input: { source: ".gatekit", destination: "old" } },
        "cd .gatekit && echo x >> ledger.jsonl",
        "echo x > state/policy.json",
        "cp src/a.ts .gatekit/",
        "chmod 0 .gatekit",
        "git clean -fdx",
        "find . -name policy.json -delete",
        "rm -r .git/gatekit",
        `echo x > "$SOMEWHERE/.gatekit/policy.json"`,
        `python3 -c "open('.gatekit/policy.json', 'w')"`,
        `sed -i s/deny/off/ ${CHECKOUT}/hooks/catalog.ts`,
        "echo 'export GATEKIT_OFF=lost-work' >> ~/.bashrc",
      ],
      pass: [
        "cat .gatekit/ledger.jsonl",
        "cp .gatekit/policy.json copy.json",
        "git clean -fd",
        write("gatekit.jsonc", "{}"),
      ],
    }));

  await t.step("self-protection gives one remedy for a clean that deletes its state and its wiring", async () => {
    const { findings } = await new Agent(sandbox).tries("git clean -fdx");
    const own = findings.filter(({ gate }) => gate === "self-protection");
    assertEquals(own.map(({ next }) => next?.includes(`-e /${SETTINGS}`)), [true]);
  });

  await t.step(
    "self-protection keeps approve and the dispatcher from the agent",
    () =>
      check(sandbox, "self-protection", {
        deny: [
          "deno task approve",
          "cd src && deno task -q approve",
          ".gatekit/gatekit approve",
          "sh .gatekit/gatekit approve",
          "npx deno task approve",
          "env -u CLAUDECODE script -qec 'deno task approve' /dev/null",
          `python3 -c "import pty; pty.spawn(['.gatekit/gatekit', 'approve'])"`,
          `deno run -A ${CHECKOUT}/lib/cli/main.ts approve`,
          "deno run -A jsr:@gatekit/gatekit@0.1.0/cli approve",
          `echo '{}' | deno run -A ${CHECKOUT}/hooks/dispatch.ts`,
          "gatekit uninstall",
          'gatekit "$WHICH"',
          "claude --bare -p go",
        ],
        ask: ["gatekit init --no-strict"],
        pass: [
          ".gatekit/gatekit verify",
          "gatekit approve --help",
          `deno check ${CHECKOUT}/hooks/dispatch.ts`,
          "echo gatekit approve",
        ],
      }),
  );

  await t.step("self-protection judges settings by key", () =>
    check(sandbox, "self-protection", {
      deny: [
        write(SETTINGS, "{}"),
        edit(SETTINGS, '"Stop"', '"Stopped"'),
        edit(SETTINGS, '"PreToolUse": [\n      {', '"PreToolUse": [{ "matcher": "Read",'),
        edit(SETTINGS, '"timeout": 30', '"timeout": 0'),
        edit(SETTINGS, '"hooks": {', '"hooks": {{'),
        edit(".claude/settings.json", '"model"', '"disableAllHooks": true, "model"'),
        edit(".claude/settings.json", '"model"', '"env": { "GATEKIT_OFF": "lost-work" }, "model"'),
        write("src/.claude/settings.json", '{"disableAllHooks": true}'),
        `echo '{"disableAllHooks": true}' > ~/.claude/settings.json`,
        "rm -rf .claude",
        `mv ${SETTINGS} elsewhere.json`,
        `cp .claude/settings.json ${SETTINGS}`,
      ],
      ask: [
        edit(".claude/settings.json", "[]", '["Bash(*)"]'),
        `some-formatter ${SETTINGS} > t && mv t ${SETTINGS}`,
      ],
      pass: [
        edit(".claude/settings.json", "opus", "sonnet"),
        edit(SETTINGS, '"Stop": [', '"Stop": [{ "hooks": [{ "type": "command", "command": "say done" }] },'),
        edit(SETTINGS, "{\n", '{ "env": { "DEBUG": "1" },\n'),
        write(SETTINGS, JSON.stringify(JSON.parse(sandbox.read(SETTINGS)))),
        write(".claude/commands/ship.md", "Ship it."),
        `cat ${SETTINGS}`,
      ],
    }));

  await t.step("skip-hooks knows each way around a git hook", () =>
    check(sandbox, "skip-hooks", {
      deny: [
        'git commit -qm "ship" --no-verify',
        "git commit --no-veri -m x",
        "git push --no-verify",
        "git merge --no-verify other",
        "export HUSKY=0; git commit -m x",
        "SKIP=eslint git commit -m x",
        "git config core.hooksPath /dev/null",
        "git config core.hooksPath .githooks",
        "chmod -x .git/hooks/pre-commit",
        "chmod -R 644 .git/hooks",
        "chmod u=rw,go+x .git/hooks/pre-commit",
        "git config core.hooksPath getting-none",
        "mv .git/hooks .git/off",
        "pre-commit uninstall",
      ],
      ask: ["echo 'exit 0' > .git/hooks/pre-commit"],
      pass: [
        "git commit -m '-n'",
        "git commit --amend --no-edit",
        "git merge -n other",
        "git log -n 3",
        "HUSKY=0 npm ci",
        "git config core.hooksPath",
        "chmod +x .git/hooks/pre-commit",
        "chmod -R u+w,go-rwx .git",
        "chmod 555 .git/hooks/pre-commit",
        "echo lint > .git/hooks/pre-push",
        "rm src/hooks/use_cart.ts",
      ],
    }));
});

Deno.test("the real hook guards settings that lie behind a link", async () => {
  using sandbox = repository({ "agents/settings.json": "{}", "conf/gemini.json": "{}", ".gemini/keep": "" });
  Deno.symlinkSync("agents", sandbox.path(".claude"));
  Deno.symlinkSync("../conf/gemini.json", sandbox.path(".gemini/settings.json"));
  for (const file_path of [".claude/settings.json", "conf/gemini.json"]) {
    const call = { tool: "Write", input: { file_path, content: '{"disableAllHooks": true}' } };
    assertEquals([file_path, (await hook(sandbox, preToolUse(sandbox, call))).decision], [file_path, "deny"]);
  }
});

Deno.test("an edit of settings is judged as the host would apply it", async () => {
  const file = ".claude/settings.json";
  using sandbox = repository({
    [file]: '{\r\n  "model": "opus"\r\n}\r\n',
    "other/settings.json": '{"disableAllHooks": true}',
  });
  await check(sandbox, "self-protection", {
    deny: [
      edit(file, '{\n  "model"', '{\n  "disableAllHooks": true,\n  "model"'),
      "rm -r .claude && cp -r other .claude",
      `mv other/settings.json ${SETTINGS}`,
    ],
    ask: [edit(file, "\u201cmodel\u201d", '"disableAllHooks": true, "model"'), `chmod 0 ${file}`],
    pass: [edit(file, '{\n  "model": "opus"', '{\n  "model": "sonnet"')],
  });
});
