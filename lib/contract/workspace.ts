// The packages of a project, as far as their manifests tell.
import { ifPresent, readText } from "../base/files.ts";
import { compileGlob } from "../base/glob.ts";
import { isRecord } from "../base/json.ts";
import { parseJsonc } from "../base/jsonc.ts";
import { basename } from "../base/path.ts";
import { parentOf } from "../git/paths.ts";
import { POLICY_FILE } from "../ledger/project.ts";
import { memberPatterns, pnpmPatterns } from "../shell/tasks/workspaces.ts";

/** A folder with a manifest. `files` are paths from it. */
export interface Package {
  dir: string;
  files: string[];
  text(name: string): string | undefined;
}

const MANIFESTS = ["package.json", "deno.json", "deno.jsonc", "Cargo.toml", "pyproject.toml", "go.mod"];
const MAX_FILES = 50_000;
const NOT_SOURCE = /^(\..*|node_modules|target|vendor|venv|dist|build|__pycache__)$/;

/** The package at a project's root, and the members of its workspace. */
export function openWorkspace(root: string): { top: Package; members: Package[] } {
  const files = listFiles(root);
  const packageAt = (dir: string): Package => ({
    dir,
    files: dir ? files.filter((path) => path.startsWith(`${dir}/`)).map((path) => path.slice(dir.length + 1)) : files,
    text: (name) => readText(`${root}/${dir}/${name}`),
  });
  const top = packageAt("");
  return { top, members: memberFolders(top).map(packageAt) };
}

/** The fields of one of a package's JSON files. */
export function jsonOf(one: Package, name: string): Record<string, unknown> | undefined {
  const { value } = parseJsonc(one.text(name) ?? "");
  return isRecord(value) ? value : undefined;
}

/** The fields of a package's Deno configuration, under either name. */
export function denoConfigOf(one: Package): Record<string, unknown> | undefined {
  return jsonOf(one, "deno.json") ?? jsonOf(one, "deno.jsonc");
}

/** A package's own folder, those of the packages that it depends on, and the settings and lock files at the top. */
export function packageInputs(one: Package, members: Package[], top: Package): string[] {
  const names = new Map(members.map((member) => [member, nameOf(member)]));
  const needed = new Set([one]);
  for (const member of needed) {
    const mentioned = namesMentionedBy(member);
    for (const [other, name] of names) if (name && mentioned.has(name)) needed.add(other);
  }
  const shared = top.files.filter((path) => /^[^/]*\.(json|jsonc|ya?ml|toml|lock|work|config\.\w+)$/.test(path));
  return [...[...needed].map(({ dir }) => dir), ...shared.filter((path) => path !== POLICY_FILE)];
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

/** The folders that a workspace of Deno, npm, pnpm, Cargo, uv or Go names. */
function memberFolders(top: Package): string[] {
  const inToml = (file: string) =>
    /^members\s*=\s*\[([^\]]*)/m.exec(top.text(file) ?? "")?.[1].match(/(?<=")[^",\s]+(?=")/g) ?? [];
  const patterns = [
    ...[denoConfigOf(top), jsonOf(top, "package.json")].flatMap((fields) => memberPatterns(fields)),
    ...pnpmPatterns(top.text("pnpm-workspace.yaml") ?? ""),
    ...inToml("Cargo.toml"),
    ...inToml("pyproject.toml"),
    ...top.text("go.work")?.match(/(?<=\s)\.\/\S+/g) ?? [],
  ];
  const isMember = (dir: string) => {
    const last = patterns.findLast((one) => compileGlob(one.replace(/^!?(\.\/)?|\/$/g, ""), { path: true })(dir));
    return last !== undefined && !last.startsWith("!");
  };
  const manifests = top.files.filter((path) => path.includes("/") && MANIFESTS.includes(basename(path)));
  return [...new Set(manifests.map(parentOf))].filter(isMember);
}

function manifestsOf(one: Package): string {
  return MANIFESTS.map(one.text).join("\n");
}

function nameOf(one: Package): string | undefined {
  return /(?:"name"\s*:\s*"|^name\s*=\s*"|^module\s+)([^"\s]+)/m.exec(manifestsOf(one))?.[1];
}

/** Members of a Deno workspace import each other without saying so, so their sources count too. */
function namesMentionedBy(one: Package): Set<string> {
  const sources = denoConfigOf(one) ? one.files.filter((path) => /\.[jt]sx?$/.test(path)) : [];
  const words = [manifestsOf(one), ...sources.map(one.text)].join("\n").match(/[\w@/.-]+/g) ?? [];
  return new Set(words.flatMap((word) => [word, word.split(".")[0], word.split("/", 2).join("/")]));
}
