import { ifVisible, readSmallText } from "../../../lib/base/files.ts";
import { basename, relativeTo } from "../../../lib/base/path.ts";
import type { EventContext } from "../../../lib/engine/gate.ts";
import type { Action, Read } from "../../../lib/shell/action.ts";
import type { Secret } from "../../../lib/secrets/detect.ts";
import { secretsInFile } from "../../../lib/secrets/files.ts";
import { secretFilesIn } from "./folders.ts";
import { isSample, isSecretFile } from "../../../lib/secrets/names.ts";
import { dropsValues } from "./filters.ts";
import { shownIn } from "./traces.ts";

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

/** What one read of an action would print or upload. */
export async function exposures(action: Action, read: Read, context: EventContext): Promise<Exposure[]> {
  if (isFolder(read.path)) return action.git && !read.search ? [] : await inFolder(action, read, context);
  const { path } = read, onDisk = readSmallText(path);
  const printed = read.uploaded ? undefined : await printedBy(action, read, context);
  // git prints other versions than the one on disk, and an earlier step of the call may make the file.
  for (const text of new Set([onDisk, action.git || onDisk === undefined ? printed : undefined])) {
    if (!text) continue;
    const all = sureSecrets(path, text, context);
    const exposed = printed === undefined ? await unfiltered(action, read, text, all, context) : shownIn(printed, all);
    if (exposed.length) return [{ path, text, all, exposed }];
  }
  return [];
}

/** In a file that is not there to hold secrets, only the sure ones are worth refusing a read. */
function sureSecrets(path: string, text: string, context: EventContext): Secret[] {
  const all = secretsInFile(path, text, context);
  if (isSecretFile(path)) return all;
  const mayBeMadeUp = isSample(relativeTo(context.tree().root, path));
  // A short password from an env file is often one for development, which a compose file gives too.
  return all.filter(({ guessed, known, value }) => known ? value.length >= 16 : !mayBeMadeUp && !guessed);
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
  const filters = (await context.actions()).filter((other) => other === action || other.fedBy.includes(action));
  if (filters.some(dropsValues) && all.every((secret) => isOneLineValue(secret, text))) return [];
  const lines = await read.search?.lines(text);
  return lines ? shownIn(lines.join("\n"), all) : all;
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
