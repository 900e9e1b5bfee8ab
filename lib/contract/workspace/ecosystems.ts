// How each kind of workspace names its members, and how a member names what it depends on.
import { parse as parseToml, TomlError } from "smol-toml";
import { unless } from "../../base/errors.ts";
import { parseJsonc } from "../../base/jsonc.ts";
import { fieldsOf, stringsOf } from "../../shell/tasks/manifest.ts";
import { dependenciesOf, memberPatterns, pnpmPatterns } from "../../shell/tasks/members.ts";

/** A folder with a manifest. */
export interface Folder {
  /** From the root, which is "". */
  dir: string;
  /** Its files, from the folder. */
  files(): string[];
  text(name: string): string | undefined;
}

/** One kind of workspace. */
export interface Ecosystem {
  manifests: string[];
  /** The programs that work on such a package. */
  programs: RegExp;
  /** Globs of the members' folders. A `!` takes some out, and "." is the root itself. */
  members(top: Folder): string[] | Promise<string[]>;
  name(one: Folder): string | undefined;
  /** The names of the packages that it uses, and relative paths, which start with a dot. Others' do no harm. */
  uses(one: Folder, top: Folder): string[];
}

type Fields = Record<string, unknown>;

/** The fields of the first of these JSON files that a folder has. */
export function jsonOf(one: Folder, ...names: string[]): Fields | undefined {
  const text = names.values().map(one.text).find((text) => text !== undefined);
  return text === undefined ? undefined : fieldsOf(parseJsonc(text).value);
}

/** The fields of a folder's Deno configuration, under either name. */
export function denoConfigOf(one: Folder): Fields | undefined {
  return jsonOf(one, "deno.json", "deno.jsonc");
}

function tomlOf(one: Folder, name: string): Fields {
  return unless(TomlError, () => parseToml(one.text(name) ?? "")) ?? {};
}

const at = (value: unknown, ...keys: string[]) => keys.reduce((table, key) => fieldsOf(table[key]), fieldsOf(value));
const textOnly = (value: unknown) => typeof value === "string" ? value : undefined;
const relative = (path: unknown) => typeof path === "string" ? [`./${path}`] : [];

