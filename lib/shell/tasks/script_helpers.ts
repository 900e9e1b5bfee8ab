import { compileGlob } from "../../base/glob.ts";
import { ancestors, resolvePath } from "../../base/path.ts";
import { parseOptions } from "../options.ts";
import type { Invocation, Programs } from "../program.ts";
import { fieldsOf, nearestManifest, startFolder } from "./manifest.ts";

/** Programs that package scripts use to run several other scripts. */
export const programs: Programs = {
  "npm-run-all": runAll,
  "npm-run-all2": runAll,
  "run-s": runAll,
  "run-p": runAll,
  concurrently,
  turbo: inEveryPackage,
  lerna: inEveryPackage,
};

async function scriptNames(call: Invocation): Promise<string[]> {
  const dir = startFolder(call, undefined);
  const manifest = dir ? await nearestManifest(call, dir, ["package.json"]) : undefined;
  return Object.keys(fieldsOf(manifest?.fields.scripts));
}

async function runAll(call: Invocation): Promise<void> {
  const { operands, dashes } = parseOptions(call.args, "max-parallel= npm-path=");
  const names = await scriptNames(call);
  for (const { text, known } of operands.slice(0, dashes)) {
    const [pattern, ...args] = text.split(" ");
    // Here a colon parts names as a slash parts paths.
    const matches = compileGlob(pattern.replaceAll(":", "/"), { path: true });
    if (!known) await call.run(["npm", "run", { text, known }]);
    for (const name of names.filter((name) => matches(name.replaceAll(":", "/")))) {
      await call.run(["npm", "run", name, ...args]);
    }
  }
}

/** Which packages these choose depends on their own settings and caches, so only a trace goes on, into all of them. */
async function inEveryPackage(call: Invocation): Promise<void> {
  call.action.opaque = true;
  if (!call.trace) return;
  const { operands, dashes } = parseOptions(call.args, "F|filter= scope= concurrency=");
  const isPnpm = ancestors(call.action.cwd).some((dir) => call.tree.kind(resolvePath(dir, "pnpm-workspace.yaml")));
  for (const name of operands.slice(0, dashes).filter(({ text }) => text !== "run")) {
    // Without a workspace, the script that started this one would be run again.
    if (call.action.via.some(({ argv }) => argv.includes("--if-present") && argv.includes(name.text))) continue;
    await call.run([...isPnpm ? ["pnpm", "-r"] : ["npm", "--workspaces"], "run", "--if-present", name]);
  }
}

async function concurrently(call: Invocation): Promise<void> {
  const table =
    "n|names= c|prefix-colors= p|prefix= s|success= m|max-processes= l|prefix-length= t|timestamp-format= " +
    "restart-tries= restart-after= hide= kill-signal=";
  for (const command of parseOptions(call.args, table).operands) {
    const [, manager, pattern, rest] = /^(npm|pnpm|yarn|bun):(\S+)(.*)/.exec(command.text) ?? [];
    if (!manager) await call.shell(command);
    for (const name of manager ? (await scriptNames(call)).filter(compileGlob(pattern)) : []) {
      await call.shell(`${manager} run ${name}${rest}`);
    }
  }
}
