// What a session may have changed, noted call by call without reading the tree.
import { ifPresent, lstat } from "../../../lib/base/files.ts";
import { sha256 } from "../../../lib/base/hash.ts";
import { dirname, isWithin } from "../../../lib/base/path.ts";
import type { EventContext } from "../../../lib/engine/gate.ts";
import { locateRepo } from "../../../lib/git/locate.ts";
import { openProject, type Project } from "../../../lib/ledger/project.ts";

/** A time in which a call ran whose writes gatekit cannot name, in milliseconds since 1970. */
export interface CallPeriod {
  from: number;
  /** Absent while it may still run. */
  until?: number;
  /** The call's id. */
  call?: string;
}

/** What one agent may have changed in one working tree. */
export interface Work {
  root: string;
  /** The subagent's id, or "" for the main agent. */
  agent: string;
  /** By absolute path: what the file held before the agent first wrote it. */
  files: Record<string, string>;
  spans: CallPeriod[];
}

/** What a session may have changed since its last stop. */
export interface PendingWork {
  work: Work[];
  /** `.gatekit/` was deleted during the session, so it may have changed anything. */
  forgotten?: boolean;
  /** How the session's tree was before that work: its commit, and by check what the inputs were. */
  settled?: { root: string; commit?: string; checks: Record<string, string> };
}

const MAX_NAMED = 40;
const MAX_FILES = 500;
const MAX_SPANS = 200;
const MAX_HASHED_BYTES = 2 ** 22;

/** The working tree of this project that holds a folder. A submodule belongs to the tree around it. */
export function treeRootOf(project: Project, dir: string): string | undefined {
  const around = project.git && locateRepo(dir);
  if (around && around.commonDir === project.git!.commonDir) return around.root;
  return isWithin(project.root, dir) ? project.root : undefined;
}

/** The project itself, or another of its working trees, opened to read. */
export function treeAt(project: Project, root: string): Project {
  return root === project.root ? project : openProject(root, { home: project.home, readOnly: true });
}

/** Stands for what is at a path. */
export async function stampOf(path: string): Promise<string> {
  const info = lstat(path);
  if (!info) return "absent";
  const bytes = info.isFile && info.size <= MAX_HASHED_BYTES && ifPresent(() => Deno.readFileSync(path));
  return bytes
    ? `${(info.mode ?? 0) & 0o100}:${(await sha256(bytes)).slice(0, 24)}`
    : `${info.size}:${info.mtime?.getTime()}`;
}

/** Notes, before a call runs, the files that it names and whether it could change others. */
export async function noteCall({ event, project, actions }: EventContext, earlier: Work[]): Promise<Work[]> {
  const { tool, cwd } = event, agent = event.agent?.id ?? "";
  const work = structuredClone(earlier);
  const workIn = (dir: string) => {
    const root = treeRootOf(project, dir);
    if (root && !work.some((one) => one.root === root && one.agent === agent)) {
      work.push({ root, agent, files: {}, spans: [] });
    }
    return work.find((one) => one.root === root && one.agent === agent);
  };
  const all = await actions();
  const unseen = new Set(all.filter((one) => one.opaque || one.unknown.length).map((one) => one.cwd));
  if (tool?.group === "other" || unseen.size) unseen.add(cwd);
  const effects = all.flatMap(({ writes, deletes }) => [...writes, ...deletes]);
  for (const [at, effect] of effects.entries()) {
    const { path } = effect, one = at < MAX_NAMED ? workIn(dirname(path)) : undefined;
    const mayBeFolder = lstat(path)?.isDirectory ||
      ("from" in effect && effect.from?.some((from) => lstat(from)?.isDirectory));
    if (at >= MAX_NAMED) unseen.add(cwd);
    else if (mayBeFolder || (one && Object.keys(one.files).length >= MAX_FILES)) unseen.add(path);
    else if (one) one.files[path] ??= await stampOf(path);
  }
  for (const { spans } of new Set([...unseen].flatMap((dir) => workIn(dir) ?? []))) {
    spans.push({ from: Date.now(), call: tool?.id });
    if (spans.length > MAX_SPANS) spans.splice(0, 2, { from: spans[0].from, until: spans[0].until && spans[1].until });
  }
  return work;
}

/** Notes that a call has ended. One that goes on in the background has not. */
export function noteEnd({ event: { tool, result, agent } }: EventContext, earlier: Work[]): Work[] {
  const output = result?.output as Record<string, unknown> | undefined;
  const goesOn = tool?.background || Boolean(output?.backgroundTaskId) || Boolean(output?.timedOutAfterMs);
  const ended = (span: CallPeriod): CallPeriod =>
    span.until || span.call !== tool?.id
      ? span
      : goesOn
      ? { ...span, call: "background" }
      : { from: span.from, until: Date.now() };
  return earlier.map((one) => one.agent === (agent?.id ?? "") ? { ...one, spans: one.spans.map(ended) } : one);
}
