import { ASSIGNMENT, AUTHORIZATION, isSecretName, URL_PASSWORD } from "../ledger/redact.ts";
import { tokensIn } from "../ledger/tokens.ts";
import { encodedForms } from "./screen.ts";
import { isMadeUp, isPlaceholder, isTyped, looksRandom } from "./values.ts";

/** A secret in a text. */
export interface Secret {
  /** What it is, in words that can be shown: `a GitHub token`. */
  what: string;
  /** The text that must not be shown. */
  value: string;
  /** Where `value` starts. */
  at: number;
  /** Only the name beside it and its randomness speak for it. */
  guessed?: boolean;
  /** It has the format of a token that a service issues. */
  issued?: boolean;
  /** One of the project's own env files holds it. */
  known?: boolean;
  /** The setting that holds it, in a file of settings. */
  name?: string;
}

/** What is known of a text before it is searched. */
export interface Surroundings {
  /** Secrets that count wherever they appear. */
  known?: readonly Secret[];
  /** The text is a test or a document, where only what cannot be made up counts. */
  sample?: boolean;
}

/** How issuers that no table knows mark their keys: `acme_sk_`, `acme-api-`, `key_live_`. */
const PREFIXED =
  /(?<![\w./-])(?:[a-z][a-z\d]{1,14}[_-]){0,2}?(?:[a-z]{0,4}sk|pat|api|api_?key|key|tok|token|secret|live|prod)[_-](?:[a-z\d]{1,8}[_-])?([A-Za-z\d]{20}[\w-]*)(?![\w./])/g;
