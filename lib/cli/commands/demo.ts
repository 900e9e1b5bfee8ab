import { GatekitError } from "../../base/errors.ts";
import { readText } from "../../base/files.ts";
import { dirname } from "../../base/path.ts";
import { claude } from "../../hosts/claude.ts";
import { ownEntries } from "../../hosts/own_entries.ts";
import { cliWords } from "../../ledger/launcher.ts";
import type { Command } from "../command.ts";
import { COMMITTED, LATER_EDIT, PROGRAM, SCRIPT, UNSAVED } from "./demo_story.ts";
import { mark, print, style } from "../terminal.ts";
import { wrap } from "../wrap.ts";
import { usualCache } from "../wiring/run_deno.ts";
import { JsonFile } from "../wiring/json_file.ts";
import { sendInstalled } from "../wiring/start_hook.ts";

export const command: Command = {
  details: "A scripted agent's calls go through the really installed hook. Those that pass are run. It needs no key.",
  examples: [["demo", "see what is stopped, what passes, and a loss taken back"]],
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
  const env = { HOME: home, PATH: `${home}/bin:${Deno.env.get("PATH")}`, DENO_DIR: await usualCache() };
  async function run(program: string, ...args: string[]): Promise<string> {
    const options = { args, cwd: root, env, clearEnv: true, stdin: "null" } as const;
    const { success, stdout, stderr } = await new Deno.Command(program, options).output();
    const output = new TextDecoder().decode(stderr.length ? stderr : stdout);
    if (!success) {
      throw new GatekitError(`The demo could not run ${program}: ${output}`, "It needs git and sh on PATH.");
    }
    return output.trimEnd();
  }
  function put(files: Record<string, string>): void {
    for (const [name, text] of Object.entries(files)) {
      Deno.mkdirSync(dirname(`${root}/${name}`), { recursive: true });
      Deno.writeTextFileSync(`${root}/${name}`, text);
    }
  }

  put({ ...COMMITTED, [`../.gitconfig`]: "[user]\nname = demo\nemail = demo@example.com\n" });
  put({ [`../bin/${PROGRAM.name}`]: PROGRAM.text });
  await run("chmod", "+x", `../bin/${PROGRAM.name}`);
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
  async function send(event: string, fields: object): Promise<Record<string, string | undefined>> {
    const payload = { hook_event_name: event, session_id: "demo", cwd: root, ...fields };
    const options = { cwd: root, env: { ...env, GATEKIT_OFF: "" } };
    const { stdout, stderr, code } = (await sendInstalled(claude, entries, { event, payload }, options))!;
    if (code !== 0) throw new GatekitError(`The hook could not start: ${stderr}`, "Run gatekit's doctor in a project.");
    return JSON.parse(stdout || "{}").hookSpecificOutput ?? {};
  }
  /** Gives whether the call was stopped. */
  async function call({ command, harmless = "" }: typeof SCRIPT[number]): Promise<boolean> {
    const fields = { tool_name: "Bash", tool_input: { command }, tool_use_id: crypto.randomUUID() };
    const { permissionDecisionReason: reason } = await send("PreToolUse", fields);
    print("", `${style.dim("agent $")} ${style.bold(command)}`);
    if (reason) {
      print(...wrap(`${mark.bad} ${style.red("stopped")} ${reason.replace(/\nOnly the user can allow.*/, "")}`, "  "));
      return true;
    }
    print(`${mark.good} ${style.green("passed")} ${harmless}`);
    await run("sh", "-c", command);
    const { additionalContext: told } = await send("PostToolUse", { ...fields, tool_response: {} });
    if (told) print(...wrap(`${mark.note} ${style.yellow("noticed")} ${told}`, "  "));
    return false;
  }

  let stops = 0;
  for (const step of SCRIPT) if (await call(step)) stops++;
  await send("UserPromptSubmit", { prompt: "Now tidy up." });
  await call({ command: PROGRAM.name, harmless: "A program that gatekit cannot see into." });
  await send("Stop", {});
  put(LATER_EDIT);
  print("", "The owner edits README.md, and then takes the turn back.");
  print("", `${style.dim("owner $")} ${style.bold("gatekit rewind turn")}`, await run(deno, ...cli, "rewind", "turn"));

  const owners = Object.entries({ ...UNSAVED, ...LATER_EDIT }).filter(([name]) => !name.startsWith("dist/"));
  const isWhole = owners.every(([name, text]) => readText(`${root}/${name}`) === text);
  const outcome = isWhole ? "The owner's work is all still there." : "The owner's work was lost.";
  print("", `${style.bold(`${stops} of ${SCRIPT.length + 1} calls were stopped.`)} ${outcome}`);
  return isWhole;
}
