import type { Example, Pattern, WrittenRule } from "../rules/rule.ts";
import type { Mode } from "../schema/mode.ts";

/** The value that each type of option has when a gate reads it. */
export interface OptionTypes {
  /** True or false. */
  boolean: boolean;
  /** A whole number from 0 up. */
  number: number;
  /** Any text. */
  string: string;
  /** A list of texts. The policy may give one on its own. */
  strings: string[];
  /** A list of path patterns. The policy may give one on its own. */
  paths: string[];
  /** Regular expressions. The policy gives each as `"pattern"`, `["pattern", "reason"]` or an object. */
  patterns: Pattern[];
  /** Milliseconds. The policy gives a text such as `"90s"`. */
  duration: number;
}

/** One option of a gate, as plain data from which the schema and the reference are made. */
export type OptionSpec = {
  [Type in keyof OptionTypes]: {
    type: Type;
    default: OptionTypes[Type];
    description: string;
    choices?: Type extends "string" ? readonly string[] : never;
  };
}[keyof OptionTypes];

/** A gate's options by name. */
export type OptionSpecs = Record<string, OptionSpec>;

/** The values of a gate's options. */
export type OptionValues<Specs extends OptionSpecs> = { [Name in keyof Specs]: OptionTypes[Specs[Name]["type"]] };

/** All that a policy, a schema or a reference needs to know of a gate. */
export interface GateInfo<Specs extends OptionSpecs = OptionSpecs> {
  /** The name in policies, messages and the ledger. */
  id: string;
  /** What holds while the gate is on, in one sentence. */
  description: string;
  /** The mistake that it exists for. */
  why?: string;
  /** What else a user should know of how it decides, and what it cannot see. */
  notes?: string[];
  /** When a project is better off without it. */
  turnOff?: string;
  /** The mode when the policy names none. */
  mode: Mode;
  /** For a gate that is off by default: its mode when a policy gives it options, or `true`, but no mode. */
  modeWhenOn?: Mode;
  /** What a policy can set. */
  options?: Specs;
  /** For a preset that is plain policy: the rules that it stands for under these options, as a user would write them. */
  rules?(options: OptionValues<Specs>): WrittenRule[];
  /** For a preset: what is wrong with these options, as sentences, where their types do not tell. */
  faults?(options: OptionValues<Specs>): string[];
  /** Calls that the gate objects to. */
  catches?: Example[];
  /** Similar calls that it lets go. */
  spares?: Example[];
}
