import { readSmallText, visibleIn } from "../base/files.ts";
import { packageManagerOf } from "./package_manager.ts";
import { isTestFile } from "./test_files.ts";
import { denoConfigOf, type Folder, jsonOf } from "./workspace/ecosystems.ts";
import { JUDGING, judgingScripts } from "./workspace/scripts.ts";
import { selecting } from "./workspace/selector.ts";
import { Workspace } from "./workspace/workspace.ts";

/** A check as a policy file spells it. */
export interface ProposedCheck {
  run: string;
  packages?: true | string[];
  timeout?: string;
}

/** The `checks` and `require` of a policy file. */
export interface ProposedChecks {
  checks: Record<string, ProposedCheck>;
  require: { stop?: string[]; push?: string[] };
}

/** One thing that a folder can run. */
interface Candidate {
  task: string;
  run: string;
  dir: string;
  isSlow: boolean;
}

const SLOW = /(?<![a-z])(e2e|integration|end-to-end|playwright|cypress)/;
/** With more test files than this, a suite is taken to be too slow for every stop. */
const MANY_TEST_FILES = 150;
const MAX_FILES = 50_000;
const NOT_SOURCE = /^(\..*|node_modules|target|vendor|venv|dist|build|__pycache__)$/;

/** Proposes checks from what a project has. Nothing is run, so a suite counts as slow by its name or its size. */
export async function proposeChecks(root: string): Promise<ProposedChecks> {
  const workspace = await Workspace.of(listFiles(root), (path) => readSmallText(`${root}/${path}`));
  const manager = packageManagerOf(root);
  const candidatesIn = (one: Folder): Candidate[] => {
    const files = workspace.ownFiles(one);
    return [...commandsOf({ ...one, files: () => files }, workspace.top, manager)].map(([task, run, script = ""]) => {
      const isSlow = /test|e2e|integration/.test(task) &&
        (SLOW.test(`${one.dir} ${task} ${script}`) || files.filter(isTestFile).length > MANY_TEST_FILES);
      return { task, run, dir: one.dir, isSlow };
    });
  };
  const atTop = candidatesIn(workspace.top);
  // A Makefile's `test` is the project's own way to run whatever it has.
  const members = atTop.some(({ run }) => run === "make test") ? [] : [...workspace.members.values()];
  const inMembers = members.flatMap(candidatesIn).filter(({ run }) => !run.startsWith("make "));

  const checks: ProposedChecks["checks"] = {}, stop: string[] = [];
  const add = (stem: string, { run, isSlow }: Candidate, packages?: ProposedCheck["packages"]) => {
    const name = [stem, `${stem}-${run.split(" ")[0]}`, `${stem}-${Object.keys(checks).length}`]
      .find((name) => !Object.hasOwn(checks, name))!;
    checks[name] = { run, ...packages && { packages }, ...isSlow && { timeout: "30m" } };
    if (!isSlow) stop.push(name);
  };
  for (const [run, all] of Map.groupBy(inMembers, ({ run }) => run)) {
    const slow = all.filter(({ isSlow }) => isSlow), quick = all.find(({ isSlow }) => !isSlow);
    const others = leftOut(run, all, members, inMembers), slowDirs = slow.map(({ dir }) => dir);
    const quickDirs = all.map(({ dir }) => dir).filter((dir) => !slowDirs.includes(dir));
    if (quick) add(quick.task, quick, selecting(quickDirs, [...others, ...slowDirs], true));
    if (slow.length) {
      const packages = selecting(slowDirs, [...others, ...quickDirs], !quick && slow[0].task !== "test");
      add(slow[0].task + (quick ? "-slow" : ""), slow[0], packages);
    }
  }
  // The top of a workspace usually runs the same task in every package.
  for (const one of atTop) {
    const isCovered = inMembers.some(({ task, dir }) => task === one.task || (!dir && !one.run.startsWith("make ")));
    if (!isCovered && !(one.task === "check" && inMembers.length && one.run !== "make check")) add(one.task, one);
  }
  const push = [...new Set([...stop, ...Object.keys(checks)])];
  return { checks, require: { ...stop.length && { stop }, ...push.length && { push } } };
}

