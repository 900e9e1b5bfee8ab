import type { Arg } from "./program.ts";

/** A command line, split into options and operands. Each option goes by the last name that its table gives. */
export class Options {
  /** The options in the order given. One that the table lacks goes by its own spelling, without dashes. */
  readonly given: { name: string; value?: Arg }[] = [];
  readonly operands: Arg[] = [];
  /** How many operands came before `--`, when there is one. */
  dashes?: number;

  has(...names: string[]): boolean {
    return this.given.some(({ name }) => names.includes(name));
  }

  values(...names: string[]): Arg[] {
    return this.given.flatMap(({ name, value }) => value && names.includes(name) ? [value] : []);
  }

  /** The last value given. */
  value(...names: string[]): Arg | undefined {
    return this.values(...names).at(-1);
  }

  /** Which of several rival options came last. */
  last(...names: string[]): string | undefined {
    return this.given.findLast(({ name }) => names.includes(name))?.name;
  }
}

interface Declared {
  name: string;
  /** How many of the following words it takes. */
  takes: number;
  /** A value may be attached, as in `-i.bak`. */
  attaches: boolean;
}

/**
 * Reads a command line as GNU getopt does: clusters, attached values, and unambiguous abbreviations of long options.
 *
 * `table` lists options apart by spaces, each with its spellings apart by `|`. A final `=` takes a value, `==` takes two
 * (the last is kept), and `=?` takes one only if it is attached: `"r|R|recursive t|target-directory= i|in-place=?"`.
 * With `ordered`, the first operand ends the options, as for a program that runs another.
 */
export function parseOptions(args: readonly Arg[], table: string, ordered = false): Options {
  const declared = tables.getOrInsertComputed(table, readTable);
  const options = new Options();
  let ended = false;
  for (let at = 0; at < args.length; at++) {
    const arg = args[at], { text } = arg;
    const add = ({ name, takes }: Declared, attached?: string) => {
      if (attached === undefined) at += takes;
      const value = attached !== undefined ? { ...arg, text: attached } : takes ? args[at] : undefined;
      options.given.push({ name, value });
    };
    if (ended || text[0] !== "-" || text === "-") {
      options.operands.push(arg);
      ended ||= ordered;
    } else if (text === "--") {
      options.dashes = options.operands.length;
      ended = true;
    } else if (text[1] === "-") {
      const equals = text.indexOf("=");
      add(
        findLong(declared, text.slice(2, equals < 0 ? undefined : equals)),
        equals < 0 ? undefined : text.slice(equals + 1),
      );
    } else {
      for (let letter = 1; letter < text.length; letter++) {
        const option = declared.get(text[letter]) ?? undeclared(text[letter]);
        add(option, option.attaches && text.slice(letter + 1) || undefined);
        if (option.attaches) break;
      }
    }
  }
  return options;
}

const tables = new Map<string, Map<string, Declared>>();

function readTable(table: string): Map<string, Declared> {
  const declared = new Map<string, Declared>();
  for (const entry of table.split(/\s+/)) {
    const equals = entry.indexOf("=");
    const spellings = (equals < 0 ? entry : entry.slice(0, equals)).split("|");
    const takes = entry.endsWith("==") ? 2 : entry.endsWith("=") ? 1 : 0;
    const option = { name: spellings.at(-1)!, takes, attaches: equals >= 0 };
    for (const spelling of spellings) declared.set(spelling, option);
  }
  return declared;
}

function findLong(declared: Map<string, Declared>, spelled: string): Declared {
  const exact = spelled.length > 1 && declared.get(spelled);
  if (exact) return exact;
  const matches = new Set<Declared>();
  for (const [spelling, option] of declared) {
    if (spelling.length > 1 && spelling.startsWith(spelled)) matches.add(option);
  }
  return matches.size === 1 ? [...matches][0] : undeclared(spelled);
}

function undeclared(name: string): Declared {
  return { name, takes: 0, attaches: false };
}
