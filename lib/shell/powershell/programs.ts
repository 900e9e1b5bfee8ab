import { unless } from "../../base/errors.ts";
import { Library, Traced } from "../inline/values.ts";
import type { Arg, Invocation, Programs } from "../program.ts";
import { interpretPowerShell, interpretPowerShellFile } from "./interpret.ts";

/** The options of pwsh that take a value, each with the shortest form that it accepts. */
const VALUED: [name: string, ...short: string[]][] = [
  ["command", "c"],
  ["commandwithargs", "commandw", "cwa"],
  ["file", "f"],
  ["encodedcommand", "e", "ec"],
  ["workingdirectory", "wo", "wd"],
  ["executionpolicy", "ex", "ep"],
  ["windowstyle", "w"],
  ["inputformat", "inp", "if"],
  ["outputformat", "o", "of"],
  ["configurationname", "config"],
  ["settingsfile", "settings"],
];

function optionName(word: string): string | undefined {
  const spelled = /^(?:--?|\/)(\w+)$/.exec(word)?.[1].toLowerCase();
  if (!spelled) return undefined;
  return VALUED.find(([name, least, alias]) =>
    spelled === alias || (name.startsWith(spelled) && spelled.startsWith(least))
  )?.[0] ?? spelled;
}

async function powershell(call: Invocation): Promise<unknown> {
  const words = [...call.args];
  let mode: string | undefined, folder: Arg | undefined;
  for (let name; !mode && words.length && (name = optionName(words[0].text));) {
    words.shift();
    if (/^(v|version|h|help)$/.test(name) && call.name === "pwsh") return;
    if (/^(command|file|encodedcommand)/.test(name)) mode = name;
    else if (name === "workingdirectory") folder = words.shift();
    else if (name === "version" || VALUED.some(([valued]) => valued === name)) words.shift();
  }
  const inside = folder ? call.step([], { cwd: folder }) : call, [first] = words;
  // A bare word is a file to pwsh, and a command to Windows PowerShell.
  mode ??= call.name === "pwsh" ? "file" : "command";
  if (first && first.text !== "-" && mode === "file") {
    const [file, ...args] = words.map(({ text, known }) =>
      known && /^-\w+$/.test(text) ? new Library(text) : new Traced(known ? text : undefined)
    );
    call.trace?.script(inside.path(first), true);
    return interpretPowerShellFile(file, args, inside);
  }
  const text = !first || first.text === "-" ? await call.stdin.text() : commandText(mode, words);
  // What bash could not expand keeps its `$name`, which PowerShell in turn cannot resolve.
  if (text === undefined || (first && !first.known)) {
    call.unknown("run", `${call.name} would run text that is not known.`);
  }
  return text === undefined ? undefined : interpretPowerShell(text, inside);
}

function commandText(mode: string, words: Arg[]): string | undefined {
  if (mode === "encodedcommand") {
    return unless(SyntaxError, () => new TextDecoder("utf-16le").decode(Uint8Array.fromBase64(words[0].text)));
  }
  return mode === "command" ? words.map(({ text }) => text).join(" ") : words[0].text;
}

/** Windows' shells, when another shell starts them. */
export const programs: Programs = {
  pwsh: async (call) => void await powershell(call),
  powershell: async (call) => void await powershell(call),
  cmd: async (call) => (await import("./cmd.ts")).cmd(call),
};
