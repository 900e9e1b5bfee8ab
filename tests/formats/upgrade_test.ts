// A project that 0.1.0 set up and used, run by today's code through the wiring that 0.1.0 wrote.
import { readText } from "../../lib/base/files.ts";
import { sha256 } from "../../lib/base/hash.ts";
import { claude } from "../../lib/hosts/claude.ts";
import { ownEntries } from "../../lib/hosts/own_entries.ts";
import { assert, assertEquals, assertMatch } from "../support/assert.ts";
import { installedAnswer } from "../support/installed.ts";
import { CHECKOUT, type Sandbox } from "../support/sandbox.ts";
import { filesBeneath } from "../faults/stored_files.ts";
import { machinePaths, projectBeforeInit, RECORDING, type Recording, WiredSession } from "./released_project.ts";

const { time, files }: Recording = JSON.parse(Deno.readTextFileSync(RECORDING));
const WIRING = Object.keys(files).filter((name) => /\/(hooks|settings)[./]|\.gatekit\/(hook|gatekit)/.test(name));

/** The recorded project, at this machine's paths and as if it was last used just now. */
async function upgraded() {
  const sandbox = projectBeforeInit(), elapsed = Date.now() - time;
  const paths: Record<string, string> = machinePaths(sandbox, CHECKOUT);
  const later = (text: string) =>
    text.replace(/\b\d{13}\b/g, (then) => `${Number(then) + elapsed}`)
      .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, (then) => new Date(Date.parse(then) + elapsed).toISOString());
  for (const [name, { text = "", base64, executable }] of Object.entries(files)) {
    const path = `${sandbox.home}/${later(name)}`;
    // A receipt's seal covers its time.
    const content = (name.includes("/receipts/") ? text : later(text)).replace(/@[A-Z_]+@/g, (key) => paths[key]);
    sandbox.write({ [path]: base64 ? Uint8Array.fromBase64(base64) : content });
    if (executable) Deno.chmodSync(path, 0o700);
  }
  // 0.1.0 names an approved call by this hash, which covers the project's path.
  const call = await sha256(JSON.stringify([sandbox.root, "yarn install"]));
  return sandbox.write({ ".gatekit/grants.json": sandbox.read(".gatekit/grants.json").replace(/[\da-f]{64}/, call) });
}

/** Runs the CLI by the launcher that 0.1.0 wrote, and gives all that it printed. */
async function launch(sandbox: Sandbox, words: string, expectedCode = 0) {
  const { code, stdout, stderr } = await sandbox.run([sandbox.path(".gatekit/gatekit"), ...words.split(" ")]);
  assertEquals(code, expectedCode, `${words}: ${stdout}${stderr}`);
  return stdout + stderr;
}

const wiringOf = (sandbox: Sandbox) => WIRING.map((name) => sandbox.read(`${sandbox.home}/${name}`));

