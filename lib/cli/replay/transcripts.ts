import { ifPresent } from "../../base/files.ts";
import { quickHash } from "../../base/hash.ts";
import { isWithin, resolvePath } from "../../base/path.ts";
import { loadHosts } from "../../hosts/registry.ts";
import type { LedgerEntry } from "../../ledger/entry.ts";
import type { Project } from "../../ledger/project.ts";
import { linesForward, parseRecord } from "../../ledger/read.ts";
import { LruMap } from "../report/lru_map.ts";
import { type Relocation, relocation } from "./relocation.ts";
import type { ReadProgress, ReplaySource } from "./source.ts";
import type { TranscriptFormat } from "../../hosts/transcript_format.ts";

const FORMATS = await Promise.all((await loadHosts()).flatMap((host) => host.transcriptFormat?.() ?? []));
/** How far into a file its directory is looked for. */
const OPENING_LINES = 200;
const REMEMBERED_CALLS = 40_000;

interface Transcript {
  path: string;
  format: TranscriptFormat;
  size: number;
  changed: number;
  /** For a session that had the project in another folder. */
  relocate?: Relocation;
}

/** The sessions that hosts have stored for this project, or else those in the given files and folders. */
export function transcriptSource({ root, home }: Project, paths: string[]): ReplaySource {
  const roots = [...new Set([root, Deno.realPathSync(root)])];
  const found = paths.length
    ? paths.flatMap((path) => [...filesIn(path, true)]).map((path) => ({ path, ...opening(path) }))
    : FORMATS.flatMap((format) =>
      (home ? format.folders(home, roots) : []).flatMap((folder) => [...filesIn(folder)])
        .filter((path) => isOfProject(opening(path)?.directory, roots)).map((path) => ({
          path,
          format,
          directory: root,
        }))
    );
  const files = found.map(({ path, format = FORMATS[0], directory = root }): Transcript => {
    const { size, mtime } = Deno.statSync(path);
    const relocate = isOfProject(directory, roots) ? undefined : relocation(directory, { root, home });
    return { path, format, size, changed: mtime?.getTime() ?? 0, relocate };
  }).sort((a, b) => a.changed - b.changed);
  return {
    kind: "transcripts",
    bytes: files.reduce((sum, { size }) => sum + size, 0),
    async *entries(reading) {
      // A resumed or forked session starts with a copy of the earlier one.
      const seen = new LruMap<number, true>(REMEMBERED_CALLS);
      for (const file of files) {
        for await (const entry of transcriptEntries(file, reading)) {
          const key = quickHash(
            [entry.event, entry.tool!.id, JSON.stringify(entry.tool!.input) ?? entry.time].join(),
          );
          if (!entry.tool!.id || !seen.get(key)) yield entry;
          seen.set(key, true);
        }
      }
    },
  };
}

function* filesIn(path: string, isNamed = false): Generator<string> {
  const info = ifPresent(() => Deno.statSync(path));
  if (info?.isFile && (isNamed || path.endsWith(".jsonl"))) yield path;
  if (!info?.isDirectory) return;
  for (const { name, isSymlink } of Deno.readDirSync(path)) if (!isSymlink) yield* filesIn(`${path}/${name}`);
}

/** Whose transcript a file is, and where its session began. */
function opening(path: string): { format: TranscriptFormat; directory: string } | undefined {
  using file = Deno.openSync(path);
  for (const line of linesForward(file).take(OPENING_LINES)) {
    const record = parseRecord(line) ?? {};
    for (const format of FORMATS) {
      const directory = format.directoryOf(record);
      if (typeof directory === "string") return { format, directory };
    }
  }
}

function isOfProject(directory: string | undefined, roots: string[]): boolean {
  return directory !== undefined && roots.some((root) => isWithin(root, resolvePath(directory)));
}

async function* transcriptEntries(
  { path, format, changed, relocate }: Transcript,
  { onRead, onSkipped }: ReadProgress,
): AsyncGenerator<LedgerEntry> {
  using file = Deno.openSync(path);
  const read = format.reader();
  for (const line of linesForward(file)) {
    onRead(line.length + 1);
    const record = parseRecord(line);
    const happenings = record && await read(record);
    if (!happenings && line.trim()) onSkipped();
    for (const happening of happenings ?? []) {
      const { session = path, cwd, ...call } = relocate?.(happening) ?? happening;
      yield {
        version: 1,
        time: new Date(Date.parse(String(record!.timestamp)) || changed).toISOString(),
        event: !call.outcome ? "PreToolUse" : call.outcome === "failure" ? "PostToolUseFailure" : "PostToolUse",
        host: format.host,
        session,
        cwd: cwd && resolvePath(cwd),
        decision: "pass",
        ...call,
      };
    }
  }
}
