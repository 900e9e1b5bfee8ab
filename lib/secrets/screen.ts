// A quick look for secrets in a text, which comes before the thorough one. It errs on the side of yes.
import { ifVisible, readSmallText } from "../base/files.ts";
import { TOKEN } from "../ledger/redact.ts";
import type { Action } from "../shell/action.ts";
import type { Deadline } from "../base/errors.ts";

/** Where to look for the project's own secrets. What is found is remembered for each `event`. */
export interface SecretsContext {
  event: { cwd: string };
  tree(): { root: string };
  deadline: Deadline;
}

const TEXT_HINT =
  /PRIVATE KEY|Private-Lines|:\/\/[^\s/@]{6,300}@|(?:secret|token|pass|pwd|key|auth|credential|salt|bearer)[\w-]{0,30}[^\w\n]{1,30}(?:\w{1,10}(?: | ?= ?)["'`]?)?(?=[^\s"'(]{16})[^\s"'(]{0,30}\d/i;
const ENCODED_HINT = /(?<![A-Za-z0-9])(?:(?=[A-Za-z0-9]{26})[a-z]{0,9}[A-Z][A-Za-z]{0,30}\d|(?:[2-7][\da-f]){20})/;
const ENV_FILES = ["", ".local", ".development", ".development.local", ".production", ".production.local", ".test"];

const envFilesByEvent = new WeakMap<object, Map<string, [path: string, text: string][]>>();

/** The path and text of each env file in some folders: by default the project's root and the call's directory. */
export function envFiles(
  { event, tree }: SecretsContext,
  dirs: string[] = [tree().root, event.cwd],
): [path: string, text: string][] {
  const byDir = envFilesByEvent.get(event) ?? envFilesByEvent.set(event, new Map()).get(event)!;
  return [...new Set(dirs)].flatMap((dir) => {
    if (!byDir.has(dir)) {
      byDir.set(
        dir,
        envFileNames(dir).map((name) => [`${dir}/${name}`, readSmallText(`${dir}/${name}`, 200_000) ?? ""]),
      );
    }
    return byDir.get(dir)!;
  });
}

/** Listing a folder costs less than a failed look for each usual name, unless the folder is huge. */
function envFileNames(dir: string): string[] {
  if ((ifVisible(() => Deno.statSync(dir))?.size ?? Infinity) > 50_000) return ENV_FILES.map((end) => `.env${end}`);
  const entries = ifVisible(() => [...Deno.readDirSync(dir)]) ?? [];
  return entries.map(({ name }) => name).filter((name) => /^\.env|\.env$|^\.dev\.vars$/.test(name));
}

/** How a value reads inside hexadecimal, and inside base64 at each of the three offsets that it can have. */
export function encodedForms(value: string): string[] {
  const bytes = new TextEncoder().encode(value);
  const inBase64 = [0, 1, 2].map((skipped) => {
    const rest = bytes.subarray(skipped);
    return rest.subarray(0, rest.length - rest.length % 3).toBase64();
  });
  return [bytes.toHex(), bytes.toHex().toUpperCase(), ...inBase64].filter((form) => form.length >= 12);
}

/** Whether a text could hold a secret that is known by its shape. */
export function hasSecretShape(text: string): boolean {
  return TEXT_HINT.test(text) || (/[\w-]{18}/.test(text) && (ENCODED_HINT.test(text) || text.search(TOKEN) >= 0));
}

/** Whether a text could hold a secret, of the project's own or any other. */
export function mayHoldSecret(text: string, context: SecretsContext): boolean {
  if (!/\S{8}/.test(text)) return false;
  if (hasSecretShape(text)) return true;
  const mayBeEncoded = /[A-Z\d][a-z]{0,3}[A-Z\d][A-Za-z\d+/]{8}/.test(text);
  for (const [, settings] of envFiles(context)) {
    for (
      const [, password, whole] of settings.matchAll(
        /=\s?["']?(?:\w+:\/\/[^\s:@]*:([^\s@]{8,})@|([^\s"']{8,}|(?<=["'])[^\n"']{8,}))/g,
      )
    ) {
      const value = password ?? whole;
      if ([value, ...mayBeEncoded ? encodedForms(value) : []].some((form) => text.includes(form))) return true;
    }
  }
  return false;
}

/** Every string in a tool's input or output. */
export function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** Whether an action writes only what git holds already. */
export function restoresFiles({ git }: Action): boolean {
  return !!git && /^(?:reset|restore|checkout|switch|stash|merge|rebase|pull|revert|cherry-pick)$/.test(git.name);
}
