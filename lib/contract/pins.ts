import { GatekitError } from "../base/errors.ts";
import type { Project } from "../ledger/project.ts";
import { type Content, workingContent } from "./content.ts";
import { withPackages } from "./packages.ts";
import type { Check, Contract } from "./policy.ts";
import { amend, type Entry, recall, recallAll, remember } from "./record.ts";
import { changedParts, resolveTask, type Task } from "./task.ts";

const SHOWN_LINES = 12;
const SHOWN_GAPS = 3;

/** Pins belong to a command, so one that returns with another branch's policy finds its own. */
function subjectOf(name: string, { run, cwd, pin }: Check): string {
  return JSON.stringify([name, run, cwd, pin]);
}

/** The pins that a check may match, latest first: its branch's own, and those approved on others since. */
function pinsOf(project: Project, name: string, check: Check, { branch }: Content): Entry<Task>[] {
  const entries = recall<Task>(project, "pins", subjectOf(name, check));
  const own = entries.findIndex(({ slot }) => slot === (branch ?? "HEAD"));
  return own < 0 ? entries : entries.slice(0, own + 1);
}

/** The task that was last approved for each check, by its name. */
export function latestPins(project: Project): Map<string, Task> {
  const latest = [...recallAll<Task>(project, "pins")].map(([subject, [entry]]) => ({ subject, ...entry }));
  return new Map(latest.sort((a, b) => a.at - b.at).map(({ subject, value }) => [JSON.parse(subject)[0], value]));
}

/** A check's task in some content, and how it compares with what was approved. */
export interface PinnedTask {
  task: Task;
  /** The pin that it matches. */
  pin?: Entry<Task>;
  /** The latest pin, when there are some and it matches none. */
  changedFrom?: Task;
}

/** Works out a check's task and compares it with its pins. One that matches has the pin's hash, so receipts hold. */
export async function taskOf(project: Project, name: string, check: Check, content: Content): Promise<PinnedTask> {
  const pins = pinsOf(project, name, check, content);
  const task = await resolveTask(check, content, pins.map(({ value }) => value));
  const same = pins.find(({ value }) => value === task) ?? pins.find(({ value }) => !changedParts(value, task).length);
  if (same) return { task, pin: same };
  for (const pin of pins.filter(({ value }) => !value.lookups)) {
    const { oldPinHolds } = await import("./old_pins.ts");
    if (await oldPinHolds(project, check, content, task, pin)) return { task: { ...task, hash: pin.value.hash }, pin };
  }
  return { task, changedFrom: pins[0]?.value };
}

/** Stores what a matching task was worked out from, so that it need not be again. The caller holds the store's lock. */
function refreshPin(project: Project, name: string, check: Check, { task, pin }: PinnedTask): void {
  if (pin && pin.value !== task) amend(project, "pins", subjectOf(name, check), { ...pin, value: task });
}

/** Pins a task that has no pin yet, or refreshes the pin that it matches. */
export async function keepPin(project: Project, name: string, check: Check, content: Content): Promise<void> {
  const found = await taskOf(project, name, check, content), { task, pin, changedFrom } = found;
  if (changedFrom || pin?.value === task) return;
  await project.store.locked(() =>
    pin ? refreshPin(project, name, check, found) : pinTask(project, name, check, content, task)
  );
}

/** Accepts `task` as what a check resolves to. The caller holds the store's lock. */
export function pinTask(project: Project, name: string, check: Check, { branch }: Content, task: Task): void {
  remember(project, "pins", subjectOf(name, check), branch ?? "HEAD", task);
}

/** Pins the task behind each check as it is on disk, and says what it could not follow. The caller holds the lock. */
export async function pinTasks(project: Project, policy: Contract): Promise<string[]> {
  const notes: string[] = [];
  if (!Object.keys(policy.checks).length) return notes;
  const content = workingContent(project);
  for (const [name, check] of Object.entries((await withPackages(project, policy, content)).checks)) {
    const { task } = await taskOf(project, name, check, content);
    pinTask(project, name, check, content, task);
    if (task.gaps?.length) notes.push(describeGaps(name, task).join(" "));
  }
  return notes;
}

/** Lines that tell a person which tasks approving this policy would accept. Empty when none is new or changed. */
export async function changedPins(project: Project, policy: Contract): Promise<string[]> {
  const lines: string[] = [];
  if (!Object.keys(policy.checks).length) return lines;
  const content = workingContent(project);
  for (const [name, check] of Object.entries((await withPackages(project, policy, content)).checks)) {
    try {
      const { task, pin, changedFrom } = await taskOf(project, name, check, content);
      if (pin) continue;
      const changes = describeChanges(changedFrom, task);
      if (changes.length) lines.push(`The check "${name}" is pinned to this task:`, ...changes);
      lines.push(...describeGaps(name, task));
    } catch (error) {
      if (!(error instanceof GatekitError)) throw error;
      lines.push(`The task of the check "${name}" cannot be read: ${error.message}`);
    }
  }
  return lines;
}

/** Tells whoever approves a check what of its task is not pinned. */
export function describeGaps(name: string, { gaps = [] }: Task): string[] {
  if (!gaps.length) return [];
  const more = gaps.length > SHOWN_GAPS ? [`And ${gaps.length - SHOWN_GAPS} more.`] : [];
  return [
    `The task of the check "${name}" cannot be followed in full, so a change to it may go unnoticed.`,
    ...gaps.slice(0, SHOWN_GAPS),
    ...more,
    `Name the files that it depends on in the check's "pin".`,
  ];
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
      const more = changed.length > SHOWN_LINES ? [`${sign} … and ${changed.length - SHOWN_LINES} more`] : [];
      return [...changed.slice(0, SHOWN_LINES).map((line) => `${sign} ${line}`), ...more];
    };
    return [`${name}:`, ...marked("-", old), ...marked("+", now)];
  });
}
