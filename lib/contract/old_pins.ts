// An earlier release followed tasks by other rules, so its pin can differ from today's task although no file changed.
import { lstat } from "../base/files.ts";
import type { Project } from "../ledger/project.ts";
import { committedContent, type Content, workingContent } from "./content.ts";
import type { Check } from "./policy.ts";
import type { Entry } from "./record.ts";
import { changedParts, resolveTask, shortened, type Task } from "./task.ts";

/** Whether `task` is what an old pin approved: each part that differs from the pin is as it was when that was made. */
export async function oldPinHolds(
  project: Project,
  check: Check,
  content: Content,
  task: Task,
  pin: Entry<Task>,
): Promise<boolean> {
  const differing = changedParts(pin.value, task);
  for (const name of differing.filter((name) => Object.hasOwn(pin.value.parts, name))) {
    if (!await isStillWritten(name, pin.value.parts[name], task, content)) return false;
  }
  const then = await resolveTask(check, contentAt(project, pin, content));
  return differing.every((name) => then.parts[name] === task.parts[name]);
}

async function isStillWritten(name: string, pinned: string, task: Task, content: Content): Promise<boolean> {
  const [file, definition] = name.split(": "), text = content.read(file);
  if (text === undefined) return false;
  if (definition === undefined) return await shortened(text) === pinned;
  const bare = (text: string) => text.replace(/[\s\\]/g, "");
  if (/\.jsonc?$/.test(file)) {
    const command = bare(pinned.replace(/^\(after .*\n/gm, ""));
    return !Object.hasOwn(task.parts, name) && [definition, command].every((one) => bare(text).includes(`"${one}"`));
  }
  // A recipe may come from an included file, and is pinned with its conditions in front of each line.
  const read = task.lookups!.asked.flatMap(([question, path]) => question === "text" ? content.read(path) ?? [] : []);
  const written = bare([text, ...read, task.parts[name] ?? ""].join(""));
  return pinned.split("\n").every((line) => written.includes(bare(line)));
}

/** The files when a pin was made: those on disk that have not changed since, and the others from the commit of then. */
function contentAt(project: Project, { at, slot }: Entry<Task>, { repo, commit }: Content): Content {
  let id = repo?.refs.get(`refs/heads/${slot}`) ?? commit;
  while (id && repo!.history.commit(id).time * 1000 > at) id = repo!.history.commit(id).parents[0];
  const disk = workingContent(project), committed = id ? committedContent(repo!, id) : undefined;
  const isUntouched = (path: string) => {
    const info = lstat(`${project.root}/${path}`);
    return info !== undefined && Math.max(Number(info.mtime), Number(info.ctime)) <= at;
  };
  return {
    ...disk,
    read: (path) => (isUntouched(path) ? disk : committed)?.read(path),
    files: (roots) => [...committed?.files(roots) ?? [], ...disk.files(roots).filter(({ path }) => isUntouched(path))],
  };
}
