import { basename } from "../../base/path.ts";
import { and, not, or, type Truth } from "../bash/truth.ts";
import { checkLimit, LIMITS } from "../limits.ts";
import type { Arg, FileView, Invocation, Programs, Stream } from "../program.ts";
import { joinStreams, lazyStream, streamOf, toArg } from "../stream.ts";
import { childOf } from "../tree.ts";
import { type Expression, type Find, parseFind, type Primary } from "./find_expression.ts";
import { compileTest, formatEntry, type Found } from "./find_tests.ts";
import { ANY_ITEM, isHarmless, replaceIn } from "./xargs.ts";

export const programs: Programs = { find };

const RUNS = /^-(exec|ok)(dir)?$/, WRITES = /^-f(print[0f]?|ls)$/;

async function find(call: Invocation): Promise<0 | undefined> {
  const parsed = parseFind(call.args), { tree } = call;
  const acting = parsed.primaries.filter(({ name, args }) =>
    name === "-delete" || (RUNS.test(name) && args.length && !isHarmless(args))
  );
  const roots = parsed.roots.map((root) => call.path(root, parsed.follows));
  const isKnown = parsed.valid && !roots.includes(undefined),
    runs = parsed.primaries.filter(({ name }) => RUNS.test(name));
  const onlyReads = acting.every(({ args }) => /^([ef]?grep|rg|cat|head|tail|echo)$/.test(args[0]?.text));
  const isVast = () => !isWithinGlance(tree, parsed, roots as string[]);
  let output: Stream;
  if (isKnown && acting.length && !(onlyReads && isVast())) {
    output = await new Walk(parsed, tree, call).run(roots as string[]);
    call.print("");
  } else {
    for (const { name } of acting) {
      if (name === "-delete") call.remove({ text: childOf(parsed.roots[0].text, "*"), known: false });
    }
    for (const { args } of runs) await call.run(replaceIn(args, "{}", ANY_ITEM), { masked: true });
    const listing = async () =>
      isKnown && !runs.length ? (await new Walk(parsed, tree).run(roots as string[])).text() : undefined;
    output = lazyStream(listing, [{ costly: true }]);
  }
  for (const { name, args } of parsed.primaries) if (WRITES.test(name) && args[0]) call.write(args[0]);
  call.print(output);
  return isKnown && !runs.length && roots.every((root) => tree.kind(root!)) ? 0 : undefined;
}

/** Whether a search that only reads is small enough to follow file by file. */
function isWithinGlance(tree: FileView, { primaries, depths }: Find, roots: string[]): boolean {
  const prunes = primaries.some(({ name }) => name === "-prune");
  let count = 0;
  for (const root of roots) {
    const enter = (folder: string) =>
      folder.slice(root.length).split("/").length <= depths.max &&
      !(prunes && /^(node_modules|\.git)$/.test(basename(folder)));
    for (const _ of tree.walk(root, enter)) if (++count > LIMITS.glance) return false;
  }
  return true;
}

/** One run of `find`. Without a `call` it only lists. */
class Walk {
  private printed: Stream[] = [];
  private batches = new Map<Primary, Arg[]>();
  private tests = new Map<Primary, (entry: Found) => Truth>();
  private pruned = false;
  private stopped = false;
  private visited = 0;

  constructor(private find: Find, private tree: FileView, private call?: Invocation) {}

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
    this.call?.deadline();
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
    return (node.operator === "or" ? or : and)(
      left,
      await this.evaluate(node.right, entry, sure && left !== undefined),
    );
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
      if (!this.tests.has(primary)) {
        this.tests.set(
          primary,
          compileTest(primary, this.find, (file) => call?.path(file)),
        );
      }
      return this.tests.get(primary)!(entry);
    }
    return true;
  }

  private async execute(primary: Primary, entry: Found, item: Arg): Promise<Truth> {
    const inFolder = primary.name.endsWith("dir");
    if (primary.batched && !inFolder) {
      if (!this.batches.has(primary)) this.batches.set(primary, []);
      return this.batches.get(primary)!.push(item) > 0;
    }
    const target = inFolder ? { ...item, text: `./${basename(entry.path)}` } : item;
    const cwd = inFolder ? toArg(entry.path.slice(0, entry.path.lastIndexOf("/") + 1)) : undefined;
    const { status } = await this.call!.run(replaceIn(primary.args, "{}", target), { cwd, masked: true });
    const code = typeof status === "function" ? await status() : status;
    return code === undefined ? code : code === 0;
  }
}
