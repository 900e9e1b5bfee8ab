import { lstat } from "../../../lib/base/files.ts";
import { ancestors, relativeTo } from "../../../lib/base/path.ts";
import { MODE, parentOf } from "../../../lib/git/paths.ts";
import type { Policy } from "../../../lib/policy/policy.ts";
import { committedContent, type Content, stagedContent } from "../../../lib/contract/content.ts";
import { differingPaths, inputsOf, inputTest } from "../../../lib/contract/inputs.ts";
import type { Check } from "../../../lib/contract/policy.ts";
import type { Task } from "../../../lib/contract/task.ts";
import { type CallPeriod, type PendingWork, stampOf, type Work } from "./work.ts";

/**
 * Whether this work changed a check's inputs or its task. A named file counts by its content, and any other by whether
 * it changed while a call ran whose writes are not known. `settled` is how the tree was before.
 */
export async function changedInputs(
  work: Work[],
  check: Check,
  task: Task,
  policy: Policy,
  content: Content,
  settled?: PendingWork["settled"],
): Promise<boolean> {
  const [{ root }] = work, { repo } = content;
  const isInput = inputTest(check, policy);
  const inputs = inputsOf(check, policy, content);
  const taskFiles = Object.keys(task.parts).map((part) => part.split(": ")[0]);
  const submodules = inputs.filter(({ mode }) => mode === MODE.submodule).map(({ path }) => path);

  for (const [file, before] of work.flatMap(({ files }) => Object.entries(files))) {
    const path = relativeTo(root, file);
    const isThere = () => taskFiles.includes(path) || inputs.some((input) => input.path === path);
    const wasInput = () => !lstat(file) && isInput(path) && !/(^|\/)\.git\//.test(path) && !repo?.isIgnored(path);
    if (await stampOf(file) === before) continue;
    if (isThere() || wasInput() || submodules.some((folder) => path.startsWith(`${folder}/`))) return true;
  }

  /** The likeliest come first, since looking at every file takes as long as `git status`. */
  function* suspects(): Generator<string> {
    const commit = settled?.commit ?? content.commit;
    if (repo) yield* differingPaths(inputsOf(check, policy, stagedContent(repo)), inputs);
    if (repo && commit) yield* differingPaths(inputsOf(check, policy, committedContent(repo, commit)), inputs);
    yield* taskFiles;
    for (const folder of submodules) {
      for (const { path } of repo?.nested(folder)?.workingFiles() ?? []) yield `${folder}/${path}`;
    }
    for (const { path } of inputs) yield path;
    // Outside git nothing lists a file that is gone, so any folder may have lost one.
    if (!repo && settled) yield* new Set(inputs.map(({ path }) => parentOf(path)));
  }

  const spans = work.flatMap(({ spans }) => spans);
  return spans.length > 0 && suspects().some((path) => {
    repo?.options.deadline?.();
    // A file that is gone leaves its time on the folder that held it.
    const info = ancestors(`${root}/${path}`).map(lstat).find(Boolean);
    return info !== undefined && changedDuring(info, spans);
  });
}

/** A move or a `chmod` shows only in `ctime`, which Deno gives in whole seconds. Some file systems do so for both. */
function changedDuring({ ctime, mtime }: Deno.FileInfo, spans: CallPeriod[]): boolean {
  const [changed, written] = [ctime?.getTime() ?? 0, mtime?.getTime() ?? 0];
  const time = !changed || (written >= changed && written < changed + 1000) ? written : changed;
  const slack = time % 1000 === 0 ? 1000 : 0;
  return spans.some(({ from, until = Infinity }) => from - slack <= time && time <= until);
}
