// A test may go back to how it was before a commit, if all that the commit did to the source goes back with it.
import type { FileChange } from "../../base/change.ts";
import type { Deadline } from "../../base/errors.ts";
import { UnreadableRepo } from "../../git/unreadable.ts";
import type { TextChange, Weakening } from "../finding.ts";
import { holdsTests, languageOf } from "../languages/registry.ts";
import { type Past, undoingsOf } from "../past.ts";
import { SETTINGS_FILE } from "../screen.ts";
import { Source } from "../syntax.ts";
import { canonical, COMMENT, linesOf, without } from "../text.ts";
import { IMPORT } from "./untouched.ts";
import { type TestComparison, weakenedTests } from "./weakened_tests.ts";

/** Code that the tests are not about. */
const BESIDE_PROGRAM = /(^|\/)(_*(examples?|docs?|bench\w*|mocks?|test_?(util|helper)s?)_*)[/.]/;
const DOCSTRING = /^\s*r?("""|''')[^]*?\1/gm;

interface Search {
  past: Past;
  read(change: FileChange): Promise<TextChange | undefined>;
  deadline?: Deadline;
}

/** Turns the findings that an exact revert would have into one notice for each file. Any others stand. */
export async function withoutReverts(
  found: TestComparison,
  changes: TextChange[],
  { past, read, deadline }: Search,
): Promise<TestComparison> {
  const sources = new Map(changes.filter(isProgram).map((change) => [change.path, change]));
  const weakened = () => found.weakenings.filter(({ kind }) => kind === "test");
  if (!sources.size) return found;
  try {
    for (const [{ id }, undoing] of undoingsOf(past, [...new Set(weakened().map(({ path }) => path))])) {
      deadline?.();
      const revert = await revertAmong(sources, undoing, read);
      if (revert) found = excused(found, await weakenedTests(revert, deadline), id);
      if (!weakened().length) break;
    }
  } catch (error) {
    // A partial clone lacks old objects. What cannot be shown to be a revert needs a person.
    if (!(error instanceof UnreadableRepo)) throw error;
  }
  return found;
}

/** The texts of `undoing`, if `sources` make all its changes to the program, and those matter. */
async function revertAmong(
  sources: Map<string, TextChange>,
  undoing: FileChange[],
  read: Search["read"],
): Promise<TextChange[] | undefined> {
  const texts: TextChange[] = [];
  for (const change of undoing) {
    const text = await read(change);
    if (text && isProgram(text) && !isMade(text, sources.get(text.path))) return;
    if (text) texts.push(text);
  }
  for (const text of texts.filter(isProgram)) if (await changesBehaviour(text)) return texts;
}

function excused(found: TestComparison, revert: TestComparison, commit: string): TestComparison {
  const keyOf = ({ kind, path, test, message }: Weakening) => JSON.stringify([kind, path, test, message]);
  const standing = without(found.weakenings, revert.weakenings.filter(({ kind }) => kind === "test"), keyOf);
  const message = `its tests went back to before ${commit.slice(0, 10)}, as did the source`;
  const notices = [...Map.groupBy(without(found.weakenings, standing), ({ path }) => path)]
    .map(([path, [{ line }]]): Weakening => ({ kind: "expected", path, line, purpose: "test", message }));
  const lost = without(found.lost, revert.lost, (test) => JSON.stringify(test));
  return { weakenings: [...standing, ...notices], retired: [...found.retired, ...without(found.lost, lost)], lost };
}

function isProgram({ path }: TextChange): boolean {
  return Boolean(languageOf(path)) && !holdsTests(path, "") && !SETTINGS_FILE.test(path) && !BESIDE_PROGRAM.test(path);
}

/** A source file up to its inline tests. */
function programIn(path: string, text = ""): string {
  const lines = text.split("\n");
  return holdsTests(path, text) ? lines.slice(0, lines.findIndex((line) => holdsTests(path, line))).join("\n") : text;
}

/** Whether `actual` changes the same lines of code as `wanted`, and no others. The file may have moved on since. */
function isMade(wanted: TextChange, actual?: TextChange): boolean {
  const [from, to, before, after] = [wanted.before, wanted.after, actual?.before, actual?.after].map((text) =>
    linesOf(programIn(wanted.path, text)).filter(({ text }) => !COMMENT.test(text) && !IMPORT.test(text))
      .map(({ text }) => canonical(text))
  );
  const isSame = (a: string[], b: string[]) => a.join("\n") === b.join("\n");
  const edit = (old: string[], now: string[]) => [...without(old, now).sort(), "\0", ...without(now, old).sort()];
  if (isSame(from, to)) return true;
  if (isSame(before, after)) return false;
  // Where lines only changed places, the result alone can tell.
  return isSame(to, after) || edit(from, to).length > 1 && isSame(edit(from, to), edit(before, after));
}

/** False where only comments, imports, layout or the names of things change. */
async function changesBehaviour({ path, before, after }: TextChange): Promise<boolean> {
  const language = languageOf(path)!, parser = await language.load(path);
  const [old, now] = [before, after].map((text) => {
    const { code } = new Source(programIn(path, text), parser, language);
    const lines = linesOf(code.replace(DOCSTRING, "")).map(({ text }) => text).filter((text) => !IMPORT.test(text));
    const tokens = lines.join(" ").replace(/['`]/g, '"').match(/"[^"]*"|\.?[\w$]+|[^\s;,]/g) ?? [];
    // Names are numbered as they first appear, which a rename leaves as it is.
    const numbers = new Map<string, number>();
    return tokens.map((token) => ({ token, number: numbers.getOrInsert(token, numbers.size) }));
  });
  const isName = (token: string) => /^(?!(true|false|null|none|nil|undefined|and|or|if|while)$)[a-z_$]/i.test(token);
  return old.length !== now.length ||
    old.some(({ token, number }, at) =>
      token !== now[at].token && !(isName(token) && isName(now[at].token) && number === now[at].number)
    );
}
