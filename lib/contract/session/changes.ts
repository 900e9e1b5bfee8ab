import { lstat } from "../../base/files.ts";
import { ancestors, relativeTo } from "../../base/path.ts";
import { MODE } from "../../git/paths.ts";
import type { Policy } from "../../policy/policy.ts";
import { committedContent, type Content, stagedContent } from "../content.ts";
import { inputsOf, inputTest } from "../inputs.ts";
import type { Check } from "../policy.ts";
import { resolveTask } from "../task/resolve.ts";
import { type Owed, type Span, stampOf, type Work } from "./work.ts";

/**
 * Whether this work changed a check's inputs or its task. A named file counts by its content, and any other by whether
 * it changed while a call ran whose writes are not known. `settled` is how the tree was before.
 */
export async function changedInputs(
  work: Work[],
  check: Check,
  policy: Policy,
  content: Content,
  settled?: Owed["settled"],
): Promise<boolean> {
  const [{ root }] = work, { repo } = content;
  const isInput = inputTest(check, policy);
  const inputs = inputsOf(check, policy, content);
  const taskFiles = Object.keys((await resolveTask(check, content)).parts).map((part) => part.split(": ")[0]);
  const submodules = inputs.filter(({ mode }) => mode === MODE.submodule).map(({ path }) => path);
  const present = new Set([...inputs.map(({ path }) => path), ...taskFiles]);

  for (const [file, before] of work.flatMap(({ files }) => Object.entries(files))) {
    const path = relativeTo(root, file);
    const wasInput = !lstat(file) && isInput(path) && !/(^|\/)\.git\//.test(path) && !repo?.isIgnored(path);
    const counts = present.has(path) || wasInput || submodules.some((folder) => path.startsWith(`${folder}/`));
    if (counts && await stampOf(file) !== before) return true;
  }

  const spans = work.flatMap(({ spans }) => spans);
  if (!spans.length) return false;
  const nested = submodules.flatMap((folder) =>
    Array.from(repo?.nested(folder)?.workingFiles() ?? [], ({ path }) => `${folder}/${path}`)
  );
  // A file that is gone leaves its time on the folder that held it. Outside git, any folder may have lost one.
  const stored = repo
    ? [
      stagedContent(repo),
      ...[settled?.commit ?? content.commit].flatMap((id) => id ? committedContent(repo, id) : []),
    ]
    : [];
  const gone = stored.flatMap((one) => inputsOf(check, policy, one)).map(({ path }) => path).filter((path) =>
    !present.has(path)
  );
  const folders = repo || !settled
    ? []
    : [...present].flatMap((path) => [...ancestors(`/${path}`)].map((above) => above.slice(1)));
  return [...new Set([...present, ...nested, ...gone, ...folders])].some((path) => {
    repo?.options.deadline?.();
    const info = ancestors(`${root}/${path}`).map(lstat).find(Boolean);
    return info !== undefined && changedDuring(info, spans);
  });
}

/** A move or a `chmod` shows only in `ctime`, which Deno gives in whole seconds. Some file systems do so for both. */
function changedDuring({ ctime, mtime }: Deno.FileInfo, spans: Span[]): boolean {
  const [changed, written] = [ctime?.getTime() ?? 0, mtime?.getTime() ?? 0];
  const time = !changed || (written >= changed && written < changed + 1000) ? written : changed;
  const slack = time % 1000 === 0 ? 1000 : 0;
  return spans.some(({ from, until = Infinity }) => from - slack <= time && time <= until);
}
