// A clean filter, such as git-crypt's or nbstripout's, is a program, which a hook cannot run. So gatekit notes what
// git has made of each content that it has seen.
import { readSmallText } from "../base/files.ts";
import { isRecord, parseOrNothing } from "../base/json.ts";
import type { AttributeValues } from "./attributes.ts";
import type { Config } from "./config.ts";

/** The blob that git stores, by `noteKey`. */
export type FilterNotes = Record<string, string>;

/** The notes' file in `.gatekit/`, and the version of its format. */
export const FILTER_NOTES = { name: "filtered.json", version: 1 };

const ENCRYPTS = /crypt|\b(sops|age|gpg|openssl|vault|strongbox)\b/i;

/** The name and command of the clean filter that git would run on a file. */
export function cleanFilter(attributes: AttributeValues, config: Config): string | undefined {
  const name = attributes.get("filter");
  const command = typeof name === "string" &&
    (config.get(`filter.${name}.process`) || config.get(`filter.${name}.clean`));
  return command ? `${name} ${command}` : undefined;
}

/** Whether git stores a file encrypted. */
export function isEncrypted(attributes: AttributeValues, config: Config): boolean {
  return ENCRYPTS.test(cleanFilter(attributes, config) ?? "");
}

/** Stands for one content at one path. `rawId` is the id of its bytes on disk. */
export function noteKey(path: string, rawId: string): string {
  return `${rawId} ${path}`;
}

/** The notes of a working tree. They only spare doubt, so any that cannot be read count as none. */
export function readFilterNotes(root: string): FilterNotes {
  const stored = parseOrNothing(readSmallText(`${root}/.gatekit/${FILTER_NOTES.name}`) ?? "");
  return isRecord(stored) && stored.version === FILTER_NOTES.version && isRecord(stored.blobs)
    ? stored.blobs as FilterNotes
    : {};
}
