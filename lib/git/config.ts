import { ifPresent, readable } from "../base/files.ts";
import { compileGlob } from "../base/glob.ts";
import { dirname, isWindowsPath, resolvePath } from "../base/path.ts";
import { gitVariables } from "./environment.ts";
import type { RepoLocation } from "./locate.ts";
import { currentBranch } from "./refs.ts";
import { UnreadableRepo } from "./unreadable.ts";

/** Where each system's usual builds of git keep their settings. */
const SYSTEM_FILES = {
  windows: ["C:/Program Files/Git/etc/gitconfig"],
  darwin: [
    "/Library/Developer/CommandLineTools/usr/share/git-core/gitconfig",
    ...["/etc/gitconfig", "/usr/local/etc/gitconfig", "/opt/homebrew/etc/gitconfig"],
  ],
}[Deno.build.os as string] ?? ["/etc/gitconfig"];
const MAX_INCLUDE_DEPTH = 10;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", b: "\b", "\n": "" };

/** git's settings. Keys are `section.name` or `section.subsection.name`; only a subsection's case matters. */
export class Config {
  readonly #values = new Map<string, string[]>();
  readonly #userFolder: string;
  readonly #remoteUrls: string[] = [];

  /** Reads the system's, the user's and the repository's files. `overrides` are those of `git -c`. */
  constructor(
    private readonly location?: RepoLocation,
    private readonly home?: string,
    overrides: Record<string, string> = {},
  ) {
    const { XDG_CONFIG_HOME, GIT_CONFIG_GLOBAL } = gitVariables(home);
    this.#userFolder = XDG_CONFIG_HOME ? `${XDG_CONFIG_HOME}/git` : "~/.config/git";
    const personal = GIT_CONFIG_GLOBAL ? [GIT_CONFIG_GLOBAL] : [`${this.#userFolder}/config`, "~/.gitconfig"];
    const loadAll = () => {
      this.#values.clear();
      for (const file of [...SYSTEM_FILES, ...personal.flatMap((file) => this.#expand(file, "/") ?? [])]) {
        this.#load(file);
      }
      if (location) this.#load(`${location.commonDir}/config`);
      if (location && this.flag("extensions.worktreeConfig")) this.#load(`${location.gitDir}/config.worktree`);
    };
    loadAll();
    // Such an include depends on remotes that are named after it.
    if (this.keys().some((key) => key.startsWith("includeif.hasconfig:"))) {
      this.#remoteUrls = this.keys().filter((key) => /^remote\..+\.url$/.test(key)).flatMap((key) => this.all(key));
      loadAll();
    }
    for (const [key, value] of Object.entries(overrides)) this.#values.getOrInsert(canonical(key), []).push(value);
  }

  /** The keys that are set. */
  keys(): string[] {
    return [...this.#values.keys()];
  }

  /** Every value of a key, in the order read. */
  all(key: string): string[] {
    return this.#values.get(canonical(key)) ?? [];
  }

  /** The value in force. */
  get(key: string): string | undefined {
    return this.all(key).at(-1);
  }

  /** The value in force, as a boolean. */
  flag(key: string, fallback = false): boolean {
    const value = this.get(key);
    return value === undefined ? fallback : !/^(false|no|off|0|)$/i.test(value);
  }

  /** The file that a key names, or the one called `fallback` in the user's git folder. */
  file(key: string, fallback: string): string | undefined {
    return this.#expand(this.get(key) ?? `${this.#userFolder}/${fallback}`, this.location?.root ?? "/");
  }

  #expand(path: string, base: string): string | undefined {
    return path.startsWith("~/") ? this.home && resolvePath(this.home, path.slice(2)) : resolvePath(base, path);
  }

  #load(file: string, depth = 0): void {
    if (depth > MAX_INCLUDE_DEPTH) throw new UnreadableRepo(`${file} includes itself`, "Correct that file.");
    for (const [key, value] of parseConfig(ifPresent(() => Deno.readTextFileSync(readable(file))) ?? "", file)) {
      this.#values.getOrInsert(key, []).push(value);
      const condition = /^includeif\.(.*)\.path$/.exec(key)?.[1];
      if (key !== "include.path" && !(condition && this.#holds(condition, dirname(file)))) continue;
      const included = this.#expand(value, dirname(file));
      if (included) this.#load(included, depth + 1);
    }
  }

  #holds(condition: string, dir: string): boolean {
    const urls = /^hasconfig:remote\.\*\.url:(.*)/.exec(condition)?.[1];
    if (urls) return this.#remoteUrls.some(compileGlob(urls, { path: true }));
    const [, kind, written] = /^(gitdir|gitdir\/i|onbranch):(.*)/.exec(condition) ?? [];
    if (!kind || !this.location) return false;
    const glob = written.endsWith("/") ? `${written}**` : written;
    if (kind === "onbranch") return compileGlob(glob, { path: true })(currentBranch(this.location) ?? "");
    const anchored = /^[~.]?\//.test(glob) || isWindowsPath(glob) ? this.#expand(glob, dir) : `**/${glob}`;
    return compileGlob(anchored ?? "", { path: true, ignoreCase: kind === "gitdir/i" })(this.location.gitDir);
  }
}

function canonical(key: string): string {
  return key.replace(/^[^.]*|\.[^.]*$/g, (part) => part.toLowerCase());
}

function* parseConfig(source: string, file: string): Generator<[key: string, value: string]> {
  const text = source.replaceAll("\r\n", "\n");
  const token = /\s+|[#;].*|\[([\w.-]+)(?:[ \t]+"((?:[^"\\\n]|\\.)*)")?\]|([A-Za-z][\w-]*)[ \t]*(=?)/y;
  let section = "";
  while (token.lastIndex < text.length) {
    const at = token.lastIndex;
    const match = token.exec(text);
    if (!match) {
      const line = text.slice(0, at).split("\n").length;
      throw new UnreadableRepo(`line ${line} of ${file} is not a setting`, "Correct that line.");
    }
    const [, name, subsection, key, equals] = match;
    if (name) section = name.toLowerCase() + (subsection === undefined ? "" : `.${subsection.replace(/\\(.)/g, "$1")}`);
    if (!key) continue;
    const { value, end } = equals ? readValue(text, token.lastIndex) : { value: "true", end: token.lastIndex };
    token.lastIndex = end;
    yield [`${section}.${key.toLowerCase()}`, value];
  }
}

function readValue(text: string, start: number): { value: string; end: number } {
  let value = "", blanks = "", quoted = false, at = start;
  for (; at < text.length && text[at] !== "\n" && (quoted || !"#;".includes(text[at])); at++) {
    if (!quoted && " \t".includes(text[at])) {
      if (value) blanks += text[at];
      continue;
    }
    value += blanks;
    blanks = "";
    if (text[at] === '"') quoted = !quoted;
    else value += text[at] === "\\" ? ESCAPES[text[++at]] ?? text[at] ?? "" : text[at];
  }
  return { value, end: at };
}
