import { flag, oneOrMore, section, text, z } from "../schema/values.ts";
import { refuse } from "./pattern_schema.ts";
import type { Example, RuleExample } from "./rule.ts";

/** One of a rule's `catches` or `spares`. */
export function exampleSchema(): z.ZodType<RuleExample> {
  const forms = {
    command: text().optional().describe("A shell command."),
    write: text().optional().describe("The path of a file that is written with `text`."),
    text: z.string().optional().describe("The file's new text."),
    was: text().optional().describe("The text that `text` replaces in the file."),
    tool: text().optional().describe("A tool's name."),
    input: z.record(z.string(), z.unknown()).optional().describe("The tool's input."),
  };
  const callOf = ({ command, write, text = "", was, tool, input = {} }: z.output<z.ZodObject<typeof forms>>) => {
    if (write && was) return { tool: "Edit", input: { file_path: write, old_string: was, new_string: text } };
    return write ? { tool: "Write", input: { file_path: write, content: text } } : tool ? { tool, input } : command;
  };
  const earlier = z.union([
    text(),
    section(forms).transform((form, context): Example => callOf(form) ?? refuse(context, "names no call.")),
  ]);
  return z.union([
    text().transform((call) => ({ call })),
    section({
      ...forms,
      prompt: text().optional().describe("A prompt."),
      after: oneOrMore(earlier).optional().describe("Calls that succeeded earlier in the session."),
      branch: text().optional().describe("The branch. Without it, the rule's `branch` is taken to match."),
      agent: text().optional().describe("The type of the subagent that makes the call. Default: the main agent."),
      worktree: text().optional().describe("The name of the worktree. Default: the main checkout."),
      typed: flag().optional().describe("false takes the command to come from a script."),
    }).transform(({ prompt, after, branch, agent, worktree, typed, ...form }, context) => {
      const call = prompt ? { prompt } : callOf(form);
      if (!call) return refuse(context, 'needs "command", "write", "tool" or "prompt".');
      return { call, after, branch, agent, worktree, typed };
    }),
  ]);
}
