// The hook cannot look at another machine's files or environment, so what a command shows of them is judged by names.
import { basename, resolvePath } from "../../../lib/base/path.ts";
import { shellWords } from "../../../lib/base/quote.ts";
import type { EventContext } from "../../../lib/engine/gate.ts";
import { isEnvFile, isSample, isSecretFile } from "../../../lib/secrets/names.ts";
import type { Action } from "../../../lib/shell/action.ts";
import { mayRunElsewhere } from "../../../lib/shell/subcommand.ts";
import { printsCredential } from "./commands.ts";
import { hidesSecrets, shownSecretVariables } from "./environment.ts";
import { filtersAfter, showsOnlyKeys, showsOnlyStart } from "./filters.ts";

/** Files whose names fit a secret, but which as often hold only settings or a certificate. */
const AS_OFTEN_HARMLESS = /^(?:\.envrc|\.yarnrc\.yml|gradle\.properties|\.env\.(?:test|ci))$|^(?!.*key).*\.pem$/i;

/** In words, the secrets of another machine that come out of `carrier` and get through the call's filters. */
export async function remoteSecrets(carrier: Action, context: EventContext): Promise<string[]> {
  if (!mayRunElsewhere(carrier)) return [];
  const { remoteRunsOf } = await import("../../../lib/simulate/remote_runs.ts");
  const filtersOf = new Map([[carrier, filtersAfter(carrier, await context.actions())]]), found: string[] = [];
  for (const { machine, actions, startedBy } of await remoteRunsOf(carrier, context.deadline)) {
    // A container that is made for the command holds only what this machine hands it.
    const later = machine.mounts ? undefined : filtersOf.get(startedBy);
    if (!later) continue;
    for (const action of actions) {
      const filters = [...filtersAfter(action, actions), ...later];
      if (action.shown) filtersOf.set(action, filters);
      for await (const what of shownBy(action, filters, context)) found.push(`${what} on ${machine.name}`);
    }
  }
  return found;
}

async function* shownBy(action: Action, filters: Action[], context: EventContext): AsyncGenerator<string> {
  for (const path of filesShownBy(action).filter(isMeantForSecrets)) {
    const stages = /^(?:cat|)$/.test(action.program) ? filters : [action, ...filters];
    const isHidden = isEnvFile(path) ? await hidesSecrets(stages, context) : stages.some(showsOnlyStart);
    if (!isHidden) yield `the secrets in ${basename(path)}`;
  }
  if (action.shownVariables?.includes("*") && !await hidesSecrets(filters, context)) yield "the environment";
  for (const name of await shownSecretVariables(action, filters, context)) yield `the value of ${name}`;
  if (action.shown && printsCredential(action) && !filters.some((one) => showsOnlyKeys(one) || showsOnlyStart(one))) {
    yield `a credential from \`${shellWords(action.argv)}\``;
  }
}

/** A file's name tells enough where its folder is not known, or where a glob goes on after it. */
function filesShownBy({ reads, unknown, unresolved, argv, shown, cwd }: Action): string[] {
  const inUnknownFolder = shown && unknown.some(({ kind }) => kind === "read") ? unresolved.map((at) => argv[at]) : [];
  return [
    ...reads.filter(({ shown }) => shown).map(({ path }) => path.replace(/(?<!\/)\.?\*$/, "")),
    ...inUnknownFolder.map((word) => resolvePath(cwd, word)),
  ];
}

function isMeantForSecrets(path: string): boolean {
  return /^\/etc\/g?shadow$|\/wp-config\.php$/.test(path) ||
    (isSecretFile(path) && !AS_OFTEN_HARMLESS.test(basename(path)) && !isSample(path));
}
