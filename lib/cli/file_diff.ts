import { structuredPatch } from "diff/lib/patch/create.js";
import { decodeText } from "../base/files.ts";
import type { Journal } from "../journal/journal.ts";
import type { Version } from "../journal/step.ts";
import { redact, REDACTED } from "../ledger/redact.ts";
import { secretsInFile } from "../secrets/files.ts";
import { isSecretFile } from "../secrets/names.ts";
import type { SecretsContext } from "../secrets/screen.ts";

const MAX_BYTES = 2_000_000;
const MAX_EDITS = 5000;

const contexts = new Map<string, SecretsContext>();

/** The hunks of a unified diff between two versions of the file at an absolute path, or in brackets why there are none. */
export async function fileDiff(
  journal: Journal,
  root: string,
  path: string,
  before?: Version,
  after?: Version,
): Promise<string> {
  if (isSecretFile(path)) return "(not shown: a file of secrets)";
  if ([before, after].some((one) => one && one.size > MAX_BYTES)) return "(not shown: too large)";
  const versions = await journal.versions(), texts: string[] = [];
  for (const version of [before, after]) {
    const bytes = version ? await versions.content(path, version) : new Uint8Array();
    if (!bytes) return "(not shown: the journal has no copy)";
    texts.push(decodeText(bytes));
  }
  if (texts.some((text) => text.includes("\0"))) return "(not shown: binary)";

  // Secrets go before the texts are cut into hunks, where part of a key would no longer be known for one.
  if (!contexts.has(root)) contexts.set(root, { event: { cwd: root }, tree: () => ({ root }), deadline: () => {} });
  const secrets = new Set(
    texts.flatMap((text) => secretsInFile(path, text, contexts.get(root)!)).map(({ value }) => value),
  );
  const [old, now] = texts.map((text) =>
    redact([...secrets].reduce((rest, value) => rest.replaceAll(value, REDACTED), text))
  );
  const hunks = structuredPatch("", "", old, now, "", "", {
    context: 3,
    maxEditLength: old && now ? MAX_EDITS : Infinity,
  })?.hunks;
  if (!hunks) return "(not shown: too many lines differ)";
  if (!hunks.length) return "(not shown: only a secret or the encoding differs)";
  const range = (start: number, count: number) => `${count ? start : start - 1},${count}`;
  return hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
    ...lines.map((line) => line.replace(/\r$/, "")),
  ]).join("\n");
}
