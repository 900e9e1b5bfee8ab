import type { FileChange } from "../../../lib/base/change.ts";
import { lstat, readSmallText } from "../../../lib/base/files.ts";
import { dirname, isWithin, relativeTo } from "../../../lib/base/path.ts";
import { type GateBody, gateBody, type GateContext, type Outcome } from "../../../lib/engine/gate.ts";
import type { OpenFindings } from "../../../lib/engine/open_findings.ts";
import { conceal, REDACTED } from "../../../lib/ledger/redact.ts";
import { isSecretVariable, newlyMarked, secretsInFile, secretsInText } from "../../../lib/secrets/files.ts";
import { isSecretFile } from "../../../lib/secrets/names.ts";
import { EXCEPT, isExcepted } from "./options.ts";
import { stringsIn } from "../../../lib/base/json.ts";
import type { Action } from "../../../lib/shell/action.ts";
import { printsCredential } from "./commands.ts";
import { hidesSecrets } from "./environment.ts";
import { exposures, isWideSearch } from "./exposure.ts";
import { MARK } from "../../../lib/secrets/marks.ts";
import { hasMark } from "../../../lib/secrets/screen.ts";
import { adviceOn, secretsAddedBy, secretsObserved } from "./observed.ts";
import { shownIn } from "./traces.ts";
import { describe, listedWithAnd, markNotice } from "./wording.ts";
import { predictionOf } from "../../../lib/simulate/changes.ts";
import type { WrittenFile } from "../../../lib/simulate/file_states.ts";

type Context = GateContext<{ except: string[] }>;

/** Stops a secret from being added to a file that git tracks, or would track. One that a program adds holds the stop. */
export const gate: GateBody = gateBody({
  description: "Secrets are not written into files that git tracks or would track.",
  options: EXCEPT,
  catches: ["cp .env config.txt", "grep API_KEY .env >> README.md", "gh auth token > token.txt"],
  spares: ["echo DEBUG=1 >> .env", "sed 's/=.*/=/' .env > .env.example", "cp .env /tmp/env-backup"],
  async *check(context) {
    const { result, stop } = context.event, memory = (context.state ?? {}) as OpenFindings;
    if (!result && !stop) return yield* beforeCall(context, memory);
    // At a commit, `secret-commit` judges what is really taken.
    const { afterChanges, stillOpen } = await import("../../../lib/engine/open_findings.ts");
    const judge = (changes: FileChange[]) => secretsObserved(changes, context, (path) => wouldTrack(path, context));
    const { findings, state } = await (stop ? stillOpen : afterChanges)(context, memory, judge);
    yield* findings;
    if (state) yield { state: state.open || state.judged ? state : null };
  },
});

async function* beforeCall(context: Context, memory: OpenFindings): AsyncGenerator<Outcome> {
  const { tool, cwd } = context.event, objections: { rule: string; path: string }[] = [];
  // The ledger must not repeat a secret that the call spells out, even one that no pattern knows.
  for (const { value } of secretsInText(stringsIn(tool!.input).join("\n"), context)) conceal(value);
  for (const written of predictionOf(await context.actions(), context.deadline).written) {
    const { action, write } = written, file = relativeTo(cwd, write.path);
    if (restoresFiles(action) || write.kind === "touch") continue;
    if (await masksASecret(written, context)) {
      yield {
        cause: `This would write the mask "${REDACTED}" over a real secret in ${file}.`,
        next: "Edit only the lines that you mean to change.",
      };
    }
    const added = await secretsWritten(written, context);
    if (!added || !await wouldTrack(write.path, context) || await isExcepted(write.path, context)) continue;
    objections.push({ rule: context.id, path: write.path });
    yield {
      cause: `This would write ${added} into ${file}, which git does not ignore.`,
      next: adviceOn(write.path, file),
    };
  }
  if (!objections.length) return;
  const { withJudged } = await import("../../../lib/engine/open_findings.ts");
  yield { state: { ...memory, judged: withJudged(memory, context, objections) }, only: ["pass", "warn", "ask"] };
}

/** Whether an action writes only what git holds already. */
function restoresFiles({ git }: Action): boolean {
  return !!git && /^(?:reset|restore|checkout|switch|stash|merge|rebase|pull|revert|cherry-pick)$/.test(git.name);
}

/** The text to search for one write. Of a run of appends only the last is searched with all before it. */
async function searchedText({ write, next }: WrittenFile): Promise<string | undefined> {
  if (write.text !== undefined) return write.text;
  while (next?.write.kind === "append" && next.write.text !== undefined) next = next.next;
  const added = await next?.write.added?.() === undefined ? undefined : await write.added?.();
  return added ?? await write.content?.();
}

/** What to tell the person of the lines that a write marks as made up. Empty when it marks none. */
async function markedBy({ write, original }: WrittenFile, text: string, context: Context): Promise<string> {
  const before = hasMark(text) || write.kind === "edit" ? await original?.text() ?? "" : "";
  if (!hasMark(text) && !hasMark(before)) return "";
  const after = await write.content?.() ?? text;
  const marked = newlyMarked(write.path, after, () => before, context);
  return marked.length ? markNotice(relativeTo(context.event.cwd, write.path), after, marked) : "";
}