/** What the files of a package put in quotes, where members may import each other without declaring it. */
function quotedIn(one: Folder, files: RegExp): string[] {
  const texts = one.files().filter((path) => files.test(path)).map((path) => one.text(path) ?? "");
  return texts.flatMap((text) => text.match(/(?<=["'])[\w@.~#$][\w@./:^~-]*(?=["'])/g) ?? []);
}

function listedMembers({ members, exclude }: Fields, isRootOne: unknown): string[] {
  const listed = stringsOf(members);
  return [...isRootOne && listed.length ? ["."] : [], ...listed, ...stringsOf(exclude).map((glob) => `!${glob}`)];
}

const javascript: Ecosystem = {
  manifests: ["package.json", "deno.json", "deno.jsonc"],
  programs: /^(npm|npx|pnpm|yarn|bunx?|deno|node)$/,
  members: async (top) =>
    [
      ...memberPatterns(denoConfigOf(top)),
      ...memberPatterns(jsonOf(top, "package.json")),
      ...await pnpmPatterns(top.text("pnpm-workspace.yaml")),
      // The root's scripts are the ones that run every member's.
    ].filter((glob) => !/^\.\/?$/.test(glob)),
  name: (one) => textOnly(denoConfigOf(one)?.name ?? jsonOf(one, "package.json")?.name),
  uses(one, top) {
    const declared = Object.entries(dependenciesOf(jsonOf(one, "package.json") ?? {})).flat().map(String);
    const deno = denoConfigOf(top), aliases = Object.entries(at(deno, "imports"));
    const quoted = quotedIn(one, deno ? /\.[cm]?[jt]sx?$|^deno\.jsonc?$/ : /^tsconfig[\w.-]*\.json$/);
    const toTop = one.dir.replace(/[^/]+/g, "..");
    const mapped = aliases.filter(([alias]) => quoted.some((word) => word.startsWith(alias)))
      .map(([, target]) => String(target).replace(/^\.\//, `${toTop}/`));
    return [...declared, ...quoted, ...mapped].map((word) =>
      word.replace(/^(workspace|npm|jsr|file|link|portal):/, "").replace(/(?<=^[^.][^@]*)@[^/]*/, "")
    );
  },
};

const cargo: Ecosystem = {
  manifests: ["Cargo.toml"],
  programs: /^cargo$/,
  members(top) {
    const { workspace, package: own } = tomlOf(top, "Cargo.toml");
    if (!workspace) return [];
    // A crate in the tree that the root names by its path is a member without being listed.
    const shared = Object.values(at(workspace, "dependencies")).flatMap((one) => relative(at(one).path));
    const paths = [...shared, ...cargo.uses(top, top).filter((word) => word.startsWith("."))];
    return listedMembers({ ...at(workspace), members: [...stringsOf(at(workspace).members), ...paths] }, own);
  },
  name: (one) => textOnly(at(tomlOf(one, "Cargo.toml"), "package").name),
  uses(one, top) {
    const manifest = tomlOf(one, "Cargo.toml"), shared = at(tomlOf(top, "Cargo.toml"), "workspace", "dependencies");
    const tables = [manifest, ...Object.values(at(manifest, "target"))].flatMap((section) =>
      ["dependencies", "dev-dependencies", "build-dependencies"].map((kind) => at(section, kind))
    );
    return tables.flatMap(Object.entries).flatMap(([name, entry]) => [
      textOnly(at(entry).package ?? at(shared, name).package) ?? name,
      ...relative(at(entry).path),
    ]);
  },
};

const pythonName = (requirement: string) => /^[\w.-]*/.exec(requirement)![0].toLowerCase().replace(/[._-]+/g, "-");

const uv: Ecosystem = {
  manifests: ["pyproject.toml"],
  programs: /^(uvx?|pytest|python[\d.]*)$/,
  members(top) {
    const manifest = tomlOf(top, "pyproject.toml");
    return listedMembers(at(manifest, "tool", "uv", "workspace"), manifest.project);
  },
  name: (one) => pythonName(textOnly(at(tomlOf(one, "pyproject.toml"), "project").name) ?? ""),
  uses(one) {
    const manifest = tomlOf(one, "pyproject.toml"), settings = at(manifest, "tool", "uv");
    const lists = [
      at(manifest, "project").dependencies,
      at(manifest, "build-system").requires,
      settings["dev-dependencies"],
      ...Object.values(at(manifest, "project", "optional-dependencies")),
      ...Object.values(at(manifest, "dependency-groups")),
    ];
    const paths = Object.values(at(settings, "sources")).flat().flatMap((source) => relative(at(source).path));
    return [...lists.flatMap(stringsOf).map(pythonName), ...paths];
  },
};

const goWords = (text = "") => text.replace(/\/\/.*/g, "").match(/[^\s"()]+/g) ?? [];

const go: Ecosystem = {
  manifests: ["go.mod"],
  programs: /^(go|gotestsum|golangci-lint|staticcheck)$/,
  members(top) {
    const work = top.text("go.work")?.replace(/\/\/.*/g, "");
    if (work) return [...work.matchAll(/^\s*use\s*(\([^)]*\)|.*)/gm)].flatMap(([, list]) => goWords(list));
    const modules = top.files().filter((path) => /\/go\.mod$/.test(path) && !/(^|\/)(testdata|vendor)\//.test(path));
    return modules.length && top.text("go.mod") ? [".", ...modules.map((path) => path.replace(/\/go\.mod$/, ""))] : [];
  },
  name: (one) => goWords(/^\s*module\b(.*)/m.exec(one.text("go.mod") ?? "")?.[1])[0],
  uses: (one) => [...goWords(one.text("go.mod")), ...quotedIn(one, /\.go$/)],
};

/** The kinds of workspace that are read: npm's, pnpm's, Yarn's, Bun's and Deno's; Cargo's; uv's; and Go's. */
export const ECOSYSTEMS: Ecosystem[] = [javascript, cargo, uv, go];
