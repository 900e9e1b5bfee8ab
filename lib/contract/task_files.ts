import { sha256 } from "../base/hash.ts";
import { isWithin } from "../base/path.ts";
import { compilePathPatterns } from "../base/path_patterns.ts";
import type { FileKind } from "../shell/program.ts";
import type { Snapshot } from "../shell/tree.ts";
import type { Content } from "./content.ts";
import type { Check } from "./policy.ts";

/** Where the analysis finds the project, so that a task is the same in every checkout. */
export const ROOT = "/<project>";

/** The only files that a listing shows. A glob that matches a new test file must not change a task. */
const DEFINES_TASKS = /(^|\/)(package\.json|deno\.jsonc?|(GNU)?makefile[^/]*|\.?justfile|[^/]+\.(mk|mak|make|just))$/i;

type Question = "kind" | "list" | "text" | "pinned";

/** What was asked of some files, and a hash of the answers. */
export interface Lookups {
  asked: [Question, string][];
  hash: string;
}

/** Some content as the shell analysis sees it. It notes each lookup: the same answers lead to the same task. */
export class TaskFiles implements Snapshot {
  private readonly answers = new Map<string, unknown>();
  private readonly isAllowed: (path: string) => boolean;

  constructor(private readonly check: Check, private readonly content: Content) {
    this.isAllowed = check.pin ? compilePathPatterns(["**", ...check.pin]) : () => true;
  }

  kind(path: string): FileKind | undefined {
    if (isWithin(path, `${ROOT}/${this.check.cwd ?? ""}`)) return "folder";
    return this.ask("kind", path, (inner) => {
      if (this.read(inner) !== undefined) return "file";
      return !DEFINES_TASKS.test(inner) && this.beneath(inner).length ? "folder" : undefined;
    });
  }

  list(folder: string): string[] {
    return this.ask("list", folder, (inner) => {
      const shown = this.beneath(inner).filter((path) => DEFINES_TASKS.test(path));
      return [...new Set(shown.map((path) => path.split("/")[0]))];
    }) ?? [];
  }

  text(path: string): string | undefined {
    return this.ask("text", path, (inner) => this.read(inner));
  }

  /** The files that the check's `pin` adds, with their texts. */
  pinned(): [string, string][] {
    const { pin = [] } = this.check, { content } = this;
    if (pin.every((pattern) => pattern.startsWith("!"))) return [];
    return this.ask("pinned", ROOT, () => {
      const paths = content.files([""]).map(({ path }) => path).filter(compilePathPatterns(pin));
      return paths.map((path): [string, string] => [path, content.read(path) ?? ""]);
    })!;
  }

  async lookups(): Promise<Lookups> {
    const asked = [...this.answers.keys()].map((key) => key.split("\0") as [Question, string]);
    return { asked, hash: await sha256(JSON.stringify([...this.answers])) };
  }

  /** Whether these files answer as others did. Nothing may have been asked of them yet. */
  async answerAs({ asked, hash }: Lookups): Promise<boolean> {
    for (const [question, path] of asked) this[question](`${ROOT}/${path}`);
    return (await this.lookups()).hash === hash;
  }

  private ask<Answer>(question: Question, path: string, answer: (inner: string) => Answer): Answer | undefined {
    if (!isWithin(ROOT, path) || path.includes("\0")) return undefined;
    const inner = path.slice(ROOT.length + 1), key = `${question}\0${inner}`;
    if (!this.answers.has(key)) this.answers.set(key, answer(inner));
    return this.answers.get(key) as Answer;
  }

  private read(path: string): string | undefined {
    return path && (this.isAllowed(path) || DEFINES_TASKS.test(path)) ? this.content.read(path) : undefined;
  }

  private beneath(folder: string): string[] {
    const prefix = folder && `${folder}/`;
    return this.content.files([folder]).flatMap(({ path }) => path.startsWith(prefix) ? path.slice(prefix.length) : []);
  }
}
