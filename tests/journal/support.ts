import { openJournals } from "../../lib/cli/journals.ts";
import { choose } from "../../lib/cli/commands/rewind_choice.ts";
import { Journal } from "../../lib/journal/journal.ts";
import { rewind } from "../../lib/journal/rewind.ts";
import { savesOf } from "../../lib/journal/saves.ts";
import { agentWith } from "../secrets/verdicts.ts";
import { type Agent, projectOf } from "../support/agent.ts";
import type { Sandbox } from "../support/sandbox.ts";

/** A session under the journal's gates alone, in its first turn. */
export async function session(project: Sandbox) {
  const agent = agentWith(project, "undo", "unseen-loss");
  await agent.send("SessionStart");
  await prompt(agent);
  return agent;
}

export const prompt = (agent: Agent) => agent.send("UserPromptSubmit", { prompt: "Go on." });

export const journalOf = (project: Sandbox) => new Journal(projectOf(project));

export function remove(project: Sandbox, ...paths: string[]) {
  for (const path of paths) Deno.removeSync(project.path(path), { recursive: true });
}

/** Each step as `author: paths`, with `?` after a path that no call predicted. */
export function history(project: Sandbox) {
  return journalOf(project).steps().filter(({ changes }) => changes.length).map(({ by, via, changes }) =>
    `${via ? `${by} ${via}` : by}: ${changes.map(({ path, predicted }) => predicted ? path : `${path}?`).join(" ")}`
  );
}

/** The saves that `undo` lists. */
export async function saves(project: Sandbox) {
  const [{ journal, checkpoint }] = await openJournals(projectOf(project));
  return savesOf(journal, project.root, checkpoint);
}

/** `gatekit rewind ...words` in this process. Gives what it did to each file, and the id that takes it back. */
export async function rewinds(sandbox: Sandbox, words: string, session?: string) {
  const project = projectOf(sandbox), journals = await openJournals(project);
  const call = {
    words: words.split(" "),
    has: () => false,
    value: () => session,
    values: () => [],
    cwd: project.root,
    project,
  };
  const parts = await rewind(project, journals[0].limits, choose(call, journals));
  const outcomes = parts.flatMap((part) => part.outcomes).filter(({ isFolder }) => !isFolder);
  return {
    id: parts[0].id!,
    files: Object.fromEntries(outcomes.map(({ path, action, why }) => [path, why ?? action])),
  };
}

/** Every file, symlink and folder of a project, with its permissions and content. */
export function copyOf(project: Sandbox, folder = "", copy: Record<string, string> = Object.create(null)) {
  for (const { name } of Deno.readDirSync(project.path(folder))) {
    if (name === ".git" || name === ".gatekit") continue;
    const path = folder + name, file = project.path(path), { isFile, isSymlink, mode } = Deno.lstatSync(file);
    const content = isFile ? Deno.readFileSync(file).toBase64() : isSymlink ? Deno.readLinkSync(file) : "";
    copy[path] = `${mode!.toString(8)} ${content}`;
    if (!isFile && !isSymlink) copyOf(project, `${path}/`, copy);
  }
  return copy;
}