/** The members that the command would reach, though it is not for them: it is unfit there, or they have another way. */
function leftOut(run: string, chosen: Candidate[], members: Folder[], all: Candidate[]): string[] {
  const { task } = chosen[0], isScript = /^(npm|\w+ run|deno task) /.test(run) && !run.endsWith("pytest");
  return members.filter((one) => !chosen.some(({ dir }) => dir === one.dir)).filter((one) => {
    const scripts = { ...jsonOf(one, "package.json")?.scripts ?? {}, ...denoConfigOf(one)?.tasks ?? {} };
    if (isScript) return Object.hasOwn(scripts, task);
    // Run in the root, pytest would collect every member's tests.
    return run.endsWith("pytest")
      ? !one.dir
      : run === "deno test" && all.some((c) => c.dir === one.dir && c.task === task);
  }).map(({ dir }) => dir);
}

function* commandsOf(
  one: Folder,
  top: Folder,
  manager: string,
): Generator<[task: string, run: string, script?: string]> {
  const has = (name: string, folder = one) => folder.text(name) !== undefined;
  const hasTests = (ending: RegExp) => one.files().some((path) => ending.test(path) && isTestFile(path));
  const found: [string, string, string?][] = [];
  const deno = denoConfigOf(one), isMember = one.dir !== "" || one.files().length < top.files().length;
  for (const [name, script] of judgingScripts(deno?.tasks)) found.push([name, `deno task ${name}`, script]);
  const lacks = (task: string) => !found.some(([name]) => name === task);
  for (const [name, script] of judgingScripts(jsonOf(one, "package.json")?.scripts)) {
    if (lacks(name)) {
      found.push([name, manager === "npm" && name === "test" ? "npm test" : `${manager} run ${name}`, script]);
    }
  }
  for (const [, name] of (one.text("Makefile") ?? one.text("GNUmakefile") ?? "").matchAll(/^([\w-]+) *:(?!=)/gm)) {
    if (JUDGING.test(name) && lacks(name) && !one.dir) found.push([name, `make ${name}`]);
  }
  yield* found;
  const hasSuite = found.some(([name]) => name.startsWith("test") && !SLOW.test(name));
  if (!hasSuite && hasTests(/\.[jt]sx?$/)) {
    if (deno || denoConfigOf(top)) yield ["test", "deno test"];
    else if (manager === "bun") yield ["test", "bun test"];
  }
  if (deno && lacks("lint") && !one.dir) yield ["lint", "deno lint"];
  if (found.some(([, run]) => run === "make test")) return;
  const hasRustTests = () =>
    one.files().some((path) => /^(src|tests)\/.*\.rs$/.test(path) && /#\[(\w+::)?test\b/.test(one.text(path) ?? ""));
  if (has("Cargo.toml")) yield isMember || hasRustTests() ? ["test", "cargo test"] : ["check", "cargo check"];
  if (has("go.mod")) yield isMember || hasTests(/\.go$/) ? ["test", "go test -v ./..."] : ["vet", "go vet ./..."];
  if (hasTests(/\.py$/) && (!one.dir || has("pyproject.toml"))) {
    const isUv = has("uv.lock", top) || top.text("pyproject.toml")?.includes("[tool.uv");
    yield ["test", `${isUv ? "uv run " : has("poetry.lock") ? "poetry run " : ""}pytest`];
  }
}

function listFiles(root: string): string[] {
  const files: string[] = [], folders = [""];
  for (const folder of folders) {
    if (files.length > MAX_FILES) break;
    for (const { name, isDirectory } of visibleIn(`${root}/${folder}`)) {
      if (!isDirectory) files.push(folder + name);
      else if (!NOT_SOURCE.test(name)) folders.push(`${folder}${name}/`);
    }
  }
  return files.sort();
}