/** What secrets a search would take from files that git does not see, in words. The search is not run for this. */
async function secretsFound(action: Action, context: Context): Promise<string> {
  const found: Secret[] = [];
  for (const reader of [action, ...action.fedBy]) {
    for (const read of reader.reads.filter((read) => action.writes.some(({ from }) => from?.includes(read.path)))) {
      for (const { path, exposed } of await exposures(reader, read, context)) {
        if (!await wouldTrack(path, context)) found.push(...exposed);
      }
    }
  }
  return describe(found);
}

/** What secrets a write of the text `known` adds, in words. Empty when it adds none. */
async function secretsWritten(written: WrittenFile, known: string | undefined, context: Context): Promise<string> {
  const { action, write, original } = written, { path, from = [] } = write;
  const after = { text: () => Promise.resolve(known ?? write.draft) };
  let added = await secretsAddedBy({ path, before: original, after }, context);
  // An edit may leave alone the part of the line, or the comment above it, that holds the mark.
  const whole = added.length && write.kind === "edit" ? await write.content?.() : undefined;
  if (whole && hasMark(whole)) {
    added = added.filter(({ value }) => secretsInFile(path, whole, context).some((one) => one.value === value));
  }

  // Copying or moving what git already sees makes nothing worse.
  const hidden = [];
  for (const source of from.filter((source) => source !== path)) {
    const secrets = secretsInFile(source, readSmallText(source) ?? "", context);
    if (!secrets.length) continue;
    if (await wouldTrack(source, context)) added.length = 0;
    else if (isSecretFile(source)) hidden.push(...known === undefined ? secrets : shownIn(known, secrets));
  }
  if (added.length) return describe(added);
  if (hidden.length && !/^(?:gpg|age|sops|openssl|ansible-vault|ssh-keygen)$/.test(action.program)) {
    return describe(hidden);
  }
  if (known !== undefined) return "";

  const variables = Array.from(write.draft?.matchAll(/\$\{?(\w+)/g) ?? [], ([, name]) => name);
  const secret = variables.filter((name) =>
    isSecretVariable(name, context) && !context.event.tool!.command?.includes(`${name}=$(`)
  );
  if (secret.length) return `the value of ${listedWithAnd(secret)}`;
  const makers = makersOf(action);
  if (makers.some(printsCredential)) return "a credential";
  const dumps = makers.some(({ program, argv }) => /^(?:env|printenv)$/.test(program) && argv.length === 1);
  return dumps && !await hidesSecrets(makers, context) ? "the whole environment" : "";
}

/** The actions whose output goes into what an action writes. A token that is sent to a server is not in the answer. */
function makersOf(action: Action): Action[] {
  const keepsInput = ({ opaque, program, argv }: Action) =>
    opaque || program === "gh" ||
    (/^(?:curl|wget)$/.test(program) &&
      !argv.some((word) => /^(?:-[sSLfk]*v+[sSLfk]*|--verbose|--trace.*|--debug)$/.test(word)));
  const all = [action, ...action.fedBy], spent = new Set(all.filter(keepsInput).flatMap(({ fedBy }) => fedBy));
  return all.filter((one) => !spent.has(one));
}

/** An agent that read a masked file may write it back whole. */
async function masksASecret({ write, original }: WrittenFile, context: Context): Promise<boolean> {
  const { path, kind, text } = write;
  if (kind !== "replace" || !text?.includes(REDACTED)) return false;
  const old = await original?.text() ?? "", lines = new Set(text.split(/\r?\n/));
  return !old.includes(REDACTED) && secretsInFile(path, old, context).slice(0, 100).some(({ at, value }) => {
    const end = old.indexOf("\n", at + value.length);
    const line = old.slice(old.lastIndexOf("\n", at) + 1, at) + REDACTED +
      old.slice(at + value.length, end < 0 ? undefined : end);
    return lines.has(line.trimEnd());
  });
}

async function wouldTrack(path: string, context: Context): Promise<boolean> {
  if (path.includes("/.git/") || lstat(path)?.isDirectory) return false;
  const repo = await context.repo(dirname(path));
  return repo !== undefined && !repo.isIgnored(path) && !await isIgnoredByThisCall(path, repo.root, context);
}

/** `echo .env >> .gitignore && ...` counts, though the line is not on disk yet. */
async function isIgnoredByThisCall(path: string, root: string, context: Context): Promise<boolean> {
  const writes = (await context.actions()).flatMap(({ writes }) => writes);
  const lines = writes.filter((write) => isWithin(`${root}/.gitignore`, write.path))
    .flatMap(({ text }) => text?.split(/\r?\n/) ?? []);
  if (!lines.length || (await context.repo(root))!.isTracked(path)) return false;
  const { IgnoreRules } = await import("../../../lib/git/ignore.ts");
  return new IgnoreRules(lines, false, root).ignores(relativeTo(root, path), false);
}
