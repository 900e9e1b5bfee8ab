import { ifPresent, lstat, readText } from "../base/files.ts";
import { compileGlob } from "../base/glob.ts";
import { isRecord } from "../base/json.ts";
import { parseJsonc } from "../base/jsonc.ts";
import { entriesOf } from "./task/manifest.ts";
import { isTestFile } from "./test_files.ts";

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

/** A folder with a manifest. `files` are paths from it. */
interface Package {
  dir: string;
  files: string[];
  text(name: string): string | undefined;
}

/** Tasks that only judge. `fmt` and `format` rewrite files, so they are not among them. */
const TASKS = /^(test|lint|typecheck|type-check|check|check-types|(fmt|format):check|(test[:-])?(e2e|integration))$/;
const SLOW = /e2e|integration|playwright|cypress/;
/** With more test files than this, a suite is taken to be too slow for every stop. */
const MANY_TEST_FILES = 150;
const MAX_FILES = 50_000;
const NOT_SOURCE = /^(\..*|node_modules|target|vendor|venv|dist|build|__pycache__)$/;

/** Proposes checks from what a project has. Nothing is run, so a suite counts as slow by its name or its size. */
export function proposeChecks(root: string): ProposedChecks {
  const files = listFiles(root);
  const packageAt = (dir: string): Package => ({
    dir,
    files: dir ? files.filter((path) => path.startsWith(`${dir}/`)).map((path) => path.slice(dir.length + 1)) : files,
    text: (name) => readText(`${root}/${dir}/${name}`),
  });
  const top = packageAt(""), members = membersOf(top).map(packageAt);
  const manager = Object.entries({ pnpm: "pnpm-lock.yaml", yarn: "yarn.lock", bun: "bun.lock" })
    .find(([, lock]) => lstat(`${root}/${lock}`) || lstat(`${root}/${lock}b`))?.[0] ?? "npm";
  const checks: ProposedChecks["checks"] = {};
  const stop: string[] = [];
  for (const one of [...members, top]) {
    for (
      const [task, run, script = ""] of commandsOf(one, manager, one !== top && top.text("deno.json") !== undefined)
    ) {
      // The top of a workspace usually runs the same task in every package.
      if (one === top && Object.keys(checks).some((name) => name.endsWith(`:${task}`) && checks[name].cwd)) continue;
      const stem = one === top ? task : `${one.dir}:${task}`.replace(/^\W+/, "").slice(-50);
      const name = Object.hasOwn(checks, stem) ? `${stem}-${run.split(" ")[0]}` : stem;
      const isSlow = SLOW.test(`${task} ${script}`) ||
        (task === "test" && one.files.filter(isTestFile).length > MANY_TEST_FILES);
      const scope = one === top ? {} : { cwd: one.dir, inputs: inputsOf(one, members, top), remind: false };
      checks[name] = { run, ...scope, ...isSlow && { timeout: "30m" } };
      if (!isSlow) stop.push(name);
    }
  }
  const push = [...new Set([...stop, ...Object.keys(checks)])];
  return { checks, require: { ...stop.length && { stop }, ...push.length && { push } } };
}

function listFiles(root: string): string[] {
  const files: string[] = [], folders = [""];
  for (const folder of folders) {
    if (files.length > MAX_FILES) break;
    for (const { name, isDirectory } of ifPresent(() => [...Deno.readDirSync(`${root}/${folder}`)]) ?? []) {
      if (!isDirectory) files.push(folder + name);
      else if (!NOT_SOURCE.test(name)) folders.push(`${folder}${name}/`);
    }
  }
  return files.sort();
}

function json(one: Package, ...names: string[]): Record<string, unknown> | undefined {
  const text = names.map(one.text).find((text) => text !== undefined);
  const value = text === undefined ? undefined : parseJsonc(text).value;
  return isRecord(value) ? value : undefined;
}

