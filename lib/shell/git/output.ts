import { relativeTo } from "../../base/path.ts";
import { currentBranch } from "../../git/locate.ts";
import { UnreadableRepo } from "../../git/unreadable.ts";
import type { Invocation } from "../program.ts";
import { type GitCommand, wordsOf } from "./command_line.ts";
import { locationOf } from "./location.ts";

const LISTS =
  /^(rev-parse|symbolic-ref|merge-base|branch|tag|for-each-ref|ls-files|ls-tree|check-ignore|diff|status|show|cat-file|grep)$/;

/** What a run of git prints, for the subcommands whose output feeds other programs. Undefined when it is not known. */
export async function outputOf(call: Invocation, git: GitCommand): Promise<string | undefined> {
  const location = LISTS.test(git.name) && !git.adrift && !git.unresolved.length && locationOf(git);
  if (!location) return undefined;
  const { root, gitDir, commonDir } = location;
  const question = [git.name, ...Object.keys(git.options), ...wordsOf(git)].join(" ");
  const below = relativeTo(root, git.dir).replace(/^\.$/, "");
  const earlier = call.actions.slice(0, call.actions.indexOf(call.action));
  const switched = earlier.some((action) => /^(checkout|switch|branch|rebase)$/.test(action.git?.name ?? ""));
  const branch = switched ? undefined : currentBranch(location);
  const answer = new Map([
    ["rev-parse --show-toplevel", root],
    ["rev-parse --git-dir", gitDir],
    ["rev-parse --absolute-git-dir", gitDir],
    ["rev-parse --git-common-dir", commonDir],
    ["rev-parse --is-inside-work-tree", "true"],
    ["rev-parse --show-prefix", below && `${below}/`],
    ["rev-parse --show-cdup", below && below.replace(/[^/]+/g, "..") + "/"],
    ["rev-parse --abbrev-ref HEAD", branch],
    ["branch --show-current", branch],
  ]).get(question);
  if (answer !== undefined) return `${answer}\n`;
  try {
    const [{ stateBefore }, { listRefs }, { listFiles }] = await Promise.all([
      import("./model/timeline.ts"),
      import("./list_refs.ts"),
      import("./list_files.ts"),
    ]);
    const state = await stateBefore(call.actions, call.action, { home: git.home, deadline: call.deadline });
    return state && (listRefs(git, state) ?? await listFiles(git, state, call.stdin));
  } catch (error) {
    if (error instanceof UnreadableRepo) return undefined;
    throw error;
  }
}
