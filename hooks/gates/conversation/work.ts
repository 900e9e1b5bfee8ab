import { isRecord } from "../../../lib/base/json.ts";
import type { HookEvent } from "../../../lib/hosts/event.ts";
import { clip, listedClipped } from "./wording.ts";
import { PLANNING_TOOL } from "./manifest.ts";

/** One thing to do. */
export interface Item {
  id?: string;
  text: string;
  status: "open" | "active" | "done";
}

/** What the agent has set itself to do, as its own tools showed it. */
export interface TaskList {
  todos?: Item[];
  /** The plan that it last put to the user, and the file where the host keeps it. */
  plan?: { text: string; file?: string };
}

type Fields = Record<string, unknown>;

const MAX_ITEMS = 200;
const MAX_PLAN = 8000;
const DROPPED = /^(deleted|cancell?ed|skipped)$/i;

/** The work after a to-do or plan tool has run. Undefined when the call changed nothing of it. */
export function trackWork(work: TaskList = {}, { tool, result, agent }: HookEvent): TaskList | undefined {
  if (!tool || !PLANNING_TOOL.test(tool.name) || result?.outcome === "failure") return undefined;
  const name = tool.name.toLowerCase().replaceAll("_", "");
  const output = isRecord(result?.output) ? result.output : {};
  // Tasks are one list for all agents of a session. The other lists and plans are each agent's own.
  if (agent && !name.startsWith("task")) return undefined;
  if (name === "exitplanmode") {
    const text = textIn(output, "plan") ?? textIn(tool.input, "plan");
    const plan = text && { text: text.slice(0, MAX_PLAN), file: textIn(output, "filePath") };
    return plan ? { ...work, plan } : undefined;
  }
  const todos = output.success === false ? undefined : nextTodos(work.todos ?? [], name, tool.input, output);
  return todos && { ...work, todos: todos.slice(-MAX_ITEMS) };
}

/** The items that are not done, those under way first. */
export function openItems(items: readonly Item[]): string[] {
  const withStatus = (wanted: string) => items.filter(({ status }) => status === wanted).map(({ text }) => text);
  return [...withStatus("active").map((text) => `${text} (in progress)`), ...withStatus("open")];
}

/** `1 of 3 done. Open: a; b` */
export function describeItems(items: readonly Item[]): string {
  const open = openItems(items);
  const done = `${items.length - open.length} of ${items.length} done.`;
  return open.length ? `${done} Open: ${listedClipped(open, 6, "; ")}` : done;
}

function nextTodos(todos: Item[], name: string, input: Fields, output: Fields): Item[] | undefined {
  if (name === "taskcreate") {
    const id = (isRecord(output.task) ? output.task.id : undefined) ?? Number(todos.at(-1)?.id ?? 0) + 1;
    return merge(todos, [{ ...input, id }]);
  }
  if (name === "taskupdate") return merge(todos, [{ ...input, id: input.taskId, description: undefined }]);
  const list = [input.todos, input.plan, output.tasks].find(Array.isArray);
  return list && merge(input.merge === true ? todos : [], list.filter(isRecord));
}

function merge(todos: Item[], changes: Fields[]): Item[] {
  const merged = [...todos];
  for (const change of changes.slice(-MAX_ITEMS)) {
    const id = change.id === undefined ? undefined : String(change.id);
    const at = id === undefined ? -1 : merged.findIndex((item) => item.id === id);
    const text = textIn(change, "content", "subject", "step", "title", "description") ?? merged[at]?.text;
    const given = textIn(change, "status");
    const status = given ? statusOf(given) : merged[at]?.status ?? "open";
    const items = text && !DROPPED.test(given ?? "") ? [{ id, text: clip(text), status }] : [];
    merged.splice(at < 0 ? merged.length : at, 1, ...items);
  }
  return merged;
}

function statusOf(given: string): Item["status"] {
  return /^(completed?|done)$/i.test(given) ? "done" : /progress/i.test(given) ? "active" : "open";
}

function textIn(fields: Fields, ...keys: string[]): string | undefined {
  return keys.map((key) => fields[key]).find((value): value is string => typeof value === "string" && value !== "");
}
