// Programs that make keys. Only the files that they overwrite are followed, so they stay opaque.
import { parseOptions } from "../options.ts";
import type { Arg, Invocation, Programs } from "../program.ts";
import { linesOf, toArg } from "../stream.ts";
import { inFolder, kindOf } from "./transfer.ts";

/** With any other option, `ssh-keygen` does something else than make a key. */
const GENERATING = "a= b= C= f= m= N= O= t= w= Z= o q v";

export const programs: Programs = {
  async "ssh-keygen"(call) {
    call.action.opaque = true;
    const options = parseOptions(call.args, GENERATING);
    if (options.given.some(({ name }) => !GENERATING.includes(name))) return;
    const input = await call.stdin.text(), answers = input === undefined ? undefined : linesOf(input);
    const file = options.value("f") ?? askedFor(call, answers?.shift(), options.value("t"));
    // It asks before it overwrites a key, and takes no answer for a no.
    if (!file?.known || (kindOf(call, file) && answers && answers[0]?.[0] !== "y")) return;
    call.write(file);
    call.write({ ...file, text: `${file.text}.pub` });
  },
  openssl(call) {
    call.action.opaque = true;
    const after = (option: RegExp) => call.args.filter((_, at) => option.test(call.args[at - 1]?.text));
    const inputs = after(/^--?in$/).map((file) => call.path(file));
    for (const file of after(/^--?(key)?out$/).filter(({ known, text }) => known && text !== "-")) {
      call.write(file, { kind: inputs.includes(call.path(file)) ? "edit" : "replace" });
    }
  },
};

/** The file that an answer to "Enter file in which to save the key" names. */
function askedFor(call: Invocation, answer: string | undefined, type = toArg("ed25519")): Arg | undefined {
  if (answer !== "") return answer === undefined ? answer : toArg(answer);
  const home = call.variable("HOME");
  return home && inFolder(home, `.ssh/id_${type.text.replace("-", "_")}`, type.known);
}
