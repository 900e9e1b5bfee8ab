import { parseOptions } from "../options.ts";
import type { Arg, Invocation, Programs, Stream } from "../program.ts";
import {
  argOfStream,
  inputOf,
  joinArgs,
  mapStream,
  originsOf,
  streamOf,
  succeedsOn,
  withoutValues,
} from "../stream.ts";
import { parseSed, type SedCommand } from "../text/sed_script.ts";

const TABLE =
  "e|expression= f|file= i|I|in-place=? n|silent|quiet E|r|regexp-extended l|line-length= s|separate z|null-data follow-symlinks";

export const programs: Programs = { sed, gsed: sed };

async function sed(call: Invocation): Promise<0 | undefined> {
  // BSD's sed takes the suffix as a word of its own: `-i ''`.
  const args = call.args.filter(({ text }, at) => text || !/^-\w*i$/.test(call.args[at - 1]?.text));
  const options = parseOptions(args, TABLE), files = [...options.operands], pieces: Arg[] = [];
  for (const { name, value } of options.given) {
    if (value && name === "expression") pieces.push(value);
    if (value && name === "file") {
      pieces.push(await argOfStream(value.text === "-" ? call.stdin : call.read(value), ""));
    }
  }
  const source = joinArgs(pieces.length ? pieces : files.splice(0, 1), "\n");
  const script = parseSed(source.text, options.has("regexp-extended") ? "extended" : "basic");
  const named = (...names: string[]) => script?.filter(({ name }) => names.includes(name)) ?? [];
  const extra = named("r", "R").map(({ text }) => call.read(text!));
  const edited = (input: Stream): Stream => ({
    ...mapStream(input, async (text) => {
      if (!script || !source.known || options.has("null-data")) return undefined;
      return (await import("../text/sed_run.ts")).runSed(script, text, options.has("quiet"), call.deadline);
    }),
    origins: originsOf([input, source, ...extra]),
  });

  if (options.has("quiet")) call.action.narrow = (text) => edited(streamOf(text)).text();

  const areFiles = files.every((file) => call.tree.kind(call.path(file) ?? "") === "file");
  const status = script && areFiles ? succeedsOn(call, files) : undefined, contents: Stream[] = [];
  const added = named("s", "a", "i", "c").map(({ text }) => text).join("\n"), suffix = options.value("in-place")?.text;
  if (!options.has("in-place")) {
    contents.push(edited(inputOf(call, files)));
    call.print(/^s(.)=\.\*\$?\1[^&;\n]*$/.test(source.text) ? withoutValues(contents[0]) : contents[0]);
  }
  for (const file of options.has("in-place") ? files : []) {
    if (call.tree.kind(call.path(file) ?? "") === "folder") continue;
    const content = edited(call.read(file));
    if (suffix) {
      call.copy(file, {
        ...file,
        text: suffix.includes("*") ? suffix.replaceAll("*", () => file.text) : file.text + suffix,
      });
    }
    const follow = options.has("follow-symlinks");
    if (script && source.known && printsNothing(script, options.has("quiet"))) call.write(file, { text: "", follow });
    else call.write(file, { kind: "edit", content, follow, ...added && { text: added } });
    contents.push(content);
  }
  for (const { file, runs, name, text } of script ?? []) {
    if (file) call.write(file, { content: streamOf(undefined, originsOf(contents)) });
    if (runs) await call.shell(name === "e" && text ? text : { text: "<each line>", known: false }, { masked: true });
  }
  return status;
}

/** Whether a script empties any file: `d`, `1,$d`, or `-n` with nothing that prints. */
function printsNothing(script: SedCommand[], quiet: boolean): boolean {
  if (script.some(({ name, flags = "" }) => "pPaicrRl=ebtTnqF{".includes(name) || flags.includes("p"))) return false;
  return quiet ||
    script.some(({ name, addresses, negated }) => name === "d" && !negated && ["", "1,$"].includes(addresses.join()));
}
