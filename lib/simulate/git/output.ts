import { ignoring } from "../../base/errors.ts";
import { relativeTo } from "../../base/path.ts";
import { currentBranch } from "../../git/refs.ts";
import { UnreadableRepo } from "../../git/unreadable.ts";
import type { Invocation } from "../../shell/program.ts";
import { type GitCommand, wordsOf } from "../../shell/git/command_line.ts";
import { locationOf } from "../../shell/git/location.ts";

const LISTS =
  /^(rev-parse|symbolic-ref|merge-base|branch|tag|for-each-ref|ls-files|ls-tree|check-ignore|diff|status|show|cat-file|grep)$/;

/** What a run of git prints, for the subcommands whose output feeds other programs. Undefined when it is not known. */
export async function outputOf(call: Invocation, git: GitCommand): Promise<string | undefined> {
  const location = LISTS.test(git.name) && !git.adrift && !git.unresolved.length && locationOf(git);
  if (!location) return undefined;
  const { root, gitDir, commonDir } = location;
  const question = [git.name, ...Object.keys(git.options), ...wordsOf(git)].join(" ");
  const below = relativeTo(root, git.dir).replace(/^\.$/, "");
  const branch = /--abbrev-ref|--show-current/.test(question) && !followsSwitch(call)
    ? currentBranch(location)
    : undefined;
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
  return await simulatedOutput(call, git).catch(ignoring(UnreadableRepo));
}

async function simulatedOutput(call: Invocation, git: GitCommand): Promise<string | undefined> {
  const [{ timelineOf }, { listRefs }, { listFiles }] = await Promise.all([
    import("../timeline.ts"),
    import("./list_refs.ts"),
    import("./list_files.ts"),
  ]);
  const { actions, action, deadline } = call;
  const state = await timelineOf(actions, { home: git.home, deadline }, action).stateBefore(actions, action);
  return state && (listRefs(git, state) ?? await listFiles(git, state, call.stdin));
}

function followsSwitch({ actions, action }: Invocation): boolean {
  return actions.slice(0, actions.indexOf(action))
    .some(({ git }) => /^(checkout|switch|branch|rebase)$/.test(git?.name ?? ""));
}
