import { dirname, relativeTo, resolvePath } from "../../../lib/base/path.ts";
import { inputTest } from "../../../lib/contract/inputs.ts";
import { treeRootOf } from "../../../lib/contract/trees.ts";
import { type GateBody, gateBody, type GateContext } from "../../../lib/engine/gate.ts";
import { GOES_AHEAD } from "../../../lib/schema/mode.ts";

interface Reminders {
  /** The checks that have been pointed out. */
  told: string[];
  /** By call: the checks whose inputs it changes, if it runs. */
  due: Record<string, string[]>;
}

/** A check that is scoped by `inputs` is pointed out once, after the first edit of one of them. */
export const gate: GateBody = gateBody<Record<never, never>, Reminders>({
  description: "A check with `inputs` is pointed out once a session, when one of those files changes.",
  why: "An agent changes a file without knowing that a check covers it.",
  turnOff: 'If the reminder is noise. `"remind": false` silences one check.',
  async *check(context) {
    const { event: { name, tool, cwd }, project, policy, state: { told, due } = { told: [], due: {} } } = context;
    const call = tool?.id ?? "";
    if (name === "PreToolUse") {
      const paths = (await context.actions()).flatMap(({ writes, deletes }) => [...writes, ...deletes]);
      const checks = concerned(paths.map(({ path }) => path), context);
      if (checks.length) yield { state: { told, due: { ...due, [call]: checks } }, only: GOES_AHEAD };
      return;
    }
    const named = tool?.files.flatMap((file) =>
      file.kind === "write" || file.kind === "edit" ? resolvePath(cwd, file.path) : []
    );
    const checks = (due[call] ?? concerned(named ?? [], context)).filter((check) => !told.includes(check));
    if (!checks.length) return;
    const { commandFor } = await import("../../../lib/contract/advice.ts");
    const command = commandFor({ project, tree: context.tree(), cwd }, ["verify", ...checks]);
    const acts = Object.entries(policy.require).filter(([, list]) => list.some(({ check }) => checks.includes(check)));
    const when = acts.length
      ? `before you ${acts.map(([act]) => act).join(" or ")}`
      : "when you have finished with them";
    const names = checks.map((check) => `"${check}"`).join(" and ");
    yield {
      context: `This changed files that ${names} ${checks.length > 1 ? "cover" : "covers"}. Run ${command} ${when}.`,
      state: { told: [...told, ...checks], due: Object.fromEntries(Object.entries(due).filter(([id]) => id !== call)) },
    };
  },
});

function concerned(paths: string[], { project, policy, state }: GateContext<unknown, Reminders>): string[] {
  const inside = paths.slice(0, 200).flatMap((path) => {
    const root = treeRootOf(project, dirname(path));
    return root ? relativeTo(root, path) : [];
  });
  return Object.entries(policy.checks)
    .filter(([name, check]) => check.inputs && !check.packages && check.remind !== false && !state?.told.includes(name))
    .filter(([, check]) => inside.some(inputTest(check, policy))).map(([name]) => name);
}
