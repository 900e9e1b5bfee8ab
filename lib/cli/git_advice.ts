import { shellWords } from "../base/quote.ts";
import type { GitMoves, Move } from "../journal/step.ts";

const MAX_STAGED = 10;

/** The git commands that take back these moves, oldest move first. gatekit runs none of them. */
export function gitAdvice(moves: GitMoves[], checkedOut?: string): { command: string; why: string }[] {
  const advice: { command: string; why: string }[] = [];
  const add = (why: string, ...words: string[]) => advice.push({ command: shellWords(["git", ...words]), why });
  const net = (pick: (one: GitMoves) => Record<string, Move> | undefined) => {
    const all = new Map<string, Move>();
    for (const [name, [from, to]] of moves.flatMap((one) => Object.entries(pick(one) ?? {}))) {
      all.set(name, [all.has(name) ? all.get(name)![0] : from, to]);
    }
    return [...all].filter(([, [from, to]]) => from !== to);
  };
  const only = (pick: (one: GitMoves) => string[] | undefined, unless: (one: GitMoves) => string[] | undefined) =>
    moves.flatMap((one) => pick(one) ?? []).filter((name) => !moves.some((one) => unless(one)?.includes(name)));
  const short = (id: string) => id.slice(0, 12);

  for (const root of only(({ worktrees }) => worktrees?.made, ({ worktrees }) => worktrees?.removed)) {
    add("removes the worktree", "worktree", "remove", root);
  }
  const [[, [head] = []] = []] = net((one) => one.head && { head: one.head });
  const branches = net(({ branches }) => branches), branch = head ? head.replace(/^refs\/heads\//, "") : checkedOut;
  for (const [name, [from, to]] of branches) {
    if (from && !to) add("brings the branch back", "branch", name, short(from));
  }
  if (head?.startsWith("refs/")) add(`goes back to ${branch} and keeps the files`, "symbolic-ref", "HEAD", head);
  else if (head) add("goes back to that commit and keeps the files", "update-ref", "--no-deref", "HEAD", short(head));
  const start = branches.find(([name, [from, to]]) => name === branch && from && to)?.[1][0];
  if (start) add(`puts ${branch} back and keeps the files; if it is pushed, use git revert`, "reset", short(start));
  else if (head) add("brings the index in line", "reset");
  for (const [name, [from, to]] of branches) {
    if (!from) add("deletes the branch", "branch", "-D", name);
    else if (to && name !== branch) add("puts the branch back", "branch", "-f", name, short(from));
  }
  for (const id of only(({ stashes }) => stashes?.dropped, ({ stashes }) => stashes?.made)) {
    add("brings the stash back", "stash", "store", short(id));
  }
  const staged = net((one) => one.staged);
  const added = staged.filter(([, [from]]) => from === null).map(([path]) => `:/${path}`);
  if (added.length && !start && !head) {
    add("unstages", "restore", "--staged", ...added.length > MAX_STAGED ? [":/"] : added);
  }
  for (const [path, [from]] of staged.filter(([, [from]]) => from).slice(0, MAX_STAGED)) {
    add(`prints what was staged for ${path}`, "show", short(from!));
  }
  return advice;
}
