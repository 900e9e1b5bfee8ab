import type { Action } from "../../lib/shell/action.ts";
import { actionsOf } from "../../lib/simulate/actions_of.ts";
import { flatten } from "../../lib/simulate/effects_of.ts";
import { folder } from "../support/sandbox.ts";

/** A small project, with shorthands for what a command would do in it. */
export function project(files: Record<string, string> = {}) {
  const sandbox = folder({
    "a.txt": "b\na\n",
    "b.txt": "c\n",
    "src/x.ts": "// TODO\n",
    ".env": "PORT=3000\nKEY=hush\n",
    ...files,
  });
  const short = (path: string) =>
    path.replace(`${sandbox.root}/`, "").replace(sandbox.root, ".").replace(sandbox.home, "~");
  const actions = (command: string): Promise<Action[]> =>
    actionsOf(command, { cwd: sandbox.root, env: { HOME: sandbox.home } });
  const effects = async (command: string) => {
    const { writes, deletes, unknown } = flatten(await actions(command));
    return { writes: writes.map(short), deletes: deletes.map(short), unknown };
  };
  return Object.assign(sandbox, { short, actions, effects });
}

/** Every name in the registry's tables. */
export function programNames() {
  const source = Deno.readTextFileSync(new URL("../../lib/shell/registry.ts", import.meta.url));
  return [...source.matchAll(/"([\w .:[-]+)"/g)].flatMap(([, list]) => list.split(" ")).filter(Boolean);
}
