// The files of tests in a change. What may be weaker is parsed at once, and what is only new when it may explain a loss.
import type { Deadline } from "../../base/errors.ts";
import { dirname } from "../../base/path.ts";
import type { TextChange } from "../finding.ts";
import { holdsTests, languageOf } from "../languages/registry.ts";
import { counterOf, once, shareOf, wordsOf } from "../text.ts";
import { type Block, hasTests, withoutComments } from "./blocks.ts";
import { identityOf, plainly, type Side, type Unit, type Units } from "./outline.ts";
import { RENAMED, wordsIn } from "./successors.ts";
import { TestFile } from "./test_file.ts";
import { type Edit, editsBetween, mayWeaken, partsToCompare } from "./untouched.ts";

type Versions = Partial<Record<Side, TestFile>>;

/** An edit that weakens nothing. */
interface Addition extends Edit {
  file: Versions;
  /** Its new code, without comments. */
  code: string;
  words: Set<string>;
}

const SIDES = ["before", "after"] as const;
/** A block has a little more than its test, such as decorators, so it is held to less. */
const MAY_BE_RENAMED = RENAMED - 0.05;
/** A block that has this share of a test's words may hold that test among others. */
const MAY_HOLD = 0.9;

const editsOf = once(({ before, after }: Versions) => after ? editsBetween(before, after) : []);
const plainCodeOf = once(({ code }: Addition) => plainly(code));
const unitsOf = once((addition: Addition): Units => {
  const [before, after] = SIDES.map((side) => addition.file[side]?.read(addition[side]) ?? []);
  return { before, after };
});
const isOfTests = once((file: Versions) => SIDES.some((side) => file[side] && hasTests(file[side].layout)));

export class ChangedTests {
  /** The units to compare, by file and line. */
  readonly units: Units = { before: [], after: [] };
  #files = new Map<string, Versions>();
  #compared = new Set<Block>();
  #additions?: { all: Addition[]; count(words: Iterable<string>): Uint32Array };
  #declaring: Partial<Record<Side, Map<string, Versions[]>>> = {};

  private constructor(readonly changes: TextChange[], private deadline?: Deadline) {
    for (const { path, oldPath, before, after } of changes) {
      // Declarations of types hold no code, and generated ones are long.
      if (path === oldPath && path.endsWith(".d.ts")) continue;
      const file = this.#files.getOrInsert(path, {});
      if (holdsTests(oldPath, before)) file.before = new TestFile(oldPath, before!, path);
      if (after !== undefined && languageOf(path)) file.after = new TestFile(path, after, path);
    }
  }

  static async read(changes: TextChange[], deadline?: Deadline): Promise<ChangedTests> {
    const tests = new ChangedTests(changes, deadline), wanted = new Map<Versions, Edit>();
    for (const change of changes) {
      const file = tests.#files.get(change.path);
      if (!file?.before || !mayWeaken(change)) continue;
      deadline?.();
      const { before, after } = file;
      const parts = after ? partsToCompare(change, before, after, editsOf(file)) : { before: before.parts, after: [] };
      if (parts.before.length) wanted.set(file, parts);
    }
    if (!wanted.size) return tests;
    for (const file of tests.#files.values()) for (const side of SIDES) await file[side]?.loadParser();
    tests.#compare(wanted);
    tests.#compare(tests.#possibleSuccessors());
    for (const side of SIDES) {
      tests.units[side].sort((a, b) => a.path === b.path ? a.line - b.line : a.path < b.path ? -1 : 1);
    }
    return tests;
  }

  #compare(wanted: Map<Versions, Edit>): void {
    for (const [file, parts] of wanted) {
      this.deadline?.();
      for (const side of SIDES) {
        const fresh = [...new Set(parts[side])].filter((part) => !this.#compared.has(part));
        for (const part of fresh) this.#compared.add(part);
        for (const unit of file[side]?.read(fresh) ?? []) this.units[side].push(unit);
      }
    }
  }

  /** The new code that resembles a unit which is no longer found under its name. */
  #possibleSuccessors(): Map<Versions, Edit> {
    const identity = (unit: Unit) => `${unit.isTest}${identityOf(unit)}`;
    const kept = new Set(this.units.after.map(identity)), wanted = new Map<Versions, Edit>();
    for (const old of this.units.before.filter((unit) => !kept.has(identity(unit)))) {
      const { all, count } = this.#added(), words = wordsIn(old), name = new Set(wordsOf(old.name));
      const [shared, named] = [count(words), count(name)];
      for (const [at, addition] of all.entries()) {
        const isAlike = old.isTest && (shareOf(shared[at], words.size, addition.words.size) >= MAY_BE_RENAMED ||
          shared[at] >= (words.size - name.size) * MAY_HOLD);
        const mayBeNamed = named[at] === name.size && addition.code.includes(old.name);
        if (!(isAlike || mayBeNamed && (old.isTest || !addition.after[0].isTest))) continue;
        const parts = wanted.getOrInsert(addition.file, { before: [], after: [] });
        for (const side of SIDES) parts[side].push(...addition[side]);
      }
    }
    return wanted;
  }

