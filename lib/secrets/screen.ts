// A quick look for secrets in a text, which comes before the thorough one. It errs on the side of yes.
import { ifVisible, readSmallText, visibleIn } from "../base/files.ts";
import { URL_PASSWORD } from "../ledger/redact.ts";
import { tokensIn } from "../ledger/tokens.ts";
import type { Deadline } from "../base/errors.ts";

/** Where to look for the project's own secrets. What is found is remembered for each `event`. */
export interface SecretsContext {
  event: { cwd: string };
  tree(): { root: string };
  deadline: Deadline;
}

/** What keys, tokens and their encodings are made of. */
const LONG_RUN = /[\w+/=.~!@#$%^&*-]{16,}/g;
const NO_WORD = /\d|(?:[A-Z][a-z]{0,9}){4}|(?:[A-Za-z]+[^A-Za-z]+){9}|[a-z]{24}|[A-Z]{24}/;
/** Those that a project already has for other scanners count too. */
const MARKS =
  /gatekit:allow|gitleaks:allow|trufflehog:ignore|secretlint-disable-(?:next-)?line|pragma: allowlist (?:nextline )?secret/;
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
  const entries = visibleIn(dir);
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

/** Whether a text has a mark for a made-up secret anywhere. */
export function hasMark(text: string): boolean {
  return MARKS.test(text);
}

/** Whether a text could hold a secret that is known by its shape. It knows no names or issuers of its own. */
export function hasSecretShape(text: string): boolean {
  if (text.includes("://") && text.search(URL_PASSWORD) >= 0) return true;
  const runs = text.match(LONG_RUN);
  if (!runs) return false;
  return runs.some((run) => run.length > 200 || NO_WORD.test(run)) || !tokensIn(text).next().done;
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