Deno.test("a project of 0.1.0 goes on as it was", async (t) => {
  using sandbox = await upgraded();
  const wiring = wiringOf(sandbox), ledger = sandbox.read(".gatekit/ledger.jsonl");
  const session = new WiredSession(sandbox, "before-upgrade");
  const verdictOn = async (tool: string, input: object) => {
    const { decision, reason, notice, stderr } = await session.tries(tool, input);
    assertEquals([notice, stderr], ["", ""]);
    return [decision, ...reason.match(/(?<=^\[)[\w-]+/gm) ?? []].join(" ");
  };
  const running = (command: string) => verdictOn("Bash", { command });
  const writing = (path: string, content = "") => verdictOn("Write", { file_path: sandbox.path(path), content });

  await t.step("its receipts, pins and plan hold, and nothing waits for approval", async () => {
    const { reason } = await session.send("Stop", { last_assistant_message: "Done." });
    assertEquals(reason.match(/^\[.*?\]/gm), ["[pipelines]"], `Only the open pipeline holds the stop: ${reason}`);
    const status = await launch(sandbox, "status");
    for (const check of ["test", "lint"]) assertMatch(status, new RegExp(`${check}\\b.*\\bverified`));
    assertMatch(status, /The cart exists.*\bverified/);
    assert(!/approv/i.test(status), status);
    assertEquals(await writing("app/page.js"), "pass");
    assertEquals(await running("git commit -m Tax src/cart.js"), "pass");
  });

  await t.step("its compiled policy holds: rules, a preset and a gate's mode", async () => {
    assertEquals(await writing("src/gen/api.js"), "deny generated");
    assertEquals(await writing("src/date.js", "moment();\neval(input);\n"), "deny old-apis dynamic-eval");
    assertEquals(await running("git commit --no-verify -m Tax src/cart.js"), "ask skip-hooks");
  });

  await t.step("a pause holds, and an approved call runs once", async () => {
    assertEquals(await running("pnpm install"), "pass");
    assertEquals([await running("yarn install"), await running("yarn install")], ["pass", "deny no-yarn"]);
  });

  await t.step("the open session knows what ran, its pipeline's step, and whose files are whose", async () => {
    assertEquals(await running("sh deploy.sh"), "pass");
    assertMatch(await running("sh publish.sh"), /^deny/);
    assertEquals(await running("sh link.sh"), "pass");
    assertEquals(await running("rm scratch.js"), "pass");
    assertEquals(await running("rm ideas.md"), "deny lost-work");
  });

  await t.step("its wiring is guarded", async () => {
    assertEquals(await writing(".claude/settings.local.json", "{}"), "deny self-protection lost-work");
  });

  await t.step("each host's command answers: local, tracked, shared and for the user", async () => {
    for (const host of ["copilot", "cursor", "codex", "gemini", "kiro"]) {
      const { refusal } = await installedAnswer(sandbox, host, "yarn add x", {
        file: host === "kiro" ? "user" : "local",
      });
      assertMatch(refusal ?? "", /\[no-yarn\]/, host);
    }
  });

  await t.step("its ledger and its saves open", async () => {
    assertMatch(await launch(sandbox, "log"), /yarn install/);
    assert(sandbox.read(".gatekit/ledger.jsonl").startsWith(ledger));
    await launch(sandbox, "undo ideas.md");
    assertEquals(sandbox.read("ideas.md"), "Keep this.\n");
  });

  await t.step("its baseline and its pins still catch a weakened check, and the session owes the check", async () => {
    sandbox.write({ "cases.txt": "totals\n" });
    assertMatch(await launch(sandbox, "verify test", 1), /approve tests test/);
    sandbox.write({ "run.sh": "true\n" });
    assertMatch(await launch(sandbox, "verify test", 1), /approve task test/);
    assertMatch((await session.send("Stop", { last_assistant_message: "Done." })).reason, /\[stop-evidence\]/);
  });

  await t.step("git's hook lets a verified commit through, and no other", async () => {
    const commit = () => sandbox.run(["git", "commit", "-qm", "Tax", "src/cart.js"]);
    assertEquals(await commit(), { code: 0, stdout: "", stderr: "" });
    sandbox.write({ "src/cart.js": "export const total = 3;\n" });
    const { code, stdout, stderr } = await commit();
    assertEquals(code, 1);
    assertMatch(stdout + stderr, /lint/);
  });

  assertEquals(wiringOf(sandbox), wiring);
  assertEquals(filesBeneath(sandbox.home).filter((name) => name.endsWith(".damaged")), []);
});

Deno.test("the wiring of 0.1.0 is known to doctor, init and uninstall", async () => {
  using sandbox = await upgraded();
  const { hosts } = JSON.parse(await launch(sandbox, "doctor --json"));
  const wired = ["claude", "codex", "copilot", "cursor", "gemini", "kiro"];
  assertEquals(hosts.map(({ id }: { id: string }) => id).sort(), wired);

  await launch(sandbox, "init --host claude");
  const entries = ownEntries(JSON.parse(sandbox.read(".claude/settings.local.json")));
  assertEquals(entries.map(({ event }) => event).sort(), claude.wiring.events.toSorted());
  assertEquals(entries.find(({ event }) => event === "PreToolUse")?.handler.onFailure, "block");

  await launch(sandbox, "uninstall");
  const left = filesBeneath(sandbox.root).filter((name) => WIRING.includes(`code/shop/${name}`));
  assertEquals(left.filter((name) => !name.startsWith(".gatekit/")), [".codex/hooks.json", ".gemini/settings.json"]);
  assertEquals(sandbox.git("status", "--short", ".codex", ".gemini"), "");
  assertEquals(readText(sandbox.path(".git/info/exclude")), undefined);
});
