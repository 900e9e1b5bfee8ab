import type { Commit } from "../git/history.ts";

const MAX_LISTED = 5;

/** "1 file", "3 files". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** The first few items, and how many more there are. */
export function listed(items: string[]): string {
  const more = items.length - MAX_LISTED;
  return items.slice(0, MAX_LISTED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/** The first few commits, by short id and subject. */
export function listedCommits(commits: Commit[]): string {
  return listed(commits.map(({ id, subject }) => `${id.slice(0, 7)} ${JSON.stringify(subject.slice(0, 60))}`));
}
