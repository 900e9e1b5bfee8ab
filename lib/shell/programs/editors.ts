// Programs that edit files in place.
import { parseOptions } from "../options.ts";
import type { PatchOptions } from "../patch.ts";
import type { Arg, Invocation, Programs } from "../program.ts";
import { argOfStream, streamOf } from "../stream.ts";
import { seenFrom } from "./transfer.ts";

export const programs: Programs = {
  vi: editor,
  vim: editor,
  nvim: editor,
  ex: editor,
  ed: editor,
  nano: editor,
  emacs: editor,
  dos2unix: convert,
  unix2dos: convert,
  sd(call) {
    const options = parseOptions(call.args, "p|preview f|flags= n|max-replacements="),
      [, to, ...files] = options.operands;
    if (!files.length) return call.print(streamOf(undefined, call.stdin.origins));
    for (const file of files) {
      if (options.has("preview")) call.print(streamOf(undefined, call.read(file).origins));
      else call.write(file, { kind: "edit", draft: to.text });
    }
  },
  async patch(call) {
    const options = parseOptions(
      call.args,
      "p|strip= i|input= d|directory= o|output= R|reverse C|check|dry-run b|backup z|suffix= r|reject-file= F|fuzz= B= D= V=",
    );
    if (options.has("dry-run")) return;
    const dir = options.value("directory"), within = (file: Arg) => seenFrom(dir, file);
    const [original, second] = options.operands.map(within), file = options.values("input").map(within)[0] ?? second;
    const strip = options.value("strip"), only = options.values("output").map(within)[0] ?? original;
    const backup = options.has("backup") ? options.value("suffix")?.text ?? ".orig" : undefined;
    const patch = await argOfStream(file ? call.read(file) : call.stdin, "");
    await apply(call, patch, {
      dir,
      strip: strip ? Number(strip.text) : "all",
      reverse: options.has("reverse"),
      only,
      backup,
    });
  },
  apply_patch: applyEnvelope,
  applypatch: applyEnvelope,
};

async function applyEnvelope(call: Invocation): Promise<void> {
  await apply(call, call.args[0] ?? await argOfStream(call.stdin, ""), {});
}

async function apply(call: Invocation, patch: Arg, options: PatchOptions): Promise<void> {
  if (patch.text) (await import("../patch.ts")).applyPatch(call, patch.text, options);
  else if (options.only) call.write(options.only, { kind: "edit" });
  else if (!patch.known) call.unknown("write", `${call.name} would apply a patch whose text is not known.`);
}

/** With a script, an editor changes a file only if told to write. Without one, it may. */
async function editor(call: Invocation): Promise<void> {
  const options = parseOptions(call.args, "c|cmd= u= S= i= T= p=? eval= l= f= version help");
  const files = options.operands.filter(({ text }) => !/^(\+|-$)/.test(text));
  const commands = [...options.values("cmd"), ...options.operands.filter(({ text }) => text[0] === "+")];
  const script = [...commands.map(({ text }) => text), await call.stdin.text() ?? "w"].join("\n");
  const writes = [...script.matchAll(/(?:^|[|+:])[\d,$%]{0,20}(?:wq?a?|write|x|update)!?(?: +([^\s|]+))? *(?=$|\|)/gm)];
  for (const [, other] of writes) if (other) call.write(other);
  for (const file of files) {
    const content = call.read(file);
    if (!script.trim() || writes.some(([, other]) => !other)) call.write(file, { kind: "edit", draft: script });
    else call.print(streamOf(undefined, content.origins));
  }
}

function convert(call: Invocation): void {
  const options = parseOptions(call.args, "n|newfile i|info=? c="), files = options.operands;
  if (!files.length) return call.print(streamOf(undefined, call.stdin.origins));
  for (const [at, file] of options.has("info") ? [] : files.entries()) {
    if (!options.has("newfile")) call.write(file, { kind: "edit" });
    else if (at % 2) call.write(file, { content: streamOf(undefined, call.read(files[at - 1]).origins) });
  }
}
