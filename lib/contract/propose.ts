import { lstat } from "../base/files.ts";
import { isRecord } from "../base/json.ts";
import { isTestFile } from "./test_files.ts";
import { denoConfigOf, jsonOf, openWorkspace, type Package, packageInputs } from "./workspace.ts";

/** A check as a policy file spells it. */
export interface ProposedCheck {
  run: string;
  cwd?: string;
  inputs?: string[];
  remind?: boolean;
  timeout?: string;
}

/** The `checks` and `require` of a policy file. */
export interface ProposedChecks {
  checks: Record<string, ProposedCheck>;
  require: { stop?: string[]; push?: string[] };
}

/** Tasks that only judge. `fmt` and `format` rewrite files, so they are not among them. */
const TASKS = /^(test|lint|typecheck|type-check|check|check-types|(fmt|format):check|(test[:-])?(e2e|integration))$/;
const SLOW = /e2e|integration|playwright|cypress/;
/** With more test files than this, a suite is taken to be too slow for every stop. */
const MANY_TEST_FILES = 150;

/** Proposes checks from what a project has. Nothing is run, so a suite counts as slow by its name or its size. */
export function proposeChecks(root: string): ProposedChecks {
  const { top, members } = openWorkspace(root);
  const manager = Object.entries({ pnpm: "pnpm-lock.yaml", yarn: "yarn.lock", bun: "bun.lock" })
    .find(([, lock]) => lstat(`${root}/${lock}`) || lstat(`${root}/${lock}b`))?.[0] ?? "npm";
  const checks: ProposedChecks["checks"] = {};
  const stop: string[] = [];
  for (const one of [...members, top]) {
    const inDenoWorkspace = one !== top && denoConfigOf(top) !== undefined;
    for (const [task, run, script = ""] of commandsOf(one, manager, inDenoWorkspace)) {
      // The top of a workspace usually runs the same task in every package.
      if (one === top && Object.keys(checks).some((name) => name.endsWith(`:${task}`) && checks[name].cwd)) continue;
      const stem = one === top ? task : `${one.dir}:${task}`.replace(/^\W+/, "").slice(-50);
      const name = Object.hasOwn(checks, stem) ? `${stem}-${run.split(" ")[0]}` : stem;
      const isSlow = SLOW.test(`${task} ${script}`) ||
        (task === "test" && one.files.filter(isTestFile).length > MANY_TEST_FILES);
      const scope = one === top ? {} : { cwd: one.dir, inputs: packageInputs(one, members, top), remind: false };
      checks[name] = { run, ...scope, ...isSlow && { timeout: "30m" } };
      if (!isSlow) stop.push(name);
    }
  }
  const push = [...new Set([...stop, ...Object.keys(checks)])];
  return { checks, require: { ...stop.length && { stop }, ...push.length && { push } } };
}

function* commandsOf(
  one: Package,
  manager: string,
  inDenoWorkspace: boolean,
): Generator<[task: string, run: string, script?: string]> {
  const has = (name: string) => one.text(name) !== undefined;
  const hasTests = (ending: RegExp) => one.files.some((path) => ending.test(path) && isTestFile(path));
  const judging = (tasks: unknown) =>
    Object.entries(isRecord(tasks) ? tasks : {}).map(([name, script]) => [name, JSON.stringify(script)])
      .filter(([name, script]) =>
        TASKS.test(name) && !/no test specified|--(watch|fix|write)\b(?!=false)/.test(script)
      );
  const found: [string, string, string?][] = [];
  const deno = denoConfigOf(one);
  for (const [name, script] of judging(deno?.tasks)) found.push([name, `deno task ${name}`, script]);
  const lacks = (task: string) => !found.some(([name]) => name === task);
  for (const [name, script] of judging(jsonOf(one, "package.json")?.scripts)) {
    if (lacks(name)) {
      found.push([name, manager === "npm" && name === "test" ? "npm test" : `${manager} run ${name}`, script]);
    }
  }
  for (const [, name] of (one.text("Makefile") ?? one.text("GNUmakefile") ?? "").matchAll(/^([\w-]+) *:(?!=)/gm)) {
    if (TASKS.test(name) && lacks(name)) found.push([name, `make ${name}`]);
  }
  yield* found;
  if ((deno || inDenoWorkspace) && lacks("test") && hasTests(/\.[jt]sx?$/)) yield ["test", "deno test"];
  if (deno && lacks("lint")) yield ["lint", "deno lint"];
  // A Makefile's `test` is the project's own way to run whatever language it has.
  if (found.some(([, run]) => run === "make test")) return;
  const hasRustTests = one.files.some((path) =>
    /^(src|tests)\/.*\.rs$/.test(path) && /#\[(\w+::)?test\b/.test(one.text(path) ?? "")
  );
  if (has("Cargo.toml")) yield hasRustTests ? ["test", "cargo test"] : ["check", "cargo check"];
  if (has("go.mod")) yield hasTests(/\.go$/) ? ["test", "go test -v ./..."] : ["vet", "go vet ./..."];
  if (hasTests(/\.py$/)) {
    yield ["test", `${has("uv.lock") ? "uv run " : has("poetry.lock") ? "poetry run " : ""}pytest`];
  }
}