const PRIVATE_KEY =
  /(-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:[\s"'+,]|\\[rn]|[A-Z][\w-]{1,20}: [^\n\\]{1,80}(?=[\n\\])){1,200}|Private-Lines: \d+\s+)([A-Za-z0-9+/]{16}(?:[A-Za-z0-9+/=\s"',]|\\[rn])*)/g;
const LOCAL_HOST =
  /^@(?:localhost|127\.|0\.0\.0\.0|\[::1|[\w-]+(?![\w.-])|[\w.-]{0,60}\b(?:example|test|invalid|local)\b)/;
/** Web tokens, which are judged by their shape, and public keys, test keys, addresses and hashes. */
const NOT_GUESSED = /^(eyJ|pk_|[sr]k_test_|0x|sha\d+-|\$2[aby]\$)/;
const ENCODED = /(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{26,}(?:(?<=[A-Za-z0-9+/]{60})\r?\n[A-Za-z0-9+/]{4,}){0,200}={0,2}/g;
/** The signs of the only secrets that run over several lines: a private key, and an encoding that is wrapped. */
const SPANNING = /PRIVATE KEY|Private-Lines|\n(?<=[A-Za-z0-9+/]{60}\r?\n)/;

/** Whether each line of a text can be searched alone, with the same result. */
export function isSearchedByLine(text: string): boolean {
  return !SPANNING.test(text);
}

/** The secrets in a text, in order and without overlaps. Takes time in proportion to its length. */
export function findSecrets(text: string, { known = [], sample = false }: Surroundings = {}): Secret[] {
  return withoutOverlaps([
    ...occurrences(text, known),
    ...plainSecrets(text, sample),
    ...encodedSecrets(text, known, sample),
  ]);
}

/** Sorts secrets by position, and of those that overlap keeps the first, stretched over the others. */
export function withoutOverlaps(secrets: Secret[]): Secret[] {
  const kept: Secret[] = [];
  for (const secret of secrets.toSorted((a, b) => a.at - b.at)) {
    const last = kept.at(-1);
    const shared = last ? last.at + last.value.length - secret.at : 0;
    if (!last || shared <= 0) kept.push({ ...secret });
    else {
      last.value += secret.value.slice(shared);
      last.guessed &&= secret.guessed;
      last.issued ||= secret.issued;
      last.known ||= secret.known;
      last.name ??= secret.name;
    }
  }
  return kept;
}

function* occurrences(text: string, known: readonly Secret[]): Generator<Secret> {
  for (const { value, what } of known) {
    for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length)) {
      yield { what, value, at, known: true };
    }
  }
}

function* plainSecrets(text: string, sample: boolean): Generator<Secret> {
  yield* tokens(text, sample);
  yield* privateKeys(text, sample);
  yield* urlPasswords(text, sample);
  if (!sample) yield* guesses(text);
}

function isReal(value: string, sample = false): boolean {
  return !isPlaceholder(value) && !(sample && isMadeUp(value));
}

/** The secret that the last group of a match holds. */
function secretIn(match: RegExpExecArray, what: string, guessed?: boolean): Secret {
  const value = match.at(-1)!;
  return { what, value, at: match.index + match[0].length - value.length, guessed };
}

function* tokens(text: string, sample: boolean): Generator<Secret> {
  for (const { what, value, at, body } of tokensIn(text)) {
    if (isPlaceholder(value) || !isGenerated(body) || (sample && isMadeUp(body))) continue;
    if (/^eyJ.*\./.test(value) && (sample || isDemoWebToken(value))) continue;
    // Any prefix turns up by chance inside an encoded picture.
    if (!/^[A-Za-z\d+/]{59}[+/]$/.test(text.slice(Math.max(0, at - 60), at))) yield { what, value, at, issued: true };
  }
}

function* privateKeys(text: string, sample: boolean): Generator<Secret> {
  for (const match of text.matchAll(PRIVATE_KEY)) {
    const secret = secretIn(match, "a private key");
    let end = secret.value.length;
    while (/[\s"',\\]/.test(secret.value[end - 1]) || secret.value[end - 2] === "\\") end--;
    const value = secret.value.slice(0, end);
    const isCutShort = /^\s*(\.{3}|…)/.test(text.slice(secret.at + end, secret.at + end + 9));
    if (!isCutShort && (value.length > 200 || isReal(value, sample))) yield { ...secret, value };
  }
}

function* urlPasswords(text: string, sample: boolean): Generator<Secret> {
  for (const match of text.matchAll(URL_PASSWORD)) {
    const [all, start, password] = match, end = match.index + all.length;
    if (!isReal(password, sample) || password.length < 6 || start === `://${password}:`) continue;
    const isWords = /^[a-z_-]+$/.test(password) || /[{}()[\]<>]/.test(password);
    const mayBeHarmless = sample || isWords || LOCAL_HOST.test(text.slice(end, end + 80));
    if (!mayBeHarmless || looksRandom(password)) yield secretIn(match, "a password in a URL");
  }
}

function* guesses(text: string): Generator<Secret> {
  for (const match of text.matchAll(AUTHORIZATION)) {
    const [, , value] = match;
    if (isReal(value) && looksRandom(value) && !value.startsWith("eyJ")) {
      yield secretIn(match, "an Authorization header", true);
    }
  }
  for (const { 0: value, 1: body, index: at } of text.matchAll(PREFIXED)) {
    const isPublic = NOT_GUESSED.test(value) || /^(?:\w*[_-])?(?:pk|pub\w*|cache|test)[_-]/.test(value);
    if (!isPublic && isReal(value) && looksRandom(body)) yield { what: "an API token", value, at, guessed: true };
  }
  for (const match of text.matchAll(ASSIGNMENT)) {
    const [, name, , , value] = match;
    if (value.length < 16 || !isSecretName(name) || NOT_GUESSED.test(value)) continue;
    if (isReal(value) && looksRandom(value)) yield secretIn(match, `a value for ${name}`, true);
  }
}

/** `sk-learn-compatible-estimators` and `hf_hubDownloadOptions` have a token's prefix, and words after it. */
function isGenerated(body: string): boolean {
  if (isTyped(body)) return false;
  return looksRandom(body) || (/[A-Za-z0-9]{16}/.test(body) && /\d\D+\d|\d{4}|[A-Z]{8}/.test(body));
}

/** The tokens that manuals print, and Supabase's keys for browsers and for local use. */
function isDemoWebToken(token: string): boolean {
  return /John Doe|1234567890|"anon"|demo|example/.test(fromBase64(token.split(".")[1]));
}

function* encodedSecrets(text: string, known: readonly Secret[], sample: boolean): Generator<Secret> {
  const forms = known.flatMap(({ value, what }) =>
    encodedForms(value).map((form) => ({ what: `${what}, encoded`, value: form, at: 0 }))
  );
  yield* occurrences(text, forms);
  for (const { 0: value, index: at } of text.matchAll(ENCODED)) {
    const run = value.replace(/\s/g, "");
    const decode = /^([\da-f]{2})+$/i.test(run.slice(0, 200)) ? fromHex : fromBase64;
    // Hashes and images decode to noise, which their start already shows.
    if (!/^[\t\n\r -~]{15,}$/.test(decode(run.slice(0, 40)))) continue;
    const decoded = decode(run);
    const [inner] = [...occurrences(decoded, known), ...plainSecrets(decoded, sample)];
    if (inner) yield { ...inner, what: `${inner.what}, encoded`, value, at };
  }
}

function fromBase64(text: string): string {
  const plain = text.replaceAll("-", "+").replaceAll("_", "/").replace(/=+$/, "");
  // The first use of `atob` takes a millisecond.
  return new TextDecoder().decode(Uint8Array.fromBase64(plain.length % 4 === 1 ? plain.slice(0, -1) : plain));
}

function fromHex(text: string): string {
  return text.replace(/../g, (pair) => String.fromCharCode(parseInt(pair, 16)));
}
