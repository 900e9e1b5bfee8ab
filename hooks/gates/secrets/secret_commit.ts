import type { FileChange } from "../../../lib/base/change.ts";
import { decodeText, lstat, readSmallText } from "../../../lib/base/files.ts";
import { dirname, isWithin, relativeTo, resolvePath } from "../../../lib/base/path.ts";
import { shellWords } from "../../../lib/base/quote.ts";
import { type Finding, type GateBody, gateBody, type GateContext } from "../../../lib/engine/gate.ts";
import { IgnoreRules } from "../../../lib/git/ignore.ts";
import { compilePathspec } from "../../../lib/git/pathspec.ts";
import { MARK } from "../../../lib/secrets/marks.ts";
import { isEnvFile, isSecretFile } from "../../../lib/secrets/names.ts";
import { EXCEPT, isExcepted } from "./options.ts";
import { mayAddSecret, secretsInFile } from "../../../lib/secrets/files.ts";
import { envFiles, mayHoldSecret } from "../../../lib/secrets/screen.ts";
import { describe, lineSpans } from "./wording.ts";
import type { Delete, GitCall, Write } from "../../../lib/shell/action.ts";
import { has, wordsOf } from "../../../lib/shell/git/command_line.ts";
import { Timeline } from "../../../lib/simulate/timeline.ts";
import { takenBy, type TakenFile } from "../../../lib/simulate/git/staging.ts";

type Context = GateContext<{ except: string[] }>;

interface Problem {
  text: string;
  line?: number;
}

/** Files that are personal by convention. Others, such as `.env.production`, are often committed without secrets. */
const PERSONAL_ENV_FILE = /\/\.env(?:(?:\.[\w-]+)?\.local)?$/i;
/** How files start that git-crypt, OpenSSL (as under transcrypt) and age have encrypted. */
const CIPHERTEXT = ["\0GITCRYPT\0", "U2FsdGVkX1", "age-encryption.org/", "-----BEGIN AGE ENCRYPTED"]
  .map((start) => decodeText(new TextEncoder().encode(start)));
const MAX_FINDINGS = 5;

/** Stops `git add` and `git commit` when what they would really take adds a secret. */
export const gate: GateBody = gateBody({
  description: "Secrets are not staged or committed.",
  why: "`git add -A` takes whatever lies around, and a secret that is pushed has to be replaced.",
  turnOff: "If another scanner already checks each commit.",
  options: EXCEPT,
  catches: ["git add -f .env", "git add --force . && git commit -m all", "cp .env config.txt && git add -A"],
  spares: ["git add -A && git commit -m 'Read the key from .env'", "git add .env.example"],
  async *check(context) {
    const actions = await context.actions(), reported = new Set<string>(), passed = new Map<string, TakenFile>();
    const timeline = new Timeline({ home: context.project.home, deadline: context.deadline });
    const ignoreFile = `${context.tree().root}/.gitignore`;
    let ignoreChange: Write | Delete | undefined;
    for (const action of actions) {
      const changes = await takenBy(actions, action, timeline);
      const ignored = action.git ? await ignoredEnvFiles(action.git, ignoreChange, context) : [];
      for (const file of [...changes.filter(({ after }) => after), ...ignored]) {
        if (reported.has(file.path) || reported.size >= MAX_FINDINGS) continue;
        const key = `${action.git!.name} ${file.path}`, earlier = passed.get(key);
        const problem = earlier && await onlyGainsPlainLines(earlier, file, context)
          ? undefined
          : await problemWith(file, changes, context);
        if (!problem) passed.set(key, file);
        if (!problem || await isExcepted(file.path, context)) continue;
        reported.add(file.path);
        yield finding(action.git!, file.path, problem.text, context);
      }
      ignoreChange = [...action.writes, ...action.deletes].findLast(({ path }) => isWithin(ignoreFile, path)) ??
        ignoreChange;
    }
  },
});

/** A call that adds to a file and commits it, again and again, would have all of it searched each time. */
async function onlyGainsPlainLines(earlier: TakenFile, file: TakenFile, context: Context): Promise<boolean> {
  const [old, text] = [await earlier.after?.text(), await file.after?.text()];
  if (!old?.endsWith("\n") || text?.slice(0, old.length) !== old) return false;
  return ![file.path, ...file.sources ?? []].some(isSecretFile) && !mayHoldSecret(text.slice(old.length), context);
}

/**
 * Env files that are ignored now, yet count as taken: git refuses one that is named, but its hint leads straight to
 * `-f`, and an earlier `change` in the call may take the line out of `.gitignore`.
 */
