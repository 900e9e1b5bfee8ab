// Runs on Windows itself, and under Wine through ../wine_test.ts, which has no git and so brings the fixture.
import { lstat } from "../../../lib/base/files.ts";
import { resolvePath } from "../../../lib/base/path.ts";
import { ownEntries } from "../../../lib/hosts/own_entries.ts";
import { assertEquals, assertMatch } from "../../support/assert.ts";
import { makeFixture } from "./fixture.ts";

Deno.test("on Windows", { ignore: Deno.build.os !== "windows" }, async (t) => {
  const checkout = resolvePath(import.meta.dirname!, "../../.."), given = Deno.env.get("FIXTURE_HOME");
  const home = resolvePath(given ?? Deno.makeTempDirSync({ dir: Deno.env.get("USERPROFILE"), prefix: "Zoë-" }));
  const root = given ? `${home}/My Shop` : makeFixture(home);
  const native = (path: string) => path.replaceAll("/", "\\");
  // Without git on PATH there is no Git Bash, and no `sh`.
  const PATH = Deno.env.get("PATH")!.split(";").filter((dir) => !/[\\/]git[\\/]/i.test(dir)).join(";");
  const env = { PATH, HOME: native(home), USERPROFILE: native(home), LOCALAPPDATA: native(`${home}/AppData/Local`) };

  async function run([program, ...args]: string[], { cwd = root, input = "", more = {} } = {}) {
    const pipes = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
    const child = new Deno.Command(program, { args, cwd, env: { ...env, ...more }, ...pipes }).spawn();
    const sent = new Blob([input]).stream().pipeTo(child.stdin).catch(() => {});
    const [{ code, stdout, stderr }] = await Promise.all([child.output(), sent]);
    return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
  }
  async function exits(expected: number, words: string[], cwd = root) {
    const { code, stdout, stderr } = await run(words, { cwd });
    assertEquals(code, expected, stdout + stderr);
    return stdout + stderr;
  }
  const gatekit = (...args: string[]) => ["cmd", "/d", "/c", native(".gatekit/gatekit.cmd"), ...args];

  /** Sends an event as Claude Code does, when it was started in `start`. */
  async function send(event: string, fields: object, start = root) {
    const settings = JSON.parse(Deno.readTextFileSync(`${start}/.claude/settings.local.json`));
    const { handler } = ownEntries(settings).find((entry) => entry.event === event)!;
    assertEquals(handler.shell, "powershell");
    const input = JSON.stringify({ hook_event_name: event, session_id: "s1", cwd: native(start), ...fields });
    const words = ["pwsh", "-NoProfile", "-NonInteractive", "-Command", handler.command as string];
    const { code, stdout, stderr } = await run(words, {
      cwd: start,
      input,
      more: { CLAUDE_PROJECT_DIR: native(start) },
    });
    assertEquals([code, stderr], [0, ""]);
    return JSON.parse(stdout || "{}").hookSpecificOutput ?? {};
  }
  const shell = (command: string, tool_name = "PowerShell") => ({ tool_name, tool_input: { command } });
  const reasonFor = async (call: object, start?: string) =>
    (await send("PreToolUse", call, start)).permissionDecisionReason ?? "";

  await t.step("init, run in a subfolder, proves the hooks of Claude Code and Cursor", async () => {
    const cli = [Deno.execPath(), "run", "-A", "--config", `${checkout}/deno.json`, `${checkout}/lib/cli/main.ts`];
    const said = await exits(0, [...cli, "init", "--host", "claude", "--host", "cursor"], `${root}/src`);
    assertMatch(said, /own copy of gatekit, .*Zoë.*\/AppData\/Local\/gatekit\//);
    assertMatch(said, /Claude Code: .*self-protection stopped it[^]*Cursor: .*self-protection stopped it/);
  });

  await t.step("a harmful call is denied and a harmless one passes, also from that subfolder", async () => {
    assertMatch(await reasonFor(shell("Remove-Item ..\\notes.md"), `${root}/src`), /^\[lost-work\].*notes\.md/);
    assertEquals(await reasonFor(shell("Get-ChildItem; git status")), "");
  });

  await t.step("a path is the same in each spelling", async () => {
    const [drive, rest] = [root[0].toLowerCase(), root.slice(2)];
    const calls = [
      shell(`Remove-Item '${native(root)}\\notes.md'`),
      shell(`Remove-Item '${drive}:${rest.toUpperCase()}/NOTES.MD'`),
      shell(`rm '/${drive}${rest}/notes.md'`, "Bash"),
    ];
    for (const call of calls) assertMatch(await reasonFor(call), /^\[lost-work\]/, JSON.stringify(call));
    const write = { file_path: `\\\\?\\${native(root)}\\.GATEKIT\\policy.json`, content: "" };
    assertMatch(await reasonFor({ tool_name: "Write", tool_input: write }), /^\[self-protection\]/);
    const copies = native(`${home}/appdata/local/GATEKIT`);
    assertMatch(await reasonFor(shell(`Remove-Item -Recurse '${copies}'`)), /^\[self-protection\]/);
  });

  await t.step("verify passes one check, and ends another at its timeout", async () => {
    assertMatch(await exits(0, gatekit("verify", "quick")), /quick/);
    assertMatch(await exits(1, gatekit("verify", "slow")), /timed out/);
  });

  await t.step("rewind takes back what an unknown program did", async () => {
    const call = { ...shell(".\\tidy.exe"), tool_use_id: "t1" };
    await send("UserPromptSubmit", { prompt: "Tidy up." });
    assertEquals(await reasonFor(call), "");
    Deno.removeSync(`${root}/notes.md`);
    Deno.writeTextFileSync(`${root}/src/cart.ts`, "wrecked");
    assertMatch((await send("PostToolUse", { ...call, tool_response: {} })).additionalContext, /deleted notes\.md/);
    await exits(0, gatekit("rewind", "turn"));
    const texts = ["notes.md", "src/cart.ts"].map((name) => Deno.readTextFileSync(`${root}/${name}`));
    assertEquals(texts, ["Keep this.\r\n", "export const total = 1;\r\n"]);
  });

  await t.step("uninstall takes the wiring out again", async () => {
    await exits(0, gatekit("uninstall"));
    assertEquals([".claude", ".cursor", "src/.claude"].filter((name) => lstat(`${root}/${name}`)), []);
  });
  if (!given) Deno.removeSync(home, { recursive: true });
});
