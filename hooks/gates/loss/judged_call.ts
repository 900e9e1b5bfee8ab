import type { Deadline } from "../../../lib/base/errors.ts";
import { ifPresent } from "../../../lib/base/files.ts";
import { isWindowsPath, resolvePath } from "../../../lib/base/path.ts";
import type { EventContext } from "../../../lib/engine/gate.ts";
import { Repo } from "../../../lib/git/repo.ts";
import { defaultHost, hostOf } from "../../../lib/hosts/registry.ts";
import type { Journal } from "../../../lib/journal/journal.ts";
import type { Action } from "../../../lib/shell/action.ts";
import type { CopiesMade } from "./copies.ts";
import type { OwnWork } from "./own_work.ts";
import type { CallFolders } from "./places.ts";

/** A tool call, and what is needed to judge it. */
export interface JudgedCall extends CallFolders {
  actions: Action[];
  deadline: Deadline;
  copies?: CopiesMade;
  /** What is this session's work. It is loaded only when something would be lost. */
  own(): Promise<OwnWork>;
  /** The same, for asking about one file only. It looks at the tree only if the session may have changed that file. */
  ownFor(path: string): Promise<OwnWork>;
  /** It is a file tool's call, for which rewriting a file is ordinary work. */
  byFileTool?: boolean;
  /** The command of the call that is taken to fail. `actions` are then those that take effect. */
  failed?: Action;
}

/** The call that a gate is judging. Every worktree of the project counts as the project. */
export async function judgedCallOf(
  { event, project, tree, actions, deadline, stateOf, journal }: EventContext,
): Promise<JudgedCall> {
  // The paths of actions have their symlinks resolved.
  const real = (path: string) => resolvePath(ifPresent(() => Deno.realPathSync(path)) ?? path);
  const trees = [tree(), project].flatMap((one) => [one, ...one.git ? new Repo(one.git).worktrees() : []]);
  // A host on Windows can drive a hook that runs elsewhere, as under WSL. Its directory is then all that is known.
  const foreign = isWindowsPath(event.cwd) && !isWindowsPath(project.root) ? [resolvePath(event.cwd)] : [];
  const env = { ...project.home && { HOME: project.home } };
  const copies = stateOf<CopiesMade>("lost-work");
  let own: Promise<OwnWork> | undefined, stored: Promise<OwnWork> | undefined;
  async function ownWork(from: Promise<Journal>): Promise<OwnWork> {
    const [{ OwnWork }, { Unwatched }] = await Promise.all([import("./own_work.ts"), import("./unwatched.ts")]);
    return new OwnWork(
      await from,
      event.session,
      new Unwatched(project.store, event.session, { deadline, env }),
      copies,
    );
  }
  const call: JudgedCall = {
    roots: [...new Set(trees.map(({ root }) => real(root))), ...foreign],
    home: project.home && real(project.home),
    tmp: project.tmp && real(project.tmp),
    hostScratch: [defaultHost, await hostOf(event)].flatMap(({ scratch }) => scratch ?? []),
    actions: await actions(),
    deadline,
    copies,
    own: () => own ??= ownWork(journal()),
    async ownFor(path) {
      if (own) return own;
      stored ??= ownWork(import("../../../lib/journal/journal.ts").then(({ Journal }) => new Journal(project)));
      const known = await stored.catch(() => undefined);
      const isUntouched = known?.journal.isComplete(event.session) &&
        known.changesTo(path).every(({ step }) => step.by === "person");
      return isUntouched ? known! : call.own();
    },
    byFileTool: event.tool?.command === undefined,
  };
  return call;
}
