// Wrappers whose subcommands say what they run.
import { parseOptions } from "../options.ts";
import type { Invocation, Programs, Status } from "../program.ts";
import { joinArgs } from "../stream.ts";

export const programs: Programs = { rtk, mise };

const RTK_OWN =
  /^(smart|json|deps|env|log|init|gain|cc-economics|config|discover|learn|lint|format|hook|rewrite|verify|session)$/;
const MISE = "C|cd= E|env= j|jobs= c|command= t|tool= o|output= s|shell= timeout= n|dry-run h|help skip-deps";
const MISE_OWN = "activate alias backends bin-paths cache cfg completion config current deactivate doctor en env fmt " +
  "generate help i implode install latest link list lock ls ls-remote outdated plugins prune registry reshim search " +
  "self-update set settings shell sync tasks tool tool-stub trust u uninstall unset unuse up upgrade use version where which";

/** rtk runs the program that its subcommand names, and shortens the output. */
async function rtk(call: Invocation): Promise<Status> {
  const words = parseOptions(call.args, "", true).operands, [name, ...rest] = words;
  if (!name || RTK_OWN.test(name.text)) return void (call.action.opaque = true);
  if (name.text === "read") {
    const files = parseOptions(rest, "l|level= m|max-lines= tail-lines=").operands;
    return (await call.run(["cat", ...files])).status;
  }
  if (name.text === "grep") return (await call.run(["rg", ...rest])).status;
  if (!/^(proxy|run|err|test|summary)$/.test(name.text)) return (await call.run(words)).status;
  const options = parseOptions(rest, "c|command=", true), { operands } = options;
  const isText = name.text !== "proxy" || operands.length === 1;
  const script = options.value("command") ?? (isText ? joinArgs(operands) : undefined);
  return (await (script ? call.shell(script) : call.run(operands))).status;
}

async function mise(call: Invocation): Promise<Status> {
  const outer = parseOptions(call.args, MISE, true), words = outer.operands;
  if (words[0]?.text === "tasks" && /^(run|r)$/.test(words[1]?.text)) words.shift();
  const name = words[0]?.text;
  if (name === undefined || MISE_OWN.split(" ").includes(name)) return void (call.action.opaque = true);
  if (name === "exec" || name === "x") {
    const options = parseOptions(words.slice(1), MISE), script = options.value("command");
    const run = { cwd: options.value("cd") ?? outer.value("cd") };
    return (await (script ? call.shell(script, run) : call.run(options.operands.slice(options.dashes), run))).status;
  }
  const options = /^(run|r|watch|w)$/.test(name) ? parseOptions(words.slice(1), MISE, true) : outer;
  if (options.has("dry-run", "help")) return undefined;
  const [{ startFolder }, { runTasks }] = await Promise.all([
    import("../tasks/manifest.ts"),
    import("../tasks/mise_run.ts"),
  ]);
  const start = startFolder(call, options.value("cd") ?? outer.value("cd"));
  if (start) await runTasks(call, options.operands, start, options.has("skip-deps"));
}