  #added(): { all: Addition[]; count(words: Iterable<string>): Uint32Array } {
    if (this.#additions) return this.#additions;
    const all = [...this.#files.values()].flatMap((file) => {
      this.deadline?.();
      return editsOf(file).filter(({ after }) => after.length && !this.#compared.has(after[0])).map((edit) => {
        const code = withoutComments(edit.after.map(({ text }) => text).join("\n"), file.after!.language);
        return { ...edit, file, code, words: new Set(wordsOf(code)) };
      });
    });
    return this.#additions = { all, count: counterOf(all.map(({ words }) => words)) };
  }

  /** The units that are compared, and then those of each addition that has some code. Take only as many as needed. */
  *unitsWith(code: string): Generator<Units> {
    yield this.units;
    const { all, count } = this.#added(), words = new Set(wordsOf(code.replace(/\(\s*t,/g, "(")));
    const shared = count(words), wanted = plainly(code);
    for (const [at, addition] of all.entries()) {
      if (shared[at] < words.size || this.#compared.has(addition.after[0])) continue;
      this.deadline?.();
      if (plainCodeOf(addition).includes(wanted)) yield unitsOf(addition);
    }
  }

  fileOf({ path }: Unit, side: Side): TestFile | undefined {
    return this.#files.get(path)?.[side];
  }

  /** The helper that a name means in a unit: the one of its own file, or else the nearest that it can see. */
  helperFor(name: string, caller: Unit, side: Side): Unit | undefined {
    const own = this.fileOf(caller, side)?.helpers(name).find((unit) => unit !== caller);
    if (own) return own;
    // Another file of tests keeps its helpers to itself, but for Go, where a folder is one scope.
    const isVisible = (file: Versions, { pathNow: path }: TestFile) =>
      path !== caller.path &&
      (!isOfTests(file) || path.endsWith(".go") && dirname(`/${path}`) === dirname(`/${caller.path}`));
    const nearness = ({ pathNow }: TestFile) => [...pathNow].findIndex((char, at) => char !== caller.path[at]);
    return this.#filesDeclaring(name, side).flatMap((file) => isVisible(file, file[side]!) ? file[side]! : [])
      .sort((a, b) => nearness(b) - nearness(a)).values().flatMap((file) => file.helpers(name)).next().value;
  }

  /** Whether any file has a helper of that name after the change. */
  hasHelper(name: string): boolean {
    return this.#filesDeclaring(name, "after").some(({ after }) => after!.helpers(name).length);
  }

  #filesDeclaring(name: string, side: Side): Versions[] {
    if (!this.#declaring[side]) {
      const found = this.#declaring[side] = new Map<string, Versions[]>();
      for (const file of this.#files.values()) {
        for (const declared of file[side]?.declarations.keys() ?? []) found.getOrInsert(declared, []).push(file);
      }
    }
    return this.#declaring[side].get(name) ?? [];
  }
}
