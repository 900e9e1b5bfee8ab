// What `changes`, `rewind` and `undo` share: the journals of all worktrees, brought up to the present.
import { GatekitError } from "../base/errors.ts";
import { relativeTo } from "../base/path.ts";
import { limitsOf } from "../engine/checkpoints.ts";
import { Checkpoint } from "../journal/checkpoint.ts";
import { Journal } from "../journal/journal.ts";
import type { Limits } from "../journal/limits.ts";
import { readState } from "../journal/state.ts";
import type { Step } from "../journal/step.ts";
import { journalledProjects } from "../journal/worktrees.ts";
import { cliCommand } from "../ledger/launcher.ts";
import type { Project } from "../ledger/project.ts";
import { Store } from "../ledger/store.ts";
import { type CliCall, type Flag, UsageError } from "./command.ts";
import { projectPolicy } from "./policy.ts";
import { asLine } from "./terminal.ts";

/** One worktree's journal, with what has changed since its last checkpoint. */
export interface OpenJournal {
  /** The project, for writing. */
  project: Project;
  limits: Limits;
  journal: Journal;
  checkpoint?: Checkpoint;
}

/** The flag that picks a session. */
export const SESSION_FLAG: Record<string, Flag> = {
  session: { value: "ID", description: "The session, or the start of its id. By default the latest." },
};

/** Reads the journal of each worktree, this one first. It changes nothing, not even damaged state. */
export async function openJournals(here: Project): Promise<OpenJournal[]> {
  const journals: OpenJournal[] = [];
  for (const project of journalledProjects(here)) {
    const untouched = { ...project, store: new Store(project.store.dir, { readOnly: true }) };
    const limits = limitsOf(await projectPolicy(untouched)), { sessions, trees } = readState(untouched.store);
    // A call whose after-event has not come may have changed something.
    const latest = sessions.flatMap(({ calls }) => calls).sort((a, b) => b.started - a.started).at(0);
    const looks = latest || (project === here && trees.length);
    const checkpoint = looks ? await Checkpoint.take({ project: untouched, limits, tree: latest?.tree }) : undefined;
    journals.push({ project, limits, checkpoint, journal: new Journal(untouched, checkpoint) });
    here.store.problems.push(...untouched.store.problems);
  }
  return journals;
}

/** Whether a step is one of a session's calls, or may be. */
export function isOfSession({ by, session }: Step): boolean {
  return session !== undefined && (by === "agent" || by === "unknown");
}

/** The session that `--session` names, or the latest. Undefined when there is none at all. */
export function chosenSession(call: CliCall, journals: OpenJournal[]): string | undefined {
  // One that was only opened is not the one that a person means.
  const known = journals.flatMap(({ journal }) => journal.sessions())
    .sort((a, b) => Number(b.turn > 0) - Number(a.turn > 0) || b.lastSeen - a.lastSeen);
  const steps = journals.flatMap(({ journal }) => journal.steps()).filter(isOfSession).sort((a, b) => b.time - a.time);
  const ids = new Set([...known, ...steps].map(({ session }) => session!));
  const given = call.value("session");
  if (given === undefined) return [...ids][0];
  const matches = ids.has(given) ? [given] : [...ids].filter((id) => id.startsWith(given));
  if (matches.length > 1) {
    throw new UsageError(`"${given}" starts the ids of ${matches.length} sessions.`, "Give more of the id.");
  }
  if (matches.length) return matches[0];
  throw new GatekitError(
    `The journal has no session "${given}".`,
    `\`${cliCommand(call.project, ["changes"], call.cwd)}\` shows the latest, and names the others.`,
  );
}

/** An absolute path as the person would type it. */
export function shownPath({ cwd, project }: CliCall, path: string): string {
  const up = "../".repeat(relativeTo(project.root, cwd).split("/").length), fromHere = relativeTo(cwd, path);
  return asLine(
    fromHere !== path || relativeTo(project.root, path) === path ? fromHere : up + relativeTo(project.root, path),
  );
}
