import type { Arg, Recorder } from "./program.ts";
import { lazyStream, streamOf, toArg } from "./stream.ts";
import { type FilePatch, parsePatch } from "./text/patch_formats.ts";

/** How a patch is applied. */
export interface PatchOptions {
  /** The folder that its paths start from. */
  dir?: Arg | string;
  /** How many leading folders to drop from the paths of a unified diff. By default, git's `a/` and `b/`. */
  strip?: number | "all";
  reverse?: boolean;
  /** The one file to change, whatever the patch names. */
  only?: Arg;
  /** Each changed file is first copied, with this suffix. */
  backup?: string;
}

/** Records what a unified diff, or a patch in Codex's `*** Begin Patch` format, would change. */
export function applyPatch(call: Recorder, text: string, options: PatchOptions = {}): void {
  const changes = parsePatch(text);
  if (!changes.length && options.only) call.write(options.only, { kind: "edit" });
  else if (!changes.length && text.trim()) call.unknown("write", "The patch is in a format that gatekit cannot read.");
  for (const change of changes) {
    call.deadline();
    record(call, options.reverse ? reversed(change) : change, options);
  }
}

function reversed({ from, to, hunks, ...rest }: FilePatch): FilePatch {
  const swapped = hunks.map(({ before, after, added, removed }) => ({
    before: after,
    after: before,
    added: removed,
    removed: added,
  }));
  return { ...rest, from: to, to: from, hunks: swapped };
}

function record(call: Recorder, change: FilePatch, options: PatchOptions): void {
  const { tree } = call, { hunks } = change, exists = (file?: Arg) => !!file && !!tree.kind(call.path(file) ?? "");
  let [from, to] = [change.from, change.to].map((name) =>
    name === undefined ? name : options.only ?? locate(call, name, change, options)
  );
  // `diff old new` names two files, and `patch` changes whichever is there.
  if (from && to && !change.relocates) from = to = exists(to) || !exists(from) ? to : from;
  if (!to) return from && call.remove(from);
  const lines = (kind: "added" | "removed") => hunks.flatMap((hunk) => hunk[kind]).map((line) => `${line}\n`).join("");
  if (!from) return call.write(to, { content: streamOf(change.binary ? undefined : lines("added")) });
  if (options.backup) call.copy(from, { ...from, text: from.text + options.backup });
  const source = call.path(from), target = call.path(to);
  const content = lazyStream(async () => {
    let text = source === undefined || change.binary ? undefined : await tree.text(source);
    for (const { before, after } of hunks) {
      const old = before.join("\n");
      text = old && text?.includes(old) ? text.replace(old, () => after.join("\n")) : undefined;
    }
    return text;
  });
  if (source !== target) {
    call.copy(from, to);
    if (change.relocates === "move") call.remove(from, { movedTo: target });
  }
  if (source === target || hunks.length) {
    call.write(to, { kind: "edit", text: lines("added"), replaces: lines("removed"), content });
  }
}

function locate(call: Recorder, name: string, { verbatim }: FilePatch, { dir, strip }: PatchOptions): Arg {
  const folder = toArg(dir ?? "."), segments = name.split("/");
  const at = (count: number): Arg => {
    const text = segments.slice(Math.min(count, segments.length - 1)).join("/");
    return /^(\/|[A-Za-z]:)/.test(text) ? toArg(text) : { ...folder, text: `${folder.text}/${text}` };
  };
  if (verbatim) return at(0);
  if (strip !== "all") return at(strip ?? Number(/^[ab]\//.test(name)));
  return call.tree.kind(call.path(at(0)) ?? "") ? at(0) : at(Infinity);
}
