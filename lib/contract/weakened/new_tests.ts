// Runs a check with the new tests on the old code. A test that fails there and passes now shows what the change does.
import { lstat } from "../../base/files.ts";
import { dirname, relativeTo } from "../../base/path.ts";
import { redact } from "../../ledger/redact.ts";
import { holdsTests, languageOf } from "../../weakening/languages/registry.ts";
import { SNAPSHOT_FILE } from "../../weakening/notices.ts";
import { readTests as readTestCode } from "../../weakening/tests/read_tests.ts";
import { canonical } from "../../weakening/text.ts";
import { committedContent, type Content } from "../content.ts";
import { inputTest } from "../inputs.ts";
import { readTests } from "../output/tests.ts";
import type { NewTests } from "../receipt.ts";
import { attempt } from "../run/attempt.ts";
import { checkOut } from "../run/checkout.ts";
import type { Job } from "../run/run_check.ts";
import { isTestFile } from "../test_files.ts";
import { changesSince, type KnownChange, startOf } from "./start.ts";

const TEST_DATA = /(^|\/)(tests?|__tests__|__mocks__|testdata|_*fixtures?_*)\//;
const INLINE_TESTS = /^#\[cfg\(test\)\]\s*(pub )?mod\b/m;
const MAX_NAMES = 200;

const belongsToTests = (path: string) =>
  isTestFile(path) || holdsTests(path, "") || TEST_DATA.test(path) || SNAPSHOT_FILE.test(path);

/** Undefined where there is nothing to prove: outside git, or when no code among the check's inputs has changed. */
export async function tryNewTests(name: string, content: Content, job: Job): Promise<NewTests | undefined> {
  const { project, policy, base: given } = job, check = policy.checks[name], { repo, commit } = content;
  const base = given?.commit && commit ? repo?.history.mergeBase(given.commit, commit) : startOf(project, content);
  if (!repo || !base) return;
  const isInput = inputTest(check, policy);
  const changes = changesSince(project.root, base, content)
    .map((change) => ({ ...change, path: relativeTo(project.root, change.path) })).filter(({ path }) => isInput(path));
  if (!changes.some(({ path }) => languageOf(path) && !belongsToTests(path))) return;
  const tests = (await Promise.all(changes.map(changedTests))).flat();
  if (!tests.length) return { base, failedBefore: [], note: "the change has none" };

  await using checkout = await checkOut(repo, committedContent(repo, base));
  const { root: source } = await job.target.site();
  for (const change of changes) await layOver(checkout.root, source, change);
  const run = await attempt(check, { ...job, root: checkout.root, inputs: () => [] }, []);
  if ("spoiled" in run) return { base, failedBefore: [], note: `there, ${run.spoiled}` };
  if (!run.exitCode) return { base, failedBefore: [], note: "they pass there too" };
  const { failed = [], passed = [] } = readTests(run.text)?.names ?? {};
  const failing = failed.filter((reported) => tests.some((test) => isReportOf(test, reported)));
  if (failing.length) return { base, failedBefore: failing.slice(0, MAX_NAMES).map(redact), note: "they fail there" };
  // A test of a new function does not even load on the old code, and no runner names it then.
  const unrun = tests.filter(({ path, name }) =>
    !passed.some((reported) => isReportOf({ name }, reported)) && run.text.includes(path.split("/").at(-1)!)
  );
  const note = unrun.length ? "they do not load there" : "the run fails there for another reason";
  return { base, failedBefore: unrun.slice(0, MAX_NAMES).map(({ name }) => redact(name)), note };
}

/** A runner puts the names of files and groups before a test's own, and fills in the values of a table. */
function isReportOf({ name }: { name: string }, reported: string): boolean {
  const pattern = name.split(/%\w|\$\{[^}]*\}|\$\w+/).map((part) => RegExp.escape(part)).join(".*");
  return new RegExp(`(?<!\\w)${pattern}(?!\\w)`).test(reported);
}

/** The tests of a file that are new, or whose code or table differs. */
async function changedTests({ path, before, after }: KnownChange): Promise<{ path: string; name: string }[]> {
  const [old, now] = await Promise.all([before, after].map(async (side) => {
    const text = await side?.text(), language = languageOf(path)!;
    return holdsTests(path, text) ? readTestCode(path, text!, language, await language.load(path)) : [];
  }));
  const keyOf = ({ code, cases }: typeof now[number]) => canonical(code + cases.join());
  const known = new Set(old.map(keyOf));
  return now.filter((unit) => unit.isTest && !known.has(keyOf(unit))).map(({ name }) => ({ path, name }));
}

/** Puts the tests' side of one change into the checkout of the old code. */
async function layOver(root: string, source: string, { path, before, after }: KnownChange): Promise<void> {
  const target = `${root}/${path}`;
  if (belongsToTests(path)) {
    if (lstat(target)) Deno.removeSync(target, { recursive: true });
    if (!after) return;
    Deno.mkdirSync(dirname(target), { recursive: true });
    return Deno.copyFileSync(`${source}/${path}`, target);
  }
  const [old, now] = [await before?.text(), await after?.text()];
  const start = now?.search(INLINE_TESTS) ?? -1;
  if (old !== undefined && start >= 0) Deno.writeTextFileSync(target, old.split(INLINE_TESTS)[0] + now!.slice(start));
}
