import { GatekitError } from "../base/errors.ts";
import type { Project } from "../ledger/project.ts";
import { type Content, workingContent } from "./content.ts";
import type { Check, Contract } from "./policy.ts";
import { recall, remember } from "./record.ts";
import { resolveTask, type Task } from "./task/resolve.ts";

const SHOWN_LINES = 12;

/** Pins belong to a command, so one that returns with another branch's policy finds its own. */
function subjectOf(name: string, { run, cwd, pin }: Check): string {
  return JSON.stringify([name, run, cwd, pin]);
}

/** The tasks that a check may resolve to, latest first: its branch's own, and those approved on others since. */
export function pinsOf(project: Project, name: string, check: Check, { branch }: Content): Task[] {
  const entries = recall<Task>(project, "pins", subjectOf(name, check));
  const own = entries.findIndex(({ slot }) => slot === (branch ?? "HEAD"));
  return (own < 0 ? entries : entries.slice(0, own + 1)).map(({ value }) => value);
}

/** Accepts `task` as what a check resolves to. The caller holds the store's lock. */
export function pinTask(project: Project, name: string, check: Check, { branch }: Content, task: Task): void {
  remember(project, "pins", subjectOf(name, check), branch ?? "HEAD", task);
}

/** Pins the task behind each check as it is on disk. The caller holds the store's lock. */
export async function pinTasks(project: Project, policy: Contract): Promise<void> {
  const checks = Object.entries(policy.checks);
  const content = checks.length ? workingContent(project) : undefined;
  for (const [name, check] of checks) pinTask(project, name, check, content!, await resolveTask(check, content!));
}

/** Lines that tell a person which tasks approving this policy would accept. Empty when none is new or changed. */
export async function changedPins(project: Project, policy: Contract): Promise<string[]> {
  const lines: string[] = [];
  let content: Content | undefined;
  for (const [name, check] of Object.entries(policy.checks)) {
    try {
      const task = await resolveTask(check, content ??= workingContent(project));
      const pins = pinsOf(project, name, check, content);
      if (pins.some(({ hash }) => hash === task.hash)) continue;
      const changes = describeChanges(pins[0], task);
      if (changes.length) lines.push(`The check "${name}" is pinned to this task:`, ...changes);
    } catch (error) {
      if (!(error instanceof GatekitError)) throw error;
      lines.push(`The task of the check "${name}" cannot be read: ${error.message}`);
    }
  }
  return lines;
}

/** The names of the parts in which two tasks differ. */
export function changedParts(before: Task | undefined, after: Task): string[] {
  const names = new Set([...Object.keys(before?.parts ?? {}), ...Object.keys(after.parts)]);
  return [...names].filter((name) => before?.parts[name] !== after.parts[name]);
}

/** Each changed part, with the lines that went and came. */
export function describeChanges(before: Task | undefined, after: Task): string[] {
  return changedParts(before, after).flatMap((name) => {
    const [old, now] = [before, after].map((task) => task?.parts[name]?.trimEnd().split("\n") ?? []);
    let [start, end] = [0, 0];
    const shorter = Math.min(old.length, now.length);
    while (start < shorter && old[start] === now[start]) start++;
    while (start + end < shorter && old.at(-1 - end) === now.at(-1 - end)) end++;
    const marked = (sign: string, lines: string[]) => {
      const changed = lines.slice(start, lines.length - end);
      const more = changed.length > SHOWN_LINES ? [`${sign} … and ${changed.length - SHOWN_LINES} more lines`] : [];
      return [...changed.slice(0, SHOWN_LINES).map((line) => `${sign} ${line}`), ...more];
    };
    return [`${name}:`, ...marked("-", old), ...marked("+", now)];
  });
}
