import type { Deadline } from "../../base/errors.ts";
import { checkLimit } from "../limits.ts";
import { fromLines, linesOf } from "../stream.ts";
import { compileRegex, findAll, type Regex, type RegexMatch } from "./regex.ts";
import type { Address, SedCommand, SedPattern } from "./sed_script.ts";

/** What a script makes of a text. Undefined when it branches, holds text, or has a pattern that is not followed. */
export function runSed(script: SedCommand[], text: string, quiet: boolean, deadline?: Deadline): string | undefined {
  const regexes = new Map<SedPattern, Regex>();
  for (const { name, addresses, pattern, text = "" } of script) {
    if (!"sydpqaic{}=#w".includes(name) || (name === "s" && /\\[ULEul]/.test(text))) return undefined;
    for (const given of [...addresses, name === "s" ? pattern : undefined]) {
      if (typeof given !== "object") continue;
      const regex = given.source
        ? compileRegex(given.source, given.syntax, given.ignoreCase)
        : [...regexes.values()].at(-1);
      if (!regex) return undefined;
      regexes.set(given, regex);
    }
  }
  const lines = linesOf(text), output: string[] = [], opened = new Map<SedCommand, number>();
  let known = true;
  for (let number = 1, quit = false; number <= lines.length && !quit; number++) {
    deadline?.();
    let line: string | undefined = lines[number - 1];
    const holds = (address: Address, start = 0) => {
      if (typeof address === "object") {
        const match = regexes.get(address)!.find(line!);
        known &&= match !== undefined;
        return !!match;
      }
      const [first, step] = address.split("~").map(Number);
      if (address === "$" || step) {
        return step ? number >= first && (number - first) % step === 0 : number === lines.length;
      }
      return start ? number >= first + (address[0] === "+" ? start : 0) : number === first;
    };
    const applies = (command: SedCommand) => {
      const [from, to] = command.addresses, start = opened.get(command) ?? (from === "0" && number === 1 ? -1 : 0);
      if (!from || (!start && !holds(from))) return !from;
      const ends = !to || ((start || typeof to === "string") && holds(to, start || number));
      opened.set(command, ends ? 0 : start || number);
      return true;
    };
    const appended: string[] = [];
    for (let at = 0, skipped = 0; at < script.length && line !== undefined && !quit; at++) {
      const command = script[at], { name, text = "" } = command;
      if (skipped || applies(command) === command.negated) skipped += Number(name === "{") - Number(name === "}");
      else if (name === "s") {
        const matches = findAll(regexes.get(command.pattern!)!, line);
        if (!matches) return undefined;
        line = substitute(line, matches, command);
        if (matches.length && command.flags!.includes("p")) output.push(line);
      } else if (name === "y") {
        line = [...line].map((char) => text[command.pattern!.source.indexOf(char)] ?? char).join("");
      } else if (name === "q") quit = true;
      else if (name === "a") appended.push(text);
      else if ("pi=".includes(name)) output.push(name === "p" ? line : name === "i" ? text : String(number));
      else if ("cd".includes(name)) {
        if (name === "c" && !opened.get(command)) output.push(text);
        line = undefined;
      }
    }
    output.push(...line === undefined || quiet ? [] : [line], ...appended);
  }
  return !known ? undefined : text.endsWith("\n") ? fromLines(output) : output.join("\n");
}

function substitute(line: string, matches: RegexMatch[], { text, flags }: SedCommand): string {
  const first = Number(/\d+/.exec(flags!)?.[0] ?? 1) - 1;
  let result = "", done = 0;
  for (const { start, end, groups } of matches.slice(first, flags!.includes("g") ? undefined : first + 1)) {
    const fill = (_: string, char = "0") =>
      /\d/.test(char) ? groups[Number(char)] ?? "" : { n: "\n", t: "\t" }[char] ?? char;
    checkLimit("text", (result += line.slice(done, start) + text!.replace(/\\([^])|&/g, fill)).length);
    done = end;
  }
  return result + line.slice(done);
}
