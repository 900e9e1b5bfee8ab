// Programs that run a command in a terminal of their own.
import { parseOptions } from "../options.ts";
import type { Arg, Invocation, Programs } from "../program.ts";
import { argOfStream, joinArgs, toArg } from "../stream.ts";

const TMUX_STARTS = /^(new(-s\w*|-w\w*|w)?|split(-w\w*|w)|respawn[\w-]+|run(-shell)?|display-popup|popup)$/;
/** In a script of `expect`: a command that it starts, or a line that it types. */
const EXPECT_RUNS =
  /\b(?:spawn|exec) +(?:-\w+ +)*((?:"[^"\n]*"|\{[^}\n]*\}|[^;\n])+)|\bsend +(?:-- +)?"([^"]*)\\[rn]"/g;
const DETACHED = { background: true, capture: true };

export const programs: Programs = {
  async script(call) {
    const table = "c|command= a|append O|log-out= I|log-in= B|log-io= T|log-timing= E|echo= t=?";
    const options = parseOptions(call.args, table), command = options.value("command");
    // BSD's form is `script FILE COMMAND...`.
    const [log, ...argv] = (command ? options : parseOptions(call.args, table, true)).operands;
    const logs = [...log ? [log] : [], ...options.values("log-out", "log-io", "log-in")];
    for (const file of logs.length ? logs : ["typescript"]) {
      call.write(file, { kind: options.has("append") ? "append" : "replace" });
    }
    await (command ? call.shell(command, { masked: !options.has("e") }) : call.run(argv.length ? argv : ["sh"]));
  },
  async expect(call) {
    const options = parseOptions(call.args, "c= f=", true), file = options.value("f") ?? options.operands[0];
    const scripts = options.has("c")
      ? options.values("c")
      : [await argOfStream(file && file.text !== "-" ? call.read(file) : call.stdin, "")];
    call.action.opaque = true;
    for (const { text } of scripts) {
      for (const [, spawned, sent] of text.matchAll(EXPECT_RUNS)) {
        if (spawned) await call.shell(spawned.replace(/\{([^}]*)\}/g, "'$1'"), { masked: true });
        else await type(call, toArg(sent));
      }
    }
  },
  async tmux(call) {
    const global = parseOptions(call.args, "c= f= L= S= T=", true), commands: Arg[][] = [[]];
    for (const command of global.values("c")) await call.shell(command);
    for (const word of global.operands) word.text === ";" ? commands.push([]) : commands.at(-1)!.push(word);
    for (const [name, ...args] of commands.filter((words) => words.length)) {
      const sends = /^send(-keys)?$/.test(name.text);
      const options = parseOptions(args, sends ? "t= N=" : "c= e= F= n= s= t= x= y= l= p= w=", true),
        words = options.operands;
      const run = { ...DETACHED, cwd: options.value("c") };
      if (sends) await type(call, joinArgs(words.map(keyOf), ""));
      else if (TMUX_STARTS.test(name.text) && words.length) {
        await (words[1] ? call.run(words, run) : call.shell(words[0], run));
      }
    }
  },
  async screen(call) {
    const options = parseOptions(call.args, "S= c= e= h= p= t= T= s=", true), [first, ...rest] = options.operands;
    if (!first || options.has("r", "x", "s")) return;
    if (!options.has("X")) await call.run(options.operands, DETACHED);
    else if (first.text === "stuff" && rest[0]) {
      await type(call, { ...rest[0], text: rest[0].text.replace(/\\[rn]|\^M|\r/g, "\n") });
    } else if (/^(exec|screen)$/.test(first.text)) await call.run(rest, DETACHED);
  },
};

function keyOf(word: Arg): Arg {
  if (/^(Enter|KPEnter|C-[mj])$/i.test(word.text)) return toArg("\n");
  return word.text === "Space" ? toArg(" ") : /^([CM]-.|Escape|Tab|Up|Down)$/.test(word.text) ? toArg("") : word;
}

/** Keys may go to any program, so text that is not valid shell is left alone. */
async function type(call: Invocation, keys: Arg): Promise<void> {
  if (!(await import("unbash")).parse(keys.text).errors?.length) await call.shell(keys, DETACHED);
}