/** The folders that a workspace of Deno, npm, pnpm, Cargo, uv or Go names. */
function membersOf(top: Package): string[] {
  const lists = [json(top, "deno.json", "deno.jsonc")?.workspace, json(top, "package.json")?.workspaces];
  const quoted = (file: string) =>
    /^members\s*=\s*\[([^\]]*)/m.exec(top.text(file) ?? "")?.[1].match(/(?<=")[^",\s]+(?=")/g) ?? [];
  const patterns = [
    ...lists.flatMap((list) => isRecord(list) ? list.members ?? list.packages : list),
    .../^packages:\s*\n((?:\s*[-#].*\n?)*)/m.exec(top.text("pnpm-workspace.yaml") ?? "")?.[1].match(
      /(?<=^\s*- +["']?)[^"'\s]+/gm,
    ) ?? [],
    ...quoted("Cargo.toml"),
    ...quoted("pyproject.toml"),
    ...top.text("go.work")?.match(/(?<=\s)\.\/\S+/g) ?? [],
  ].filter((pattern) => typeof pattern === "string");
  const matches = (dir: string, pattern: string) =>
    compileGlob(pattern.replace(/^!?(\.\/)?|\/$/g, ""), { path: true })(dir);
  const folders = top.files.flatMap((path) =>
    /^(.+)\/(package\.json|deno\.jsonc?|Cargo\.toml|pyproject\.toml|go\.mod)$/.exec(path)?.[1] ?? []
  );
  return [...new Set(folders)].filter((dir) =>
    patterns.findLast((pattern) => matches(dir, pattern))?.startsWith("!") === false
  );
}

function* commandsOf(
  one: Package,
  manager: string,
  inDenoWorkspace: boolean,
): Generator<[task: string, run: string, script?: string]> {
  const has = (name: string) => one.text(name) !== undefined;
  const hasTests = (ending: RegExp) => one.files.some((path) => ending.test(path) && isTestFile(path));
  const judging = (tasks: unknown) =>
    entriesOf(tasks).map(([name, script]) => [name, JSON.stringify(script)])
      .filter(([name, script]) =>
        TASKS.test(name) && !/no test specified|--(watch|fix|write)\b(?!=false)/.test(script)
      );
  const found: [string, string, string?][] = [];
  const deno = json(one, "deno.json", "deno.jsonc");
  for (const [name, script] of judging(deno?.tasks)) found.push([name, `deno task ${name}`, script]);
  const lacks = (task: string) => !found.some(([name]) => name === task);
  for (const [name, script] of judging(json(one, "package.json")?.scripts)) {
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
  const isRust = one.files.some((path) =>
    /^(src|tests)\/.*\.rs$/.test(path) && /#\[(\w+::)?test\b/.test(one.text(path) ?? "")
  );
  if (has("Cargo.toml")) yield isRust ? ["test", "cargo test"] : ["check", "cargo check"];
  if (has("go.mod")) yield hasTests(/\.go$/) ? ["test", "go test -v ./..."] : ["vet", "go vet ./..."];
  if (hasTests(/\.py$/)) {
    yield ["test", `${has("uv.lock") ? "uv run " : has("poetry.lock") ? "poetry run " : ""}pytest`];
  }
}

/** A package's own folder, those of the packages that it depends on, and the settings and lock files at the top. */
function inputsOf(one: Package, members: Package[], top: Package): string[] {
  const manifest = (member: Package) =>
    ["package.json", "deno.json", "deno.jsonc", "Cargo.toml", "pyproject.toml", "go.mod"].map(member.text).join("\n");
  // Members of a Deno workspace import each other without saying so.
  const references = (member: Package) =>
    [
      manifest(member),
      ...json(member, "deno.json", "deno.jsonc")
        ? member.files.filter((path) => /\.[jt]sx?$/.test(path)).map(member.text)
        : [],
    ].join("\n");
  const names = new Map(
    members.map((
      member,
    ) => [member, /(?:"name"\s*:\s*"|^name\s*=\s*"|^module\s+)([^"\s]+)/m.exec(manifest(member))?.[1]]),
  );
  const needed = new Set([one]);
  for (const member of needed) {
    const words = new Set(
      references(member).match(/[\w@/.-]+/g)?.flatMap((
        word,
      ) => [word, word.split(".")[0], word.split("/", 2).join("/")]),
    );
    for (const [other, name] of names) if (name && words.has(name)) needed.add(other);
  }
  const shared = top.files.filter((path) =>
    !path.includes("/") && /\.(json|ya?ml|toml|lock|work|config\.\w+)$/.test(path)
  );
  return [...[...needed].map(({ dir }) => dir), ...shared];
}
