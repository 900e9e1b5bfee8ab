import { readSmallText } from "../base/files.ts";
import { roughHunks } from "../base/hunk.ts";
import { basename, dirname, isWithin, relativeTo } from "../base/path.ts";
import { isSecretName } from "../ledger/redact.ts";
import { findSecrets, isSearchedByLine, type Secret, withoutOverlaps } from "./detect.ts";
import { markedIn } from "./marks.ts";
import { isEnvFile, isKeyStore, isSample, isSecretFile } from "./names.ts";
import { envFiles, hasMark, type SecretsContext } from "./screen.ts";
import { isPlaceholder, looksRandom } from "./values.ts";

/** One `name=value` of an env, INI, YAML, JSON, TOML or XML file, or of `.netrc`. */
export interface Setting {
  name: string;
  value: string;
  at: number;
}

const SETTING =
  /(?<![\w.-])([A-Za-z_][\w.-]{0,80})(?:["']?[ \t]{0,40}[=:][ \t]{0,40}|(?<=password)[ \t]|>)(?:"([^"\n]{0,8000})"|'([^'\n]{0,8000})'|((?![{[])[^\s<]*))/dg;

/** A shorter value is not recognised outside its own file. */
const SHORTEST = 8;
const TEMPLATES = [".env.example", ".env.sample", ".env.template", ".env.dist"];
const PUBLIC_NAME =
  /public|publishable|(?:^|[_.-])(?:id|sha|hash|commit|rev|version|fingerprint|lineage)$|certificate|Id$/i;
const ONLY_WORD = /^[^\s=:#{[]{8,}={0,2}(?=\s*$)/g;
const LAST_FIELD = /(?<=:)[^:\s]+(?=\r?$)/gm;
const IN_URL = /(?<=:\/\/[^\s/:@]{0,100}:)[^\s/@]{6,200}(?=@)/g;

/** The settings in a text. */
export function settingsOf(text: string): Setting[] {
  return Array.from(text.matchAll(SETTING), (match) => {
    const group = [2, 3, 4].find((index) => match[index] !== undefined)!;
    return { name: match[1], value: match[group], at: match.indices![group]![0] };
  });
}

/** The secrets in a file that is there to hold them. What the template beside it also says is no secret. */
function secretsInSecretFile(path: string, text: string): Secret[] {
  if (isKeyStore(path)) return text ? [{ what: "a key store", value: text, at: 0 }] : [];
  const settings = settingsOf(text);
  const named = settings.filter(({ name, value }) => {
    if (value.length < 6 || isPlaceholder(value) || /^(?:[.~]{0,2}\/[\w./-]*|\d{1,7}|\w+:\/\/[^@]*)$/.test(value)) {
      return false;
    }
    // Labels and descriptions also go by such names as `forgotPassword`.
    if (/\s|[^ -~]/.test(value) && !isEnvFile(path)) return false;
    return isSecretName(name) || (value.length >= 20 && looksRandom(value) && !PUBLIC_NAME.test(name));
  });
  const isPem = text.includes("-----BEGIN ");
  const found = withoutOverlaps([
    ...named.filter(({ name }) => !isPem || isSecretName(name)).map((one) => ({ ...one, what: one.name })),
    ...findSecrets(text),
    ...bareValues(path, text),
  ]);
  let next = 0;
  for (const secret of found) {
    while (settings[next + 1]?.at <= secret.at) next++;
    const holder = settings[next];
    if (holder?.at <= secret.at && secret.at < holder.at + holder.value.length) secret.name ??= holder.name;
  }
  if (!found.length || !isEnvFile(path)) return found;
  const templates = TEMPLATES.map((name) => readSmallText(`${dirname(path)}/${name}`) ?? "").join("\n");
  const isPublic = new Set(settingsOf(templates).map(({ value }) => value));
  for (const { value } of findSecrets(templates)) isPublic.delete(value);
  return found.filter(({ value }) => !isPublic.has(value));
}

/** Passwords that go by their place, not by a name. */
function bareValues(path: string, text: string): Secret[] {
  const name = basename(path).toLowerCase();
  let place = ONLY_WORD;
  if (name === ".pgpass" || name === ".htpasswd") place = LAST_FIELD;
  else if (name === ".git-credentials" || isEnvFile(path)) place = IN_URL;
  return Array.from(text.matchAll(place), ({ 0: value, index: at }) => ({ what: "a password", value, at }))
    .filter(({ value }) => !isPlaceholder(value));
}

const knownByEvent = new WeakMap<object, Secret[]>();

/** The secrets in the project's own env files that are distinct enough to be recognised anywhere. */
export function knownSecrets(context: SecretsContext): Secret[] {
  if (!knownByEvent.has(context.event)) {
    const known = envFiles(context).filter(([path]) => isEnvFile(path) && !/\.(test|ci)$/.test(path))
      .flatMap(([path, text]) =>
        secretsInSecretFile(path, text).map((secret) => ({
          ...secret,
          what: `${secret.name ? `the value of ${secret.name}` : secret.what} from ${basename(path)}`,
        }))
      );
    const isDistinct = ({ value }: Secret) => value.length >= (/^[a-z_-]+$|^\d+$/.test(value) ? 20 : SHORTEST);
    knownByEvent.set(context.event, known.filter(isDistinct).slice(0, 200));
  }
  return knownByEvent.get(context.event)!;
}

/** The secrets in `text`, judged as the content of the file at `path`, less those marked as made up. */
export function secretsInFile(path: string, text: string, context: SecretsContext): Secret[] {
  const all = candidatesInFile(path, text, context), marked = markedInFile(path, text, all);
  return all.filter((secret) => !marked.has(secret));
}

/** The secrets that `after` marks as made up and `before` does not. The person is to be told of them. */
export function newlyMarked(path: string, after: string, before: () => string, context: SecretsContext): Secret[] {
  const marked = (text: string) =>
    hasMark(text) ? [...markedInFile(path, text, candidatesInFile(path, text, context))] : [];
  const found = marked(after), had = new Set(found.length ? marked(before()).map(({ value }) => value) : []);
  return found.filter(({ value }) => !had.has(value));
}

/** No mark counts in a file that is there to hold secrets, or one comment would open it to reading. */
function markedInFile(path: string, text: string, secrets: Secret[]): Set<Secret> {
  return markedIn(text, secrets.length && isSecretFile(path) ? [] : secrets);
}

function candidatesInFile(path: string, text: string, context: SecretsContext): Secret[] {
  context.deadline();
  if (!text) return [];
  const { root } = context.tree();
  const sample = isWithin(root, path)
    ? isSample(relativeTo(root, path))
    : /\/(node_modules|site-packages)\//.test(path);
  const anywhere = findSecrets(text, { known: knownSecrets(context), sample });
  const isStrict = isSecretFile(path) && (!sample || isKeyStore(path)) && !/\.env\.(test|ci)$/.test(path);
  return isStrict ? withoutOverlaps([...secretsInSecretFile(path, text), ...anywhere]) : anywhere;
}

/** The secrets in a text that is no file's content, the project's own among them. */
export function secretsInText(text: string, context: SecretsContext): Secret[] {
  return text.length < SHORTEST ? [] : findSecrets(text, { known: knownSecrets(context) });
}

/** Whether a variable would hold a secret, by its name or because an env file of the project gives it one. */
export function isSecretVariable(name: string, context: SecretsContext): boolean {
  return isSecretName(name) || knownSecrets(context).some((secret) => secret.name === name);
}

/** False only if `after` holds no secret that `before` lacks. Where it can, it searches just the new lines. */
export function mayAddSecret(path: string, after: string, before: string, context: SecretsContext): boolean {
  if (!before || isSecretFile(path) || hasMark(before) || !isSearchedByLine(after)) return true;
  const hunks = [...roughHunks(before.split("\n"), after.split("\n"))];
  const old = new Set(hunks.flatMap(({ removed }) => removed));
  const added = hunks.flatMap(({ added }) => added).filter((line) => !old.has(line));
  return candidatesInFile(path, added.join("\n"), context).length > 0;
}

/** The secrets that `after` holds and `before` does not. */
export function addedSecrets(path: string, after: string, before: () => string, context: SecretsContext): Secret[] {
  const found = secretsInFile(path, after, context);
  if (!found.length) return found;
  const had = new Set(secretsInFile(path, before(), context).map(({ value }) => value));
  return found.filter(({ value }) => !had.has(value));
}
