// The hook may not read the environment, so what a command would show of it is judged by names.
import type { EventContext } from "../../../lib/engine/gate.ts";
import { isSecretName } from "../../../lib/ledger/redact.ts";
import { isSecretVariable, knownSecrets } from "../../../lib/secrets/files.ts";
import { LIKELY_SECRETS } from "../../../lib/secrets/likely_variables.ts";
import type { Action } from "../../../lib/shell/action.ts";
import { dropsValues, leavesLines, showsOnlyStart } from "./filters.ts";
import { TELLING_LENGTH } from "./traces.ts";

const VALUE = "q7";
const GENERATOR =
  /\bopenssl rand|uuid|\/dev\/u?random|\$RANDOM|\b(?:pwgen|mkpasswd)\b|randomBytes|token_(?:hex|urlsafe)/i;

/** Whether some filter keeps every secret out of a listing of the environment. */
export async function hidesSecrets(filters: Action[], context: EventContext): Promise<boolean> {
  if (filters.some(dropsValues)) return true;
  const own = knownSecrets(context).flatMap(({ name }) => name ? `${name}=` : []);
  const secrets = [...LIKELY_SECRETS, ...own].map((start) => `${start}${VALUE}\n`).join("");
  for (const filter of filters) {
    const words = filter.argv.slice(1).join(" ").match(/\w{3,}/g) ?? [];
    const namesSecret = words.some((word) => isSecretName(word.toUpperCase()) && !/^SSH_AUTH/i.test(word));
    // What the filter looks for lies between secrets, where lines of context would show them.
    const listing = secrets + words.map((word) => `${word}=\n`).join("") + secrets;
    if (!namesSecret && (await filter.narrow?.(listing))?.includes(VALUE) === false) return true;
    if (!leavesLines(filter)) break;
  }
  return false;
}

/** The inherited variables with secrets of which an action would show a telling part, after `filters`. */
export async function shownSecretVariables(
  action: Action,
  filters: Action[],
  context: EventContext,
): Promise<string[]> {
  const names = action.shownVariables?.filter((name) => isInheritedSecret(name, context) && !isCutShort(name, action));
  if (!names?.length || filters.some(showsOnlyStart)) return [];
  return await hidesRequest(action, filters, context) ? [] : names;
}

/** Whether a variable that a call inherits would hold a secret. One that the call makes up first is a throwaway. */
export function isInheritedSecret(name: string, context: EventContext): boolean {
  if (!isSecretVariable(name, context)) return false;
  const { command = "" } = context.event.tool!;
  const settings = [...command.matchAll(/\b(\w+)=["']?((?:\$\(|\$RANDOM|`)[^\n;&]{0,300})/g)]
    .filter(([, assigned]) => assigned === name);
  return !settings.length || command.slice(0, settings[0].index).includes(`$${name}`) ||
    !settings.every(([, , value]) => GENERATOR.test(value) && !value.includes(name));
}

/** `${KEY:0:4}` and `${KEY: -4}` tell keys apart. */
function isCutShort(name: string, { argv }: Action): boolean {
  const uses = [...argv.join(" ").matchAll(/\$\{?(\w+)(?::(?:0?:| -)(\d+)\})?/g)].filter(([, used]) => used === name);
  return uses.length > 0 && uses.every(([, , kept]) => Number(kept) < TELLING_LENGTH);
}

/** Whether a filter takes the request out of what `curl -v` tells on standard error. */
async function hidesRequest({ program, argv }: Action, [filter]: Action[], { event }: EventContext): Promise<boolean> {
  if (program !== "curl" || !/2>&1\s*\||\|&/.test(event.tool!.command!)) return false;
  const sent = ["GET /$PATH HTTP/1.1", "Authorization: Basic $USER", ...argv.filter((word) => word.includes("$"))];
  const request = sent.map((line) => `> ${line.replaceAll(/\$\{?\w+/g, VALUE)}\n`).join("");
  return (await filter?.narrow?.(request))?.includes(VALUE) === false;
}
