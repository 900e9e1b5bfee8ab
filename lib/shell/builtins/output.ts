import type { Builtins } from "../registry.ts";
import { joinArgs, streamOfArg } from "../stream.ts";

export const builtins: Builtins = {
  async echo(call) {
    const first = call.args.findIndex(({ text }) => !/^-[neE]+$/.test(text));
    const options = first < 0 ? call.args : call.args.slice(0, first), flags = joinArgs(options).text;
    const line = joinArgs(call.args.slice(options.length));
    if (/e[^E]*$/.test(flags)) line.text = (await import("../text/format.ts")).unescapeText(line.text);
    call.print(streamOfArg({ ...line, text: flags.includes("n") ? line.text : `${line.text}\n` }));
    return 0;
  },
  async printf(call) {
    const { format } = await import("../text/format.ts");
    const name = call.args[0]?.text === "-v" ? call.args[1]?.text : undefined;
    const words = call.args.slice(name ? 2 : 0);
    if (words[0]?.text === "--") words.shift();
    const text = format(words[0]?.text ?? "", words.slice(1).map((word) => word.text));
    const whole = joinArgs(words);
    const result = { ...whole, text: text ?? "$(printf)", known: whole.known && text !== undefined };
    if (name) call.state.set(name, result);
    else call.print(streamOfArg(result));
    return 0;
  },
};
