// The command lines of perl and ruby, which share `-e`, `-n`, `-p` and `-i`.
import { parseOptions } from "../options.ts";
import type { Arg, Invocation, WriteOptions } from "../program.ts";
import { joinArgs, operandStreams, originsOf, streamOf } from "../stream.ts";
import type { Language } from "./language.ts";
import { perl, ruby } from "./perl_ruby.ts";
import { runCode } from "./run_code.ts";
import { Traced } from "./values.ts";

const PERL_OPTIONS = "e= E= i=? I= M=? m=? F=? x=? d=? D=? V=? v|version h|help";
const RUBY_OPTIONS = "e= i=? I= r= C= E= F=? x=? W=? version h|help";

/** perl or ruby. */
export async function runLineEditor(call: Invocation): Promise<void> {
  const isPerl = call.name === "perl";
  const options = parseOptions(call.args, isPerl ? PERL_OPTIONS : RUBY_OPTIONS, true);
  if (options.has("version", "help", "c", "V")) return;
  const cwd = isPerl ? undefined : options.value("C");
  const pieces = isPerl ? options.values("e", "E") : options.values("e");
  const script = pieces.length ? undefined : options.operands.shift();
  if (script) call.trace?.script(call.path(script));
  const files = options.operands.map((file) => cwd && file.text[0] !== "/" ? joinArgs([cwd, file], "/") : file);
  const code = joinArgs(pieces, "\n");
  const readsLines = options.has("n", "p", "a", "F") || /<(ARGV)?>|\bARGF\b|\bgets\b/.test(code.text);
  const edits = options.has("i") && readsLines && files.length > 0;
  const empties = options.has("n") && !options.has("p") && !script && code.known &&
    !/print|say|put|write|\bp\b|\$>|stdout/i.test(code.text);
  const change = empties ? { text: "" } : { kind: "edit" as const, ...code.known && substitution(code.text) };
  if (edits) { for (const file of files) editInPlace(call, file, options.value("i")?.text, change); }
  const sources = readsLines && !edits ? operandStreams(call, files) : [];
  const line = new Traced(undefined, { origins: originsOf(sources) });
  if (options.has("p") && !edits) call.print(streamOf(undefined, line.trace.origins));
  const base = isPerl ? perl : ruby;
  const lines = Object.fromEntries(
    ["$_", "$F", "@F", "$1", "$2", "$&", "ARGF", "gets"].map((name) => [name, () => line]),
  );
  const language: Language = { ...base, constants: { ...base.constants, ...lines } };
  if (script && script.text !== "-") call.action.opaque = true;
  else {await runCode(call, language, pieces.length ? code : undefined, {
      args: options.operands,
      cwd,
      inexactOutput: true,
    });}
}

function editInPlace(call: Invocation, file: Arg, backup: string | undefined, change: WriteOptions): void {
  const path = call.path(file);
  const kind = path && call.tree.kind(path);
  if (kind === "folder" || (path && !kind && call.tree.certain)) return;
  const content = call.read(file);
  if (backup) {
    const text = backup.includes("*") ? backup.replaceAll("*", file.text) : file.text + backup;
    call.write({ ...file, text }, { content });
  }
  call.write(file, { ...change, follow: false });
}

/** What a lone `s/old/new/` puts in, and what it takes out when that is plain text. */
function substitution(code: string): WriteOptions {
  const [, pattern, text, flags] = /^\s*s(?:[/|#!,])/.test(code)
    ? code.trim().replace(/;$/, "").split(code.trim()[1])
    : [];
  if (flags === undefined || !/^[gims]*$/.test(flags)) return {};
  const isPlain = flags === "g" && !/[\\^$.*+?()[\]{}|@]/.test(pattern) && !/[\\$@]/.test(text);
  return isPlain ? { text, replaces: pattern, everywhere: true } : { text };
}
