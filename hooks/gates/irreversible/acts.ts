import type { Deadline } from "../../../lib/base/errors.ts";
import type { Action } from "../../../lib/shell/action.ts";
import { predictionOf } from "../../../lib/simulate/changes.ts";
import { changedText } from "../../../lib/simulate/file_states.ts";
import { DESTROYERS } from "./commands.ts";
import { destructiveQueries } from "./databases.ts";
import { commandIn, overwrittenDisk, remoteScript } from "./programs.ts";
import { hasSubcommand, isRehearsal } from "../../../lib/shell/subcommand.ts";

/** Something that cannot be taken back. */
export interface Act {
  /** What would happen, as a sentence without its full stop. */
  what: string;
  /** A command that shows what is at stake. */
  preview?: string;
}

interface Setting {
  tmp?: string;
  deadline: Deadline;
}

/** The irreversible acts on data and infrastructure among a call's actions. */
export async function irreversibleActs(actions: Action[], setting: Setting, depth = 0): Promise<Act[]> {
  const acts: Act[] = [];
  for (const action of actions) {
    setting.deadline();
    const disk = overwrittenDisk(action);
    if (disk) acts.push({ what: `This would overwrite the disk ${disk}`, preview: "lsblk -f" });
    const [program, ...args] = commandIn(action);
    if (program && !isRehearsal(args)) {
      const input = async () => action.stdin ?? await action.input?.();
      const file = async (path: string) => {
        const change = predictionOf(actions, setting.deadline).changeTo(path, action);
        return change.after === change.before && !change.movedFrom ? undefined : (await changedText(change)).after;
      };
      const queries = await destructiveQueries({ program, args, cwd: action.cwd, input, file }, setting.tmp);
      acts.push(...queries.slice(0, 5).map((query) => ({ what: `${program} would run ${query}` })));
      acts.push(...listedActs(program, args, action.env));
    }
    const remote = depth < 3 && remoteScript(action);
    if (remote) {
      const { actionsOf } = await import("../../../lib/simulate/actions_of.ts");
      const inner = await actionsOf(remote, { cwd: action.cwd, deadline: setting.deadline });
      acts.push(...await irreversibleActs(inner, setting, depth + 1));
    }
  }
  return acts;
}

function listedActs(program: string, args: string[], env: Action["env"]): Act[] {
  const line = args.slice(0, 200).map((arg) => arg.slice(0, 200).replace(/\s/g, "_")).join(" ");
  const settings = Object.entries(env).map(([name, value]) => `${name}=${value}`).join(" ");
  const row = DESTROYERS.find(({ programs, words, given, unless }) =>
    programs.split("|").includes(program) && hasSubcommand(args, words) && (given?.test(line) ?? true) &&
    !unless?.test(`${settings} ${line}`)
  );
  const spelled = `${program} ${line.slice(0, 120)}`.trim();
  return row ? [{ what: `\`${spelled}\` would destroy ${row.destroys}`, preview: row.preview }] : [];
}
