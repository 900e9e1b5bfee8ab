import type { Deadline } from "../base/errors.ts";
import { resolvePath } from "../base/path.ts";
import type { Action } from "../shell/action.ts";
import { type Machine, remoteCommand } from "../shell/other_machines.ts";
import { History, type Snapshot } from "../shell/tree.ts";
import { analyze } from "./actions_of.ts";

/** What runs on one other machine. Paths are that machine's, where `/~` is the folder that a login starts in. */
export interface RemoteRun {
  machine: Machine;
  actions: Action[];
  /** The `ssh` or its like, here or on a machine before. */
  startedBy: Action;
}

const HOME = "/~";
const MAX_HOPS = 3;
const NOTHING_KNOWN: Snapshot = { kind: () => undefined, list: () => [], text: () => undefined };

/** The actions that `ssh`, `docker exec` and their like lead to, also by way of further machines. */
export async function remoteRunsOf(carrier: Action, deadline: Deadline, from: Machine[] = []): Promise<RemoteRun[]> {
  const command = from.length < MAX_HOPS ? remoteCommand(carrier) : undefined;
  if (!command?.script) return [];
  const machine = { ...command.machine, isLocal: command.machine.isLocal && from.every(({ isLocal }) => isLocal) };
  const history = new History(deadline, NOTHING_KNOWN);
  history.certain = false;
  const options = { cwd: resolvePath(HOME, command.folder), env: { HOME }, deadline };
  const actions = await analyze(command.script, options, history);
  const runs: RemoteRun[] = [{ machine, actions, startedBy: carrier }];
  for (const action of actions) {
    if (!action.input && command.script !== carrier.stdin) {
      Object.assign(action, { stdin: carrier.stdin, input: carrier.input });
    }
    runs.push(...await remoteRunsOf(action, deadline, [...from, machine]));
  }
  return runs;
}
