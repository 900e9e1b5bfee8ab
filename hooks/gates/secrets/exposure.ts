import { ignoring } from "../../../lib/base/errors.ts";
import { LimitReached } from "../../../lib/shell/limits.ts";
import { decodeText, ifVisible, readSmallText } from "../../../lib/base/files.ts";
import { basename, isWithin, relativeTo } from "../../../lib/base/path.ts";
import type { EventContext } from "../../../lib/engine/gate.ts";
import type { Action, Read } from "../../../lib/shell/action.ts";
import type { Secret } from "../../../lib/secrets/detect.ts";
import { secretsInFile } from "../../../lib/secrets/files.ts";
import { secretFilesIn } from "./folders.ts";
import { isAboutSecrets, isSample, isSecretFile } from "../../../lib/secrets/names.ts";
import { textWithinBudget } from "./budget.ts";
import { dropsValues, filtersAfter, leavesLines } from "./filters.ts";
import { shownIn } from "./traces.ts";
import { lineSpans } from "./wording.ts";

/** Secrets of one file that a read would give away. */
export interface Exposure {
  path: string;
  /** The text that `all` was found in. */
  text: string;
  all: Secret[];
  exposed: Secret[];
  /** The call names a folder above the file. */
  inFolder?: boolean;
}

const MAX_EXPOSURES = 5;
/** A search is run to learn its exact output only up to this many files and bytes. */
const NARROW_SEARCH = { files: 20, bytes: 100_000 };
/** Of a long file, only this many lines around each secret are searched. */
const CONTEXT_LINES = 20;

const wideByAction = new WeakMap<Action, boolean>();

/** What one read of an action would print or upload. */
export async function exposures(action: Action, read: Read, context: EventContext): Promise<Exposure[]> {
  if (isFolder(read.path)) return action.git && !read.search ? [] : await inFolder(action, read, context);
  const { path } = read, actions = await context.actions();
  const onDisk = isSecretFile(path) || read.uploaded ? readSmallText(path) : textWithinBudget(path, context);
  const printed = async () =>
    read.uploaded || isWideSearch(action, actions)
      ? undefined
      : await printedBy(action, read, context).catch(ignoring(LimitReached));
  // git prints other versions than the one on disk, and an earlier step of the call may make the file.
  const isElsewhere = action.git ||
    (onDisk === undefined && (!read.search || actions.some(({ writes }) => writes.length)));
  for (const text of new Set([onDisk, isElsewhere ? await printed() : undefined])) {
    if (!text) continue;
    // A redactor's samples look real on purpose. Masking is enough for them.
    const hasSamples = !read.uploaded && isAboutSecrets(relativeTo(context.tree().root, path), text);
    const all = sureSecrets(path, text, context).filter(({ known }) => known || !hasSamples);
    if (!all.length) continue;
    const output = await printed();
    const exposed = output === undefined
      ? await unfiltered(action, read, text, await printableByGit(action, path, all, context), context)
      : shownIn(output, all);
    if (exposed.length) return [{ path, text, all, exposed }];
  }
  return [];
}

/** Whether working out what an action leads to would repeat a search of a folder, or of many or long files. */
export function isWideSearch(action: Action, actions: Action[]): boolean {
  return wideByAction.getOrInsertComputed(action, () => {
    const later = [action, ...filtersAfter(action, actions)];
    const searched = [...new Set(later.flatMap((one) => [one, ...one.fedBy]))].flatMap(({ reads }) => reads)
      .filter(({ search }) => search);
    if (searched.length > NARROW_SEARCH.files) return true;
    const sizes = searched.map(({ path }) => ifVisible(() => Deno.statSync(path)))
      .map((info) => info?.isDirectory ? Infinity : info?.size ?? 0);
    return sizes.reduce((sum, size) => sum + size, 0) > NARROW_SEARCH.bytes;
  });
}

/** In a file that is not there to hold secrets, only the sure ones are worth refusing a read. */
export function sureSecrets(path: string, text: string, context: EventContext): Secret[] {
  const all = secretsInFile(path, text, context);
  if (isSecretFile(path)) return all;
  // Tests make their own private keys and passwords, but only an issuer makes a token.
  const isTest = isSample(relativeTo(context.tree().root, path));
  // A short password from an env file is often one for development, which a compose file gives too.
  return all.filter(({ guessed, known, issued, value }) =>
    known ? value.length >= 16 : issued || (!isTest && !guessed)
  );
}

