import { ignoring } from "../../base/errors.ts";
import { basename } from "../../base/path.ts";
import { LimitReached, LIMITS } from "../limits.ts";
import type { FileView, Invocation, Programs } from "../program.ts";
import { lazyStream } from "../stream.ts";
import { childOf } from "../tree.ts";
import { type Find, parseFind } from "./find_expression.ts";
import { RUNS, Walk, WRITES } from "./find_walk.ts";
import { ANY_ITEM, isHarmless, onlyReads, replaceIn } from "./item_commands.ts";

export const programs: Programs = { find };

async function find(call: Invocation): Promise<0 | undefined> {
  const parsed = parseFind(call.args), { primaries } = parsed, { tree, deadline } = call;
  const roots = parsed.roots.map((root) => call.path(root, parsed.follows)).filter((root) => root !== undefined);
  const isKnown = parsed.valid && roots.length === parsed.roots.length;
  const runs = primaries.filter(({ name, args }) => RUNS.test(name) && args.length);
  const deletes = primaries.some(({ name }) => name === "-delete");
  const walk = (find: Find, acts?: Invocation) => new Walk(find, tree, deadline, acts).run(roots);
  const runOnAny = async () => {
    for (const { args } of runs) await call.run(replaceIn(args, "{}", ANY_ITEM), { masked: true });
  };

  if (isKnown && (deletes || runs.some(({ args }) => !isHarmless(args)))) {
    const upper = !deletes && runs.every(({ args }) => onlyReads(args)) ? upperLevels(tree, parsed, roots) : undefined;
    call.print(await walk(upper ?? parsed, call));
    if (upper) await runOnAny();
  } else {
    if (deletes) call.remove({ text: childOf(parsed.roots[0].text, "*"), known: false });
    await runOnAny();
    const lists = isKnown && !runs.length;
    // A listing that is too long is only not known. Whatever acts on it will say so.
    const list = (find: Find | undefined) =>
      lists && find ? walk(find).then(({ text }) => text(), ignoring(LimitReached)) : undefined;
    const sample = async () => await list(lists ? upperLevels(tree, parsed, roots) : undefined);
    call.print(lazyStream(() => list(parsed), [{ costly: true, sample }]));
  }
  for (const { name, args } of primaries) if (WRITES.test(name) && args[0]) call.write(args[0]);
  return isKnown && !runs.length && roots.every((root) => tree.kind(root)) ? 0 : undefined;
}

/** The same search, cut off at the depth that a glance reaches. Undefined when a glance covers all of it. */
function upperLevels(tree: FileView, find: Find, roots: string[]): Find | undefined {
  const prunes = find.primaries.some(({ name }) => name === "-prune");
  let count = 0;
  for (let depth = 0, level = roots; level.length && depth < find.depths.max; depth++) {
    const next: string[] = [];
    for (const folder of level) {
      if (prunes && /^(node_modules|\.git)$/.test(basename(folder))) continue;
      const names = tree.list(folder);
      if ((count += names.length) > LIMITS.glance) return { ...find, depths: { ...find.depths, max: depth } };
      next.push(...names.map((name) => childOf(folder, name)));
    }
    level = next;
  }
}
