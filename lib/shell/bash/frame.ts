import type { AndOr, CompoundList, ParsedScript, PipelineNode } from "unbash";
import type { Action, ShellOptions } from "../action.ts";
import type { GitSimulator } from "../git/program.ts";
import type { Arg } from "../program.ts";
import type { Trace } from "../trace.ts";
import type { History } from "../tree.ts";
import type { Shell } from "./shell.ts";

/** Anything that can be executed. */
export type Node = ParsedScript | CompoundList | AndOr | PipelineNode;

/** What all the shells of one tool call share. The three functions let the parts call back without import cycles. */
export interface Session {
  actions: Action[];
  history: History;
  env: Map<string, string>;
  git: GitSimulator;
  writtenBySession?: ShellOptions["writtenBySession"];
  steps: number;
  trace?: Trace;
  /** Whether any command so far may have failed. */
  sawFailure?: boolean;
  /** Where in `actions` the latest command that may have failed is. */
  failedAt?: number;
  /** Closes each file that `exec` left open. */
  unclosed: (() => void)[];
  execute(node: Node, shell: Shell, frame: Frame): Promise<void>;
  interpret(text: string, shell: Shell, frame: Frame): Promise<void>;
  /** Runs a builtin or a program, never a function. */
  launch(argv: Arg[], shell: Shell, frame: Frame): Promise<void>;
}

/** Where a command stands in the call. */
export interface Frame {
  session: Session;
  via: Action[];
  depth: number;
  /** The scripts being run, to notice one that calls itself. */
  scripts: string[];
  /** Its status does not decide the call's. */
  masked?: boolean;
  /** Nor does the exit status of its shell. */
  exitMasked?: boolean;
  /** It is part of a condition, where `set -e` is off. */
  tested?: boolean;
  background?: boolean;
  /** It runs because these failed or were skipped. */
  insteadOf?: Action[];
  /** How many loops are around it. */
  loops?: number;
  /** It is in a file that `source` reads. */
  sourced?: boolean;
  /** When the pipeline around it began. */
  pipelineStart?: number;
}