/** Those of a file's secrets that a diff or a log could show. For any other action, all of them. */
async function printableByGit({ git }: Action, path: string, all: Secret[], context: EventContext): Promise<Secret[]> {
  if (!git || !/^(?:diff|log|show)$/.test(git.name) || "--no-index" in git.options) return all;
  const repo = await context.repo(git.dir);
  if (!repo || !isWithin(repo.root, path)) return all;
  const versions = git.operands.flatMap((word) => word.split(/\.{2,3}/)).filter(Boolean).slice(0, 4);
  const stored = (revision: string) => repo.readFile(revision, path);
  if (!repo.isTracked(path)) return ["HEAD", ...versions].some(stored) ? all : [];
  if (isSecretFile(path)) return all;
  // A line that is committed shows in few diffs, and is masked there.
  const committed = decodeText(stored("HEAD") ?? new Uint8Array());
  return all.filter(({ value }) => !committed.includes(value));
}

/** A reading tool may ask for some lines only. */
async function printedBy({ argv }: Action, read: Read, { event }: EventContext): Promise<string | undefined> {
  const text = await read.printed?.();
  const { offset = 1, limit = Infinity } = event.tool!.input;
  if (argv.length || read.search || typeof offset !== "number" || typeof limit !== "number") return text;
  const first = Math.max(0, offset - 1);
  return text?.split("\n").slice(first, first + limit).join("\n");
}

/** The secrets that get through when the exact output is not known. */
async function unfiltered(action: Action, read: Read, text: string, all: Secret[], context: EventContext) {
  if (!all.length || read.uploaded) return all;
  const actions = await context.actions(), source = listingAfter(action, actions, all, context) ?? action;
  const filters = [source, ...filtersAfter(source, actions)];
  if (filters.some(dropsValues) && all.every((secret) => isOneLineValue(secret, text))) return [];
  const near = text.length > NARROW_SEARCH.bytes ? around(text, all) : text;
  let lines = (await read.search?.lines(near))?.join("\n");
  // Each stage can be tried on the text as long as the stages before it leave its lines as they are.
  for (const stage of filters) {
    if (stage.narrow && !(stage === action && read.search)) lines = await stage.narrow(lines ?? near) ?? lines;
    if (!leavesLines(stage)) break;
  }
  return lines === undefined ? all : shownIn(lines, all);
}

/** The one listing of the environment through which the settings of a sourced file would be shown. */
function listingAfter({ program }: Action, actions: Action[], all: Secret[], { event }: EventContext) {
  const isNamed = all.some(({ name }) => !name || event.tool!.command?.includes(name));
  if (!/^(?:source|\.)$/.test(program) || isNamed) return undefined;
  const listings = actions.filter(({ shownVariables }) => shownVariables?.includes("*"));
  return listings.length === 1 ? listings[0] : undefined;
}

function around(text: string, secrets: Secret[]): string {
  const lines = text.split("\n"), kept = new Set<number>();
  for (const [first, last] of lineSpans(text, secrets)) {
    for (let line = first - CONTEXT_LINES; line <= last + CONTEXT_LINES; line++) kept.add(line - 1);
  }
  return lines.filter((_, at) => kept.has(at)).join("\n");
}

function isOneLineValue({ at, value }: Secret, text: string): boolean {
  return !value.includes("\n") && text.slice(text.lastIndexOf("\n", at) + 1, at).includes("=");
}

async function inFolder(action: Action, read: Read, context: EventContext): Promise<Exposure[]> {
  const { search } = read, found: Exposure[] = [];
  for (const path of secretFilesIn(read.path, context)) {
    if (search?.skipsHidden && /(?:^|\/)\./.test(relativeTo(read.path, path))) continue;
    if (search ? !await search.includes(path) : isLeftOut(action, path)) continue;
    const text = readSmallText(path) ?? "", all = sureSecrets(path, text, context);
    const exposed = await unfiltered(action, read, text, all, context);
    if (!exposed.length || (search?.skipsIgnored && (await context.repo(read.path))?.isIgnored(path))) continue;
    found.push({ path, text, all, exposed, inFolder: true });
    if (found.length >= MAX_EXPOSURES) break;
  }
  return found;
}

function isLeftOut({ argv, fedBy }: Action, path: string): boolean {
  const words = [argv, ...fedBy.map((feeder) => feeder.argv)].flat();
  return words.some((word, at) => {
    if (/^--(?:exclude-from|filter|exclude-vcs-ignores|files-from)/.test(word)) return true;
    const pattern = /^--exclude=(.*)/.exec(word)?.[1] ?? (/^(?:--exclude|-x)$/.test(words[at - 1]) ? word : undefined);
    return pattern !== undefined && basename(path).includes(basename(pattern).replaceAll("*", ""));
  });
}

function isFolder(path: string): boolean {
  return ifVisible(() => Deno.statSync(path))?.isDirectory ?? false;
}
