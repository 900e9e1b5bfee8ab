import { GatekitError, messageOf } from "../base/errors.ts";
import { ifPresent, readText } from "../base/files.ts";
import { resolvePath } from "../base/path.ts";
import { POLICY_FILE } from "../ledger/project.ts";

const MAX_POLICY_BYTES = 2 ** 21;

/** The text of a policy file with plain line ends, so that a checkout on Windows has the same policy. */
export function readSource(root: string, file: string): string | undefined {
  const path = resolvePath(root, file);
  try {
    const info = ifPresent(() => Deno.statSync(path));
    if (info && !info.isFile) throw new Error("it is not a plain file");
    if (info && info.size > MAX_POLICY_BYTES) throw new Error(`it is larger than ${MAX_POLICY_BYTES / 2 ** 20} MB`);
    return info && readText(path)?.replace(/\r\n?/g, "\n");
  } catch (error) {
    throw new GatekitError(`${file} cannot be read: ${messageOf(error)}.`, "Correct the file, then approve it.");
  }
}

/** Whether the files on disk are the ones that a policy was compiled from. */
export function sourcesAreCurrent(root: string, sources: Record<string, string>): boolean {
  return [...new Set([POLICY_FILE, ...Object.keys(sources)])].every((file) => readSource(root, file) === sources[file]);
}
