import { sha256 } from "../base/hash.ts";
import { basename, relativeTo, resolvePath } from "../base/path.ts";
import type { Content } from "./content.ts";
import type { Check } from "./policy.ts";
import { type Lookups, ROOT, TaskFiles } from "./task_files.ts";
import { isTestFile } from "./test_files.ts";

/** What a check's command resolves to. */
export interface Task {
  /** The text of each package script, Deno task, recipe and local script, by a name such as `package.json: test`. */
  parts: Record<string, string>;
  /** What receipts know it by. */
  hash: string;
  /** A sentence for each thing that could not be followed. */
  gaps?: string[];
  /** What it was worked out from. Pins that an earlier release stored lack it. */
  lookups?: Lookups;
}

const MAX_PART = 20_000;

/**
 * Works out a check's task in some content. Nothing is run. Loading the shell analysis takes longer than the rest of a
 * stop, so one of the `known` tasks is taken if all that it was worked out from is unchanged.
 */
export async function resolveTask(check: Check, content: Content, known: Task[] = []): Promise<Task> {
  for (const task of known) if (task.lookups && await new TaskFiles(check, content).answerAs(task.lookups)) return task;
  const files = new TaskFiles(check, content);
  const parts = new Map(files.pinned());
  const place = {
    root: ROOT,
    cwd: resolvePath(ROOT, check.cwd ?? ""),
    files,
    deadline: content.repo?.options.deadline,
  };
  const gaps = !check.run ? [] : await (await import("../simulate/trace.ts")).traceCommand(check.run, place, {
    definition: (path, name, text) => parts.set(relativeTo(ROOT, path) + (name ? `: ${name}` : ""), text),
    script(path, isShell) {
      // Test files are there to be edited. The baseline watches them.
      const text = path && (isShell || !isTestFile(basename(path))) ? files.text(path) : undefined;
      if (text !== undefined) parts.set(relativeTo(ROOT, path!), text);
    },
  });
  const sorted = [...parts].sort(([a], [b]) => a < b ? -1 : 1);
  const shown = await Promise.all(sorted.map(async ([name, text]) => [name, await shortened(text)]));
  const task = { parts: Object.fromEntries(shown), gaps, lookups: await files.lookups() };
  const same = known.find((other) => !changedParts(other, task).length);
  return { ...task, hash: same?.hash ?? await sha256(JSON.stringify(sorted)) };
}

/** The names of the parts in which two tasks differ. */
export function changedParts(before: Pick<Task, "parts"> | undefined, after: Pick<Task, "parts">): string[] {
  const names = new Set([...Object.keys(before?.parts ?? {}), ...Object.keys(after.parts)]);
  return [...names].filter((name) => before?.parts[name] !== after.parts[name]);
}

/** A part's text as a task keeps it. */
export async function shortened(text: string): Promise<string> {
  return text.length > MAX_PART ? `${text.slice(0, MAX_PART)}\n(SHA-256 of the whole: ${await sha256(text)})` : text;
}
