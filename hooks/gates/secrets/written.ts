// The secrets that a write would put into a file, as far as can be told before the call.
import { readSmallText } from "../../../lib/base/files.ts";
import type { GateContext } from "../../../lib/engine/gate.ts";
import type { Secret } from "../../../lib/secrets/detect.ts";
import { isSecretVariable, secretsInFile } from "../../../lib/secrets/files.ts";
import { isSecretFile } from "../../../lib/secrets/names.ts";
import { hasMark } from "../../../lib/secrets/screen.ts";
import type { Action } from "../../../lib/shell/action.ts";
import type { WrittenFile } from "../../../lib/simulate/file_states.ts";
import { printsCredential } from "./commands.ts";
import { hidesSecrets } from "./environment.ts";
import { exposures, isWideSearch } from "./exposure.ts";
import { marksAddedBy, secretsAddedBy } from "./observed.ts";
import { remoteSecrets } from "./remote.ts";
import { shownIn } from "./traces.ts";
import { wouldTrack } from "./tracking.ts";
import { describe, listedWithAnd } from "./wording.ts";

type Context = GateContext<{ except: string[] }>;

/** In words: the secrets that a write adds, and the notice of those that it marks as made up. */
export async function secretsOf(written: WrittenFile, context: Context): Promise<{ added: string; marked?: string }> {
  const { action, write } = written;
  if (write.text === undefined && isWideSearch(action, await context.actions())) {
    return { added: await secretsFound(action, context) };
  }
  const text = await searchedText(written);
  return {
    added: await secretsWritten(written, text, context),
    marked: await markedBy(written, text ?? write.draft ?? "", context),
  };
}

/** The text to search for one write. Of a run of appends only the last is searched with all before it. */
async function searchedText({ write, next }: WrittenFile): Promise<string | undefined> {
  if (write.text !== undefined) return write.text;
  while (next?.write.kind === "append" && next.write.text !== undefined) next = next.next;
  const added = await next?.write.added?.() === undefined ? undefined : await write.added?.();
  return added ?? await write.content?.();
}

async function markedBy({ write, original }: WrittenFile, text: string, context: Context) {
  if (!hasMark(text) && !(write.kind === "edit" && hasMark(await original?.text() ?? ""))) return undefined;
  const after = { text: async () => await write.content?.() ?? text };
  return (await marksAddedBy({ path: write.path, before: original, after }, context))?.notice;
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
  for (const maker of makers) {
    const remote = await remoteSecrets(maker, context);
    if (remote.length) return listedWithAnd(remote);
  }
  const dumps = makers.some(({ program, argv }) => /^(?:env|printenv)$/.test(program) && argv.length === 1);
  return dumps && !await hidesSecrets(makers, context) ? "the whole environment" : "";
}

/** The actions whose output goes into what an action writes. A token that is sent to a server is not in the answer. */
function makersOf(action: Action): Action[] {
  const keepsInput = ({ opaque, program, argv }: Action) =>
    opaque || program === "gh" ||
    (/^(?:curl|wget)$/.test(program) &&
      !argv.some((word) => /^(?:-[sSLfk]*v+[sSLfk]*|--verbose|--trace.*|--debug)$/.test(word)));
  const all = [...action.fedBy, action], spent = new Set(all.filter(keepsInput).flatMap(({ fedBy }) => fedBy));
  return all.filter((one) => !spent.has(one));
}
