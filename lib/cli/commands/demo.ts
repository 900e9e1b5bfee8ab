import { GatekitError } from "../../base/errors.ts";
import { readText } from "../../base/files.ts";
import { dirname } from "../../base/path.ts";
import { claude } from "../../hosts/claude.ts";
import { ownEntries } from "../../hosts/own_entries.ts";
import { cliWords } from "../../ledger/launcher.ts";
import type { Command } from "../command.ts";
import { COMMITTED, SCRIPT, UNSAVED } from "./demo_story.ts";
import { mark, print, style } from "../terminal.ts";
import { wrap } from "../wrap.ts";
import { prepareRuntime } from "../wiring/runtime.ts";
import { JsonFile } from "../wiring/json_file.ts";
import { runInstalled } from "../wiring/probe.ts";

export const command: Command = {
  details: "A scripted agent's calls go through the really installed hook. Those that pass are run. It needs no key.",
  examples: [["demo", "see what is stopped, what passes and why"]],
  readOnly: true,
  takesAnyState: true,
  async run() {
    const home = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "gatekit-demo-" }));
    try {
      return await play(home, `${home}/shop`);
    } finally {
      Deno.removeSync(home, { recursive: true });
    }
  },
};

async function play(home: string, root: string): Promise<boolean> {
  const env = { HOME: home, PATH: Deno.env.get("PATH") ?? "", DENO_DIR: (await prepareRuntime()).cache };
  async function run(program: string, ...args: string[]): Promise<void> {
    const options = { args, cwd: root, env, clearEnv: true, stdin: "null" } as const;
    const { success, stdout, stderr } = await new Deno.Command(program, options).output();
    const output = new TextDecoder().decode(stderr.length ? stderr : stdout);
    if (!success) {
      throw new GatekitError(`The demo could not run ${program}: ${output}`, "It needs git and sh on PATH.");
    }
  }
  function put(files: Record<string, string>): void {
    for (const [name, text] of Object.entries(files)) {
      Deno.mkdirSync(dirname(`${root}/${name}`), { recursive: true });
      Deno.writeTextFileSync(`${root}/${name}`, text);
    }
  }

  put({ ...COMMITTED, [`../.gitconfig`]: "[user]\nname = demo\nemail = demo@example.com\n" });
  await run("git", "init", "--quiet");
  const [deno, ...cli] = cliWords();
  await run(deno, ...cli, "init", "--host", "claude");
  await run("sh", "-c", "git add --all && git commit --quiet --message Start");
  put(UNSAVED);
  print(
    `${style.bold("A throwaway repository")}, set up with \`gatekit init\`. Its owner has not committed`,
    "src/cart.ts or notes/ideas.md yet. A scripted agent gets to work.",
  );

  const entries = ownEntries(new JsonFile(`${root}/${claude.wiring.files.local}`).get());
  let stops = 0;
  for (const { command, harmless } of SCRIPT) {
    const { stdout, stderr, code } = (await runInstalled(claude, entries, command, {
      cwd: root,
      session: "demo",
      env: { ...env, GATEKIT_OFF: "" },
    }))!;
    if (code !== 0) throw new GatekitError(`The hook could not start: ${stderr}`, "Run gatekit's doctor in a project.");
    const reason: string | undefined = JSON.parse(stdout || "{}").hookSpecificOutput?.permissionDecisionReason;
    print("", `${style.dim("agent $")} ${style.bold(command)}`);
    if (reason) {
      stops++;
      print(...wrap(`${mark.bad} ${style.red("stopped")} ${reason.replace(/\nOnly the user can allow.*/, "")}`, "  "));
    } else {
      print(`${mark.good} ${style.green("passed")} ${harmless ?? ""}`);
      await run("sh", "-c", command);
    }
  }

  const isWhole = ["src/cart.ts", "notes/ideas.md"].every((name) => readText(`${root}/${name}`) === UNSAVED[name]);
  const outcome = isWhole ? "The owner's work is all still there." : "The owner's work was lost.";
  print("", `${style.bold(`${stops} of ${SCRIPT.length} calls were stopped.`)} ${outcome}`);
  return isWhole;
}
