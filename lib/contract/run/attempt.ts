import { formatDuration } from "../../base/duration.ts";
import { ifPresent, lstat, readText } from "../../base/files.ts";
import { resolvePath } from "../../base/path.ts";
import type { FileVersion } from "../../git/paths.ts";
import { redact } from "../../ledger/redact.ts";
import { differingPaths } from "../inputs.ts";
import { plainOutput } from "../output/plain.ts";
import type { Check } from "../policy.ts";
import { quoted } from "../words.ts";
import { checkEnvironment } from "./environment.ts";
import { type Execution, type LaunchOptions, MAX_OUTPUT_BYTES, runProcess } from "./process.ts";

/** One run of a check's command, before it is judged. */
export type Attempt =
  & { ms: number; tail: string; exitCode?: number }
  & (
    | { /** Why the run shows nothing, as a clause. */ spoiled: string }
    | { exitCode: number; /** The report, or else the output. */ text: string }
  );

/** Where a check runs. */
export interface Site extends Pick<LaunchOptions, "signal" | "onOutput"> {
  root: string;
  /** Lists the check's inputs there anew. */
  inputs(): FileVersion[];
}

const DEFAULT_TIMEOUT_MS = 600_000;
const TAIL = { lines: 40, characters: 3000 };
const LOOK_EVERY_MS = 150;
/** Lock files and snapshots, which a first run writes. */
const BELONGS_IN_GIT =
  /[.-]lock(b|\.json|\.ya?ml)?$|(^|\/)go(\.work)?\.sum$|\.(snap|snapshot|ambr|golden)$|snapshots_*\//;

/** Runs a check's command, and watches that its inputs stay as `before` lists them. */
export async function attempt(check: Check, site: Site, before: FileVersion[]): Promise<Attempt> {
  const cwd = resolvePath(site.root, check.cwd);
  if (!ifPresent(() => Deno.statSync(cwd))?.isDirectory) {
    return { ms: 0, tail: "", spoiled: `its folder ${check.cwd} does not exist` };
  }
  const report = check.report && resolvePath(site.root, check.report);
  const stamp = () => report && JSON.stringify([lstat(report)?.ctime, lstat(report)?.mtime]);
  const [oldReport, started, timeout] = [stamp(), performance.now(), check.timeout ?? DEFAULT_TIMEOUT_MS];
  using watch = watchInputs(site, before);
  const run = await runProcess(check.run, { ...site, cwd, env: checkEnvironment(check.env), timeout });
  const facts = { ms: Math.round(performance.now() - started), tail: tailOf(run.output), exitCode: run.exitCode };

  const changed = [...new Set([...watch.seen, ...differingPaths(before, site.inputs())])];
  const spoiled = whyCutShort(run, timeout) ??
    (changed.length ? describeChanged(changed) : undefined);
  if (spoiled) return { ...facts, spoiled };
  const exitCode = run.exitCode!;
  if (!report) return { ...facts, exitCode, text: check.findings ? run.stdout : run.output };
  const written = stamp() === oldReport || (lstat(report)?.size ?? 0) > 4 * MAX_OUTPUT_BYTES
    ? undefined
    : readText(report);
  if (written !== undefined || exitCode) return { ...facts, exitCode, text: written ?? "" };
  return { ...facts, spoiled: `it did not write a report that can be read to ${check.report}` };
}

function describeChanged(paths: string[]): string {
  const kept = paths.filter((path) => BELONGS_IN_GIT.test(path)), others = paths.filter((path) => !kept.includes(path));
  return [
    kept.length && `it wrote ${quoted(kept)}, which belongs in git (look it over, keep it, and verify again)`,
    others.length && `${quoted(others)} changed while it ran (if the check writes that, git should ignore it, ` +
      "unless it belongs in git: then keep it, and verify again)",
  ].filter(Boolean).join(", and ");
}

function whyCutShort({ ended, signal, exitCode }: Execution, timeout: number): string | undefined {
  if (ended === "timeout") return `it timed out after ${formatDuration(timeout)}`;
  if (ended === "flood") return `it was ended after printing over ${MAX_OUTPUT_BYTES / 2 ** 20} MB`;
  if (ended === "interrupt") return "it was interrupted";
  if (signal) return `it was ended by ${signal}`;
  if (exitCode === 127 || exitCode === 9009) return "a program that it runs was not found";
  return exitCode === 126 ? "a program that it runs is not executable" : undefined;
}

/** Notices an edit that is taken back before the run ends. It must last two looks: a generator may rewrite a file. */
function watchInputs(site: Site, before: FileVersion[]): Disposable & { seen: string[] } {
  const existing = new Set(before.map(({ path }) => path));
  const seen: string[] = [];
  let suspects = new Set<string>();
  const look = () => {
    const started = performance.now();
    // A file can go between being listed and being read.
    const now = ifPresent(site.inputs) ?? before;
    const paths = differingPaths(before, now).filter((path) => existing.has(path));
    for (const path of paths) if (suspects.has(path)) seen.push(path);
    suspects = new Set(paths);
    if (!seen.length) timer = setTimeout(look, Math.max(LOOK_EVERY_MS, 20 * (performance.now() - started)));
  };
  let timer = setTimeout(look, LOOK_EVERY_MS);
  return { seen, [Symbol.dispose]: () => clearTimeout(timer) };
}

/** Redacting comes before the last cut, which could leave half a secret. */
function tailOf(output: string): string {
  const lines = redact(plainOutput(output.slice(-8 * TAIL.characters))).trimEnd().split("\n");
  return lines.slice(-TAIL.lines).join("\n").slice(-TAIL.characters).toWellFormed();
}
