import type { Action, Effects, ShellOptions } from "../shell/action.ts";

/**
 * What a shell command would run, read, write and delete. Nothing is executed.
 *
 * ```ts
 * const { deletes } = await effectsOf("cd dist && rm -rf assets", { cwd: Deno.cwd() });
 * ```
 */
export async function effectsOf(command: string, options: ShellOptions): Promise<Effects> {
  const { actionsOf } = await import("./actions_of.ts");
  return flatten(await actionsOf(command, options));
}

/** The flat view of a call's actions. Each path is listed once. */
export function flatten(actions: readonly Action[]): Effects {
  const once = (pick: (action: Action) => string[]) => [...new Set(actions.flatMap(pick))];
  return {
    runs: actions.filter(({ program }) => program).map(({ argv, cwd }) => ({ argv, cwd })),
    reads: once(({ reads }) => reads.map(({ path }) => path)),
    writes: once(({ writes }) => writes.filter(({ modeOnly }) => !modeOnly).map(({ path }) => path)),
    deletes: once(({ deletes }) => deletes.map(({ path }) => path)),
    unknown: once(({ unknown }) => unknown.map(({ reason }) => reason)),
  };
}
