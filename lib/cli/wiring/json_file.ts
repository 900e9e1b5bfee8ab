import { isRecord } from "../../base/json.ts";
import { addEntry, type Layout, removeEntry } from "../../base/json_edit.ts";
import { type JsonPath, nodeAt, parseJsonc } from "../../base/jsonc.ts";
import { isPluginPath, splitPlugin } from "../../hosts/plugin.ts";
import { readUserFile, refusal, type UserFileEdit } from "./user_file.ts";

/** A user's JSON file under edit. Every other entry, comment and space stays as it is. In a plugin, it is the wiring. */
export class JsonFile {
  /** The objects and lists that had to be made for an entry. `[]` is the file itself. */
  readonly created: string[][] = [];
  /** It is written again even if its text stays the same. */
  mustSave = false;
  /** In a plugin, the code before and after the JSON. */
  frame?: [head: string, tail: string];
  readonly #original?: string;
  #text?: string;
  #value: Record<string, unknown> = {};

  /** Throws when the file could not be rewritten without loss. A missing one starts out as `blank`. */
  constructor(readonly path: string, blank?: string) {
    this.#original = readUserFile(path);
    const parts = this.#original?.trim() && isPluginPath(path) ? splitPlugin(this.#original) : null;
    if (parts === undefined) throw refusal(path, "it is not the plugin that init writes");
    if (parts) this.frame = [parts[0], parts[2]];
    this.#take(parts?.[1] ?? this.#original ?? blank);
  }

  /** The value at `path`. */
  get(path: JsonPath = []): unknown {
    return path.reduce<unknown>((above, step) => (above as Record<string, unknown> | undefined)?.[step], this.#value);
  }

  /** Adds a key, or replaces its value where it stands, so that the key keeps its place and its comment. */
  set(path: string[], value: unknown): void {
    const present = nodeAt(this.#text ?? "", path);
    if (present) {
      const [before, after] = [
        this.#text!.slice(0, present.offset),
        this.#text!.slice(present.offset + present.length),
      ];
      return this.#take(before + JSON.stringify(value) + after);
    }
    this.#ensure(path.slice(0, -1), {});
    this.#take(addEntry(this.#text!, path.slice(0, -1), value, path.at(-1)));
  }

  /** Adds an item to a list, which is made if need be. */
  append(path: string[], item: unknown, layout?: Layout): void {
    this.#ensure(path, []);
    this.#take(addEntry(this.#text!, path, item, undefined, layout));
  }

  remove(path: JsonPath): void {
    this.#take(removeEntry(this.#text!, path));
  }

  /** Takes out each of these objects and lists that is empty, innermost first. */
  prune(paths: string[][]): void {
    for (const path of paths.toSorted((a, b) => b.length - a.length)) {
      if (!/^(\{\}|\[\])$/.test(JSON.stringify(this.get(path)))) continue;
      if (path.length) this.remove(path);
      else if (this.#text?.trim() === "{}") this.#take(undefined);
    }
  }

  /** What the edits come to, if anything. A file that is new is indented by `step`. */
  change(step = "  "): UserFileEdit[] {
    const before = this.#original;
    let after = before === undefined ? this.#text?.replace(/(?<=^ *) {2}/gm, step) : this.#text;
    // A plugin that starts no hook has no use.
    if (this.frame) after = this.get(["hooks"]) ? this.frame.join(after!.trim()) : undefined;
    return this.mustSave || after !== before ? [{ path: this.path, before, after }] : [];
  }

  #ensure(path: string[], empty: object): void {
    const present = path.length || parseJsonc(this.#text ?? "").value ? this.get(path) : undefined;
    if (present === undefined) {
      if (path.length) this.set(path, empty);
      else this.#take(`${this.#text?.trim() ? `${this.#text.trimEnd()}\n` : ""}{}\n`);
      if (path.length || this.#original === undefined) this.created.push(path);
    } else if (Array.isArray(empty) ? !Array.isArray(present) : !isRecord(present)) {
      throw refusal(this.path, `"${path.join(".")}" must be ${Array.isArray(empty) ? "a list" : "an object"}`);
    }
  }

  #take(text: string | undefined): void {
    const { value = {}, errors: [error], duplicates: [duplicate] } = parseJsonc(text ?? "");
    if (error) throw refusal(this.path, `line ${error.line} is not JSON (${error.message})`);
    if (duplicate) throw refusal(this.path, `line ${duplicate.line} gives "${duplicate.key}" a second time`);
    if (!isRecord(value)) throw refusal(this.path, "it does not hold a JSON object");
    [this.#text, this.#value] = [text, value];
  }
}
