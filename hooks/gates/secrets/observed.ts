// Secrets in changes that are made already: observed after a call, or held by commits.
import type { FileChange } from "../../../lib/base/change.ts";
import { relativeTo } from "../../../lib/base/path.ts";
import type { GateContext } from "../../../lib/engine/gate.ts";
import type { FileFinding } from "../../../lib/engine/open_findings.ts";
import { conceal } from "../../../lib/ledger/redact.ts";
import type { Secret } from "../../../lib/secrets/detect.ts";
import { MARK } from "../../../lib/secrets/marks.ts";
import { addedSecrets, newlyMarked } from "../../../lib/secrets/files.ts";
import { isSecretFile } from "../../../lib/secrets/names.ts";
import { hasMark, mayHoldSecret } from "../../../lib/secrets/screen.ts";
import { changedText } from "../../../lib/simulate/file_states.ts";
import { isExcepted } from "./options.ts";
import { wouldTrack } from "./tracking.ts";
import { describe, lineSpans, listedWithAnd } from "./wording.ts";

type Context = GateContext<{ except: string[] }>;

/** The secrets that a change adds to a file. They are kept out of the ledger from here on. */
export async function secretsAddedBy(change: FileChange, context: Context): Promise<Secret[]> {
  const { before, after } = await changedText(change);
  const added = addedSecrets(change.path, after, () => before, context);
  for (const { value } of added) conceal(value);
  return added;
}

/** What to tell the person of the secrets that a change marks as made up, and the line of the first. */
export async function marksAddedBy(
  change: FileChange,
  context: Context,
): Promise<{ notice: string; line: number } | undefined> {
  if (!hasMark(await change.after?.text() ?? "")) return undefined;
  const { before, after } = await changedText(change), marked = newlyMarked(change.path, after, () => before, context);
  if (!marked.length) return undefined;
  const file = relativeTo(context.event.cwd, change.path), lines = lineSpans(after, marked).map(([first]) => first);
  const places = listedWithAnd(lines.map((line) => `${file}:${line}`));
  return { notice: `A mark at ${places} lets ${describe(marked)} through as made up.`, line: lines[0] };
}

/** Whether secrets are to be kept out of the file at `path`. */
export async function isGuarded(path: string, context: Context): Promise<boolean> {
  return await wouldTrack(path, context) && !await isExcepted(path, context);
}

/** Where a secret belongs, as advice about a file that has one. */
export function adviceOn(path: string, file: string): string {
  return isSecretFile(path)
    ? `Add ${file} to .gitignore first. If git already tracks it, keep the secret in an ignored file instead.`
    : "Keep it in an ignored file such as .env, and read it from the environment or write a placeholder here. " +
      `If you made it up, end its line with a comment that says ${MARK}, which the user is shown.`;
}

/** A finding for each file that a program has put a secret into, and that git would take. */
export async function secretsObserved(
  changes: FileChange[],
  context: Context,
): Promise<FileFinding[]> {
  const findings: FileFinding[] = [];
  for (const change of changes) {
    const { path, before, after } = change, text = await after?.text();
    if (!text || !(isSecretFile(path) || mayHoldSecret(text, context))) continue;
    const added = before && await before.text() === undefined ? [] : await secretsAddedBy(change, context);
    if (!added.length || !await isGuarded(path, context)) continue;
    const file = relativeTo(context.event.cwd, path), [[line]] = lineSpans(text, added);
    const cause = `This wrote ${describe(added)} into ${file}:${line}, which git does not ignore.`;
    const finding = { cause, next: adviceOn(path, file) };
    findings.push({ finding, rule: context.id, path, found: "a secret", denies: context.mode === "deny" });
  }
  return findings;
}
