// Every ledger line passes through here, so the patterns are bounded and one small test guards the large ones.
import { tokensIn } from "./tokens.ts";

/** What stands in for a secret. */
export const REDACTED = "[redacted]";

/**
 * True of any text, in lower case, that could hold a key, a credential in a URL or a secret-sounding
 * assignment. A pattern that ignores case takes far longer to compile.
 */
const SECRET_HINT =
  /(?:secret|token|pass|pwd|key|auth|credential|salt)[\w-]{0,30}\\?["'\]]{0,2} {0,20}[:=>]|[\w-]{20}|key( block)?-|:\/\/[^\s/@]{1,200}@|bearer /;

/** The password in a URL, after all that comes before it. */
export const URL_PASSWORD: RegExp = /(:\/\/[^\s/:@"'`]{0,100}:)([^\s/@"'`]{1,200})(?=@[\w[$-])/g;

/** The value of an HTTP header that authenticates, after all that comes before it. */
export const AUTHORIZATION: RegExp =
  /(\bAuthorization["']?[:=] ?["']?(?:(?:Bearer|Basic|token) )?|\bBearer )([\w.~+/=-]{8,})/gi;

/** A name that holds a secret-sounding word, the sign, the opening quote and the value. */
export const ASSIGNMENT: RegExp =
  /(?<![\w-])([\w-]{0,40}?(?:secret|token|pass|pwd|key|auth|credential|salt)[\w-]{0,30})(\\?["'\]]{0,2} {0,20}(?:(?:: ?\w{1,10} )?=>?|:=?|>(?=[^\s<]{1,200}<\/)) {0,20})(\\?["'`]|)((?<=["'`])[^\s"'`\\]+|[^\s"'`\\,;&|<>)]+)/gi;

const PRIVATE_KEY = /(-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----)(?:[\w\s+/=\\:,]|-(?!-)){16,}/g;
const COMMAND_HINT = /-(?:-(?:pass|token|secret|api|auth|access|client|user)|[pua]\b|p\S)|password |cookie:/;
const VALUE = String
  .raw`(?!["']?[$<\`-]|(?:is|was|and|or|to|in|for|flag|option)\b)("[^"\n]{1,200}"|'[^'\n]{1,200}'|[^\s"';&|)]+)`;
const ON_COMMAND_LINE = [
  String.raw`\s--(?:password|passwd|pass|passphrase|(?:auth-|access-)?token|api-?key|client-secret|secret-string) +`,
  String.raw`\b(?:mysql\w{0,8}|mariadb[\w-]{0,8}) (?:[^\n;&|]{0,200} )?-p`,
  String.raw`\b(?:(?:docker|podman|az|registry) login|sshpass|mongo\w{0,8}) (?:[^\n;&|]{0,200}? )??-p +`,
  String.raw`\bredis-cli (?:[^\n;&|]{0,200} )?-a +`,
  String.raw`\bcurl (?:[^\n;&|]{0,200} )?(?:-u|--user)[ =]?["']?[\w.@-]{0,100}:`,
  String.raw`\blogin \S{1,100}\s{1,9}password +|\bCookie: ?[\w-]{1,50}=|\bPASSWORD (?=')`,
].join("|");
const COMMAND_SECRET = new RegExp(`(${ON_COMMAND_LINE})${VALUE}`, "g");
const RANDOM_SETTING =
  /\b(?!\w{0,40}(?:SHA|HASH|COMMIT|REV|ID)\d{0,3}=)([A-Z][A-Z0-9_]{1,40}=["']?)(?=[a-z]{0,20}[A-Z\d])[A-Za-z0-9+]{20}[\w+/=-]*/g;

const SECRET_WORD =
  /(?:secret|token|passw(?:or)?d|passphrase|credentials?|apikey)_|_(?:pass|auth|salt|pat)_$|[a-z]_pwd_$|_(?:api|access|private|auth|signing|encryption|master|licen[cs]e|client|account|app|service|session|admin|deploy|role)_key_/;
const NOT_THE_SECRET =
  /_(?:public|publishable|pub|max|next|page|continuation|csrf|use|has|is)_|_(?:ur[li]|file|path|dir|name|ids?|arn|type|kind|len|length|size|count|limit|ttl|expir[a-z]+|in|at|lifetime|timeout|header|endpoint|enabled|required|helper|provider|store|prefix|regexp?|pattern|field|label|hash|digest|policy|mode|env|var|ref|address|algorithm|version|chars|issuer|audience|stdin|command|cmd|application_credentials)_$/;

const concealed = new Set<string>();

/** Whether a variable, key or option of this name would hold a secret. */
export function isSecretName(name: string): boolean {
  const words = `_${name.replace(/([a-z0-9])([A-Z])/g, "$1_$2").replace(/^[-_]+/, "").replace(/[-.]/g, "_")}_`;
  const isKeyVariable = /^[A-Z0-9_]+(?<!CACHE|SORT|PRIMARY|FOREIGN|PARTITION|STORAGE|SITE|GPG|ANON)_KEY$/.test(name);
  return (isKeyVariable || SECRET_WORD.test(words.toLowerCase())) && !NOT_THE_SECRET.test(words.toLowerCase());
}

/** Has `redact` take out a value that no pattern would know, for the rest of this process. */
export function conceal(value: string): void {
  if (value.length >= 8 && concealed.size < 200) concealed.add(value);
}

/** Replaces what looks like a secret, so that messages and the ledger never repeat one. All else stays as it is. */
export function redact(text: string): string {
  for (const value of concealed) text = text.replaceAll(value, REDACTED);
  if (text.length < 8) return text;
  const lower = text.toLowerCase();
  if (COMMAND_HINT.test(lower)) text = text.replace(COMMAND_SECRET, `$1${REDACTED}`);
  // A session's id is in every line, and is not worth compiling the large patterns for.
  if (/^(?:[\da-f-]{36}|toolu_\w+)$/.test(text)) return text;
  if (!SECRET_HINT.test(lower)) return withoutTokens(text);
  return withoutTokens(text.replace(PRIVATE_KEY, `$1${REDACTED}`))
    .replace(URL_PASSWORD, (all, start, value) => /^[$<{%]/.test(value) ? all : start + REDACTED)
    .replace(AUTHORIZATION, (all, start, value) => /^.[a-z]+\.?$/.test(value) ? all : start + REDACTED)
    .replace(ASSIGNMENT, redactAssignment)
    .replace(RANDOM_SETTING, `$1${REDACTED}`);
}

function withoutTokens(text: string): string {
  let kept = "", done = 0;
  for (const { at, value, body } of [...tokensIn(text)].sort((a, b) => a.at - b.at)) {
    // A prefix with words after it is a name.
    if (!/[A-Z\d]|[a-z]{30}/.test(body) || at + value.length <= done) continue;
    kept += text.slice(done, at) + REDACTED;
    done = at + value.length;
  }
  return kept + text.slice(done);
}

function redactAssignment(_all: string, name: string, sign: string, quote: string, value: string): string {
  const isCode = /^[$<{[(.*^~]|^\/.*\/|^(?:true|false|null|none|undefined|\d{1,5})$/i.test(value) ||
    (!quote && /^[\w.]+[([]|^[a-z_]+\.[a-z_.]+$/i.test(value));
  const isSetting = sign === "=" && value.length > 3 && value !== name;
  const isLiteral = value.length > 5 && (quote !== "" || (sign !== ":" && /\d|^[A-Z]{12,}$/.test(value)));
  if (isSecretName(name) && !isCode && (isSetting || isLiteral)) return name + sign + quote + REDACTED;
  // The value may itself hold an assignment, as a URL's query does.
  return name + sign + quote + value.replace(/((?:token|secret|password|key)=)[\w%+/.-]{8,}/gi, `$1${REDACTED}`);
}
