import type { Deadline } from "../../base/errors.ts";
import { basename } from "../../base/path.ts";
import { and, not, or, type Truth } from "../bash/truth.ts";
import { checkLimit } from "../limits.ts";
import type { Arg, FileView, Invocation, Stream } from "../program.ts";
import { joinStreams, streamOf, toArg } from "../stream.ts";
import { childOf } from "../tree.ts";
import type { Expression, Find, Primary } from "./find_expression.ts";
import { compileTest, formatEntry, type Found } from "./find_tests.ts";
import { replaceIn } from "./item_commands.ts";

/** The actions of `find` that run a command, and those that write a file. */
export const RUNS = /^-(exec|ok)(dir)?$/, WRITES = /^-f(print[0f]?|ls)$/;

/** One run of `find`. Without a `call` it only lists. */
export class Walk {
  private printed: Stream[] = [];
  private batches = new Map<Primary, Arg[]>();
  private tests = new Map<Primary, (entry: Found) => Truth>();
  private pruned = false;
  private stopped = false;
  private visited = 0;

  constructor(private find: Find, private tree: FileView, private deadline: Deadline, private call?: Invocation) {}

  async run(roots: string[]): Promise<Stream> {
    for (const [at, path] of roots.entries()) {
      const { text } = this.find.roots[at];
      await this.visit({ path, spelled: text, root: text, depth: 0, tree: this.tree });
    }
    for (const [{ args }, items] of this.batches) await this.call!.run([...args.slice(0, -1), ...items]);
    return joinStreams([...this.printed, streamOf("", [{ costly: true }])]);
  }

  private async visit(entry: Found): Promise<void> {
    const { depths, depthFirst, expression } = this.find, { path, spelled, depth } = entry;
    if (this.stopped || !this.tree.kind(path)) return;
    checkLimit("entries", ++this.visited);
    this.deadline();
    const consider = () =>
      depth >= depths.min && this.evaluate(expression, { ...entry, tree: this.call?.tree ?? this.tree }, true);
    this.pruned = false;
    if (!depthFirst) await consider();
    // What an earlier `-exec` removed is not entered.
    if (!this.pruned && depth < depths.max && (this.call?.tree ?? this.tree).kind(path) === "folder") {
      for (const name of this.tree.list(path)) {
        await this.visit({ ...entry, path: childOf(path, name), spelled: childOf(spelled, name), depth: depth + 1 });
      }
    }
    if (depthFirst && !this.stopped) await consider();
  }

  /** `sure` is false where an undecided test stands before the node. Its acts are then reported all the same. */
  private async evaluate(node: Expression, entry: Found, sure: boolean): Promise<Truth> {
    if ("name" in node) return this.act(node, entry, sure);
    const left = await this.evaluate(node.left, entry, sure);
    if (!node.right) return not(left);
    if (node.operator === ",") return this.evaluate(node.right, entry, sure);
    if (left === (node.operator === "or")) return left;
    const right = await this.evaluate(node.right, entry, sure && left !== undefined);
    return node.operator === "or" ? or(left, right) : and(left, right);
  }

  private act(primary: Primary, entry: Found, sure: boolean): Truth | Promise<Truth> {
    const { name, args } = primary, { call } = this, item = { text: entry.spelled, known: true, found: true };
    if (name === "-prune") this.pruned ||= sure && !this.find.depthFirst;
    else if (name === "-quit") this.stopped ||= sure;
    else if (name === "-delete") {
      if (entry.tree.list(entry.path).length) return false;
      if (entry.spelled !== ".") call!.remove({ ...item, text: entry.path });
    } else if (/^-(print[0f]?|ls)$/.test(name)) {
      const text = name === "-printf"
        ? formatEntry(args[0], entry)
        : entry.spelled + (name === "-print0" ? "\0" : "\n");
      this.printed.push(streamOf(name === "-ls" ? undefined : text));
    } else if (RUNS.test(name)) return this.execute(primary, entry, item);
    else if (!WRITES.test(name)) {
      const compile = () => compileTest(primary, this.find, (file) => call?.path(file));
      return this.tests.getOrInsertComputed(primary, compile)(entry);
    }
    return true;
  }

  private async execute(primary: Primary, entry: Found, item: Arg): Promise<Truth> {
    const inFolder = primary.name.endsWith("dir");
    if (primary.batched && !inFolder) {
      this.batches.getOrInsert(primary, []).push(item);
      return true;
    }
    const target = inFolder ? { ...item, text: `./${basename(entry.path)}` } : item;
    const cwd = inFolder ? toArg(entry.path.slice(0, entry.path.lastIndexOf("/") + 1)) : undefined;
    const { status } = await this.call!.run(replaceIn(primary.args, "{}", target), { cwd, masked: true });
    const code = typeof status === "function" ? await status() : status;
    return code === undefined ? code : code === 0;
  }
}