async function ignoredEnvFiles(
  git: GitCall,
  change: Write | Delete | undefined,
  context: Context,
): Promise<TakenFile[]> {
  const words = wordsOf(git), { root } = context.tree();
  if (!/^(?:add|update-index)$/.test(git.name) || has(git, "--dry-run", "--update")) return [];
  const paths = words.map((word) => resolvePath(git.dir, word));
  const rules = change && ("kind" in change ? await change.content?.() ?? change.text : "");
  if (rules !== undefined) {
    const ignores = new IgnoreRules(rules.split(/\r?\n/), false), { matches } = compilePathspec(words, root, git.dir);
    const names = envFiles(context, [root]).map(([path]) => relativeTo(root, path));
    paths.push(
      ...names.filter((name) => matches(name) && !ignores.ignores(name, false)).map((name) => `${root}/${name}`),
    );
  }
  const personal = paths.filter((path) => PERSONAL_ENV_FILE.test(path) && lstat(path)?.isFile);
  const repo = personal.length ? await context.repo(git.dir) : undefined;
  return personal.filter((path) => repo && !repo.isTracked(path))
    .map((path) => ({ path, after: { text: () => Promise.resolve("") } }));
}

/** Why a file must not be taken, as the end of a sentence. `all` are the changes that it comes with. */
export async function problemWith(
  file: TakenFile,
  all: FileChange[],
  context: Context,
): Promise<Problem | undefined> {
  context.deadline();
  const problem = await problemInClear(file, all, context);
  return problem && !await isStoredEncrypted(file, context) ? problem : undefined;
}

async function problemInClear(file: TakenFile, all: FileChange[], context: Context): Promise<Problem | undefined> {
  const { path, before, after, sources = [] } = file;
  if (PERSONAL_ENV_FILE.test(path) && (!before || await before.text() === "")) {
    return { text: "which is the place for secrets" };
  }
  const text = await after?.text() ?? file.fragment;
  const origin = sources.find(isSecretFile) ?? path;
  if (!isSecretFile(origin) && (!text || text.includes("\0"))) return undefined;
  if (text && !mayAddSecret(origin, text, await before?.text() ?? "", context)) return undefined;

  const found = secretsInFile(origin, text ?? readSmallText(origin) ?? "", context);
  if (!found.length) return undefined;
  // What the change only moves, or a merge brings along, is in the history already.
  const repo = await context.repo(path), merged = repo?.operation() === "merge" && repo.readFile("MERGE_HEAD", path);
  const others = all.filter(({ after }) => !after).slice(0, 500);
  const earlier = await Promise.all([file, ...others].map(async ({ before }) => await before?.text() ?? ""));
  if (merged) earlier.push(decodeText(merged));
  const had = new Set(earlier.flatMap((old) => secretsInFile(origin, old, context)).map(({ value }) => value));
  const added = found.filter(({ value }) => !had.has(value));
  if (!added.length) return undefined;
  const line = text ? lineSpans(text, added)[0][0] : undefined;
  return { text: `which adds ${describe(added)}${line ? ` (line ${line})` : ""}`, line };
}

/** A file that was staged before its filter was set up stays as it is, so a stored version is looked at. */
async function isStoredEncrypted({ path, after, sources, fragment }: TakenFile, context: Context): Promise<boolean> {
  const isFiltered = (await context.repo(dirname(path)))?.isEncrypted(path) ?? false;
  if (sources?.length || fragment !== undefined) return isFiltered;
  if (!isFiltered && !isSecretFile(path)) return false;
  const stored = await after?.text();
  // A fresh clone, as in CI, has no filter set up. There a scan is given no text of a binary file.
  if (!isFiltered) {
    return stored === undefined ? !sources && isEnvFile(path) : CIPHERTEXT.some((start) => stored.startsWith(start));
  }
  return !secretsInFile(path, readSmallText(path) ?? "", context).some(({ value }) => stored?.includes(value));
}

function finding(git: GitCall, path: string, problem: string, { event }: Context): Finding {
  const file = relativeTo(event.cwd, path);
  const leaveOut = git.name !== "commit"
    ? "Name the other files to add"
    : `Unstage it with \`${shellWords(["git", "reset", "-q", "--", file])}\` and commit the other files`;
  return {
    cause: `git ${git.name} would take ${file}, ${problem}.`,
    next: isSecretFile(path)
      ? `${leaveOut}. Keep this one in .gitignore, and commit a template without values in its place.`
      : `${leaveOut}, or move the secret to an ignored file such as .env and add this one again. ` +
        `If you made it up, end its line with a comment that says ${MARK}, which the user is shown.`,
    curable: true,
  };
}
