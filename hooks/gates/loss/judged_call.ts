import type { Deadline } from "../../../lib/base/errors.ts";
import { ifPresent } from "../../../lib/base/files.ts";
import { isWindowsPath, resolvePath } from "../../../lib/base/path.ts";
import type { RepoLocation } from "../../../lib/git/locate.ts";
import { Repo } from "../../../lib/git/repo.ts";
import { defaultHost, hostOf } from "../../../lib/hosts/registry.ts";
import type { Store } from "../../../lib/ledger/store.ts";
import type { Action } from "../../../lib/shell/action.ts";
import type { OwnWork } from "./own_work.ts";
import type { Products } from "./products.ts";
import type { CallFolders } from "./places.ts";

/** A tool call, and what is needed to judge it. */
export interface JudgedCall extends CallFolders {
  actions: Action[];
  deadline: Deadline;
  own?: OwnWork;
  /** Whether a program that the agent ran in this session made the file, or its version with these times. */
  isProduct?(path: string, times?: number[]): Promise<boolean>;
  /** It is a file tool's call, for which rewriting a file is ordinary work. */
  byFileTool?: boolean;
  /** The command of the call that is taken to fail. `actions` are then those that take effect. */
  failed?: Action;
}

interface Tree {
  root: string;
  git?: RepoLocation;
  home?: string;
  tmp?: string;
}

/** The part of a gate's context that a `JudgedCall` is made from. */
export interface CallContext {
  event: { host: string; cwd: string; session: string; tool?: { command?: string } };
  project: Tree & { store: Store };
  deadline: Deadline;
  tree(): Tree;
  actions(): Promise<Action[]>;
  stateOf<State>(gateId: string): State | undefined;
}

/** The call that a gate is judging. Every worktree of the project counts as the project. */
export async function judgedCallOf(
  { event, project, tree, actions, deadline, stateOf }: CallContext,
): Promise<JudgedCall> {
  // The paths of actions have their symlinks resolved.
  const real = (path: string) => resolvePath(ifPresent(() => Deno.realPathSync(path)) ?? path);
  const trees = [tree(), project].flatMap((one) => [one, ...one.git ? new Repo(one.git).worktrees() : []]);
  // A host on Windows can drive a hook that runs elsewhere, as under WSL. Its directory is then all that is known.
  const foreign = isWindowsPath(event.cwd) && !isWindowsPath(project.root) ? [resolvePath(event.cwd)] : [];
  const env = { ...project.home && { HOME: project.home } };
  let products: Products | undefined;
  return {
    roots: [...new Set(trees.map(({ root }) => real(root))), ...foreign],
    home: project.home && real(project.home),
    tmp: project.tmp && real(project.tmp),
    hostScratch: [defaultHost, await hostOf(event)].flatMap(({ scratch }) => scratch ?? []),
    actions: await actions(),
    deadline,
    own: stateOf<OwnWork>("lost-work"),
    async isProduct(path, times) {
      products ??= new (await import("./products.ts")).Products(project.store, event.session, { deadline, env });
      return products.has(path, times);
    },
    byFileTool: event.tool?.command === undefined,
  };
}
