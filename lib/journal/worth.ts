// What a file's name says of its worth, where git has no say.
import type { IgnoreRules } from "../git/ignore.ts";
import { parentOf } from "../git/paths.ts";

/** Folders that only tools fill, whether or not an ignore rule names them. */
const TOOL_FOLDERS = new Set(
  ("node_modules bower_components __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .nox .venv .next .nuxt " +
    ".svelte-kit .turbo .parcel-cache .nyc_output .gradle .dart_tool .cache .gatekit").split(" "),
);
const TOOL_FILES =
  /\.(py[co]|log|o|class|tsbuildinfo|sw[op]|rej|orig|pid)$|^(\.DS_Store|Thumbs\.db|nohup\.out|\.eslintcache)$/;

/** Ignored folders that a build, a test run or an install brings back, whatever the names in them. */
const OUTPUT_FOLDERS = new RegExp(
  "^\\.?(dist|build|_build|out|output|target|bin|obj|lib|coverage|htmlcov|vendor|deps|_?site|public|gen|generated|" +
    "v?env|te?mp|logs?|pods|yarn|pnpm-store|terraform|test-results|\\S*(cache|reports?|egg-info)|(dist|build)-\\S*)$",
  "i",
);
/** Ignored folders that people, or a running application, fill. */
const DATA_FOLDERS =
  /^[._]?(\w*data|db|uploads?|media|storage|backups?|notes|private|secrets?|certs?|keys|local|drafts)$/i;

const SECRETS_AND_DATA = new RegExp(
  "^\\.env(rc)?(\\.|$)|\\.env$|^\\.(dev\\.vars|npmrc|pypirc|netrc)$|^id_(rsa|ecdsa|ed25519)|secret|credential|" +
    "\\.(sqlite3?|db|duckdb|rdb|pem|key|p12|pfx|jks|keystore|tfstate|tfvars)$",
  "i",
);
const SETTINGS_AND_NOTES =
  /(^|[._-])(local|override|private)([._-]|$)|^(config|settings)\.|^(notes|todo)\b|\.(md|sql|dump|ipynb)$/i;
const DOCUMENTS_AND_SCRIPTS = /\.(txt|csv|tsv|xlsx?|docx?|pptx?|od[tsp]|psd|drawio|excalidraw|http|sh|ps1|py|patch)$/i;
const PERSONAL_FOLDERS = /^[._]?(scratch\w*|playground|experiments?|wip|personal|plans|todos?|research|vscode)$/i;

/** Whether a file or folder is a tool's product, by its path from the top of its tree. */
export function isToolMade(path: string): boolean {
  const names = path.split("/");
  return names.some((name) => TOOL_FOLDERS.has(name)) || TOOL_FILES.test(names.at(-1)!);
}

/** Whether an untracked folder is a tool's cache or a virtual environment, whatever its name, by what it `has`. */
export function isCacheFolder(has: (name: string) => boolean): boolean {
  return ["CACHEDIR.TAG", "pyvenv.cfg"].some(has);
}

/** Whether an ignored folder of this name holds only what can be made again. */
export function isOutputFolder(name: string): boolean {
  return OUTPUT_FOLDERS.test(name);
}

/** Whether an ignored file is one that no build brings back. `path` starts at its outermost ignored folder. */
export function isHandMade(path: string): boolean {
  const folders = path.split("/"), name = folders.pop()!;
  if (folders.some(isOutputFolder)) return false;
  return holdsSecretsOrData(name) || SETTINGS_AND_NOTES.test(name) ||
    folders.some((folder) => DATA_FOLDERS.test(folder));
}

/** Whether an ignored file is worth a copy, which takes less certainty than stopping a call does. */
export function mayBeHandMade(path: string): boolean {
  const folders = path.split("/"), name = folders.pop()!;
  if (folders.some(isOutputFolder)) return false;
  return isHandMade(databaseOf(path) ?? path) || DOCUMENTS_AND_SCRIPTS.test(name) ||
    folders.some((folder) => PERSONAL_FOLDERS.test(folder));
}

/** The SQLite database whose latest rows, or unfinished transaction, a file holds. */
export function databaseOf(path: string): string | undefined {
  return /^(.*\.(?:sqlite3?|db))-(?:wal|journal)$/i.exec(path)?.[1];
}

/** Whether this is the name of a file of keys or of a database. */
export function holdsSecretsOrData(name: string): boolean {
  return SECRETS_AND_DATA.test(name);
}

/** Whether this is the name of a package manager's lock file. */
export function isLockFile(name: string): boolean {
  return /^(package-lock\.json|pnpm-lock\.yaml|bun\.lockb|go\.sum|\w+\.lock)$/.test(name);
}

/** An ignored path from its outermost ignored folder on. A folder whose content is ignored (`dist/*`) counts as one. */
export function ignoredPart(path: string, rules: IgnoreRules): string {
  let top = parentOf(path);
  while (top && rules.ignores(`${top}/\0`, false)) top = parentOf(top);
  return top ? path.slice(top.length + 1) : path;
}
