import type { ToolGroup } from "../hosts/event.ts";
import { flag, oneOf, oneOrMore, section, text, z } from "../schema/values.ts";
import { MESSAGE_COMMANDS } from "./command_message.ts";
import { commands, impliedCommands } from "./command_schema.ts";
import { pathSet } from "./path_schema.ts";
import { compilePathSet } from "./path_set.ts";
import { patterns } from "./pattern_schema.ts";
import type { Conditions, Pattern } from "./rule.ts";

const GROUPS: ToolGroup[] = ["read", "write", "shell", "delegation", "question", "research", "other"];
const GROUP_OF_TOOL = new Map(
  Object.entries<ToolGroup>({ Bash: "shell", Read: "read", Write: "write", Edit: "write" }),
);
const EMPTY = { error: "is empty, so it can never match." };

/** A list with something in it. */
export function some<Item>(list: z.ZodType<Item[]>): z.ZodType<Item[]> {
  return list.refine(({ length }) => length > 0, EMPTY);
}

/** Globs for names. `Edit|Write`, as in a host's matcher, is two of them. */
export function names(): z.ZodType<string[]> {
  return some(oneOrMore(text())).transform((list) =>
    list.flatMap((glob) => glob.split("|")).map((glob) => glob.trim())
  );
}

function anyText(): z.ZodType<Pattern[]> {
  return z.union([some(patterns()), z.literal(true).transform((): Pattern[] => [])]);
}

function variables(): z.ZodType<string[]> {
  return some(oneOrMore(z.string().regex(/^[\w*]+(=|$)/, { error: "must be NAME or NAME=value." })));
}

/** The keys that select a call. */
export function conditionsShape(): { [Key in keyof Conditions]-?: z.ZodType<Conditions[Key]> } {
  return {
    runs: commands().optional().describe("The call runs one of these commands. Further arguments are allowed."),
    reads: pathSet().optional().describe("The call reads one of these paths."),
    writes: pathSet().optional().describe("The call creates, changes, moves or deletes one of these paths."),
    creates: pathSet().optional().describe("The call makes one of these paths, which was not there."),
    deletes: pathSet().optional().describe("The call deletes one of these paths, or moves it away."),
    named: some(patterns()).optional().describe("The file's name matches one of these patterns."),
    adds: some(patterns()).optional().describe("The call puts a match of one of these patterns into a file."),
    removes: some(patterns()).optional().describe("The call takes a match of one of these patterns out of a file."),
    had: some(patterns()).optional().describe("The file had a match of one of these patterns before the call."),
    pushes: names().transform((globs) => globs.map((glob) => glob.replace(/^(!?)refs\/heads\//, "$1"))).optional()
      .describe("The command pushes to a branch that matches one of these globs."),
    commits: pathSet().optional().describe("The command commits one of these paths. Deleting one passes."),
    says: some(patterns()).optional().describe("The message of a commit, tag, pull request or issue matches."),
    directory: pathSet().optional().describe('The command runs in one of these folders. "." is the root alone.'),
    env: variables().optional().describe("The call sets one of these variables for the command: NAME or NAME=glob."),
    piped: z.union([flag(), commands()]).optional()
      .describe("Whether the command's output goes into a pipe, or the commands that it goes into."),
    typed: flag().optional().describe("true: the agent spelled the command out. false: a script or task runs it."),
    byHand: z.literal(true).optional().describe("The agent edits the file itself, and no generator or installer does."),
    agent: names().optional().describe('The subagent\'s type matches one of these globs. The main agent is "main".'),
    worktree: names().optional().describe('The worktree\'s name matches one of these globs. The main one is "main".'),
    tool: names().optional().describe("The tool's name matches one of these globs."),
    group: some(oneOrMore(oneOf(GROUPS))).optional().describe("The tool is of one of these groups."),
    input: some(patterns()).optional().describe("A text in the tool's input matches one of these patterns."),
    field: some(oneOrMore(text())).optional().describe("The keys of the tool's input that `input` looks at."),
    brief: anyText().optional().describe("The text given to a subagent or workflow matches. true takes any."),
    prompt: anyText().optional().describe("The user's prompt matches. true takes any."),
    branch: names().optional().describe("The branch matches one of these globs."),
    except: section({
      runs: commands().optional().describe("The action is one of these commands, or runs inside one."),
      tool: names().optional().describe("The tool's name matches one of these globs."),
      text: patterns().optional().describe("One of these patterns is on the line of the match."),
      directory: pathSet().optional().describe("The command runs in one of these folders."),
      env: variables().optional().describe("The call sets one of these variables for the command."),
    }).optional().describe("Any one of these spares the call."),
  };
}

/** Fills in what is implied: a condition on text or names with no paths is about every file, and so on. */
export function completed<Given extends Conditions>(given: Given): Given {
  const { adds, removes, named, reads, writes, creates, deletes, runs, pushes, commits, says } = given;
  const hasPaths = reads ?? writes ?? creates ?? deletes, isOnFiles = hasPaths ?? adds ?? removes ?? named;
  const isOnCommands = !isOnFiles && (given.directory ?? given.env ?? given.piped ?? given.typed) !== undefined;
  const implied = pushes
    ? ["git push"]
    : commits
    ? ["git commit"]
    : says
    ? MESSAGE_COMMANDS
    : isOnCommands
    ? ["*"]
    : undefined;
  return {
    ...given,
    ...isOnFiles && !hasPaths && { writes: compilePathSet(["**"]) },
    ...implied && !runs && { runs: impliedCommands(implied) },
  };
}

/** Why no call can meet these conditions, if none can. */
export function contradiction(conditions: Conditions): string | undefined {
  const given = (...keys: (keyof Conditions)[]) => keys.find((key) => conditions[key] !== undefined);
  const { group, tool, runs, except } = conditions;
  const ofCall = given("runs", "adds", "named", "reads", "writes", "creates", "deletes");
  const ofTool = ofCall ?? given("tool", "group", "input", "brief");
  const changing = given("writes", "creates", "deletes");
  if (conditions.prompt && ofTool) return `"prompt" is about a prompt, and "${ofTool}" about a tool call`;
  if (conditions.brief && ofCall) return `a call with a "brief" only delegates, so "${ofCall}" never holds for it`;
  if (conditions.adds && !given("writes", "creates")) return '"adds" is about a file that is written';
  if (conditions.removes && !given("writes", "deletes")) return '"removes" is about a file that is written or deleted';
  if (conditions.had && !given("writes")) return '"had" is about a file that is written. Add "writes"';
  const ofCommand = given("pushes", "commits", "says"), ofFile = changing ?? given("reads");
  if (conditions.field && !conditions.input) return '"field" says where "input" looks, which is not given';
  if (conditions.byHand && !given("writes", "creates")) return '"byHand" is about a file that is written';
  if (ofCommand && ofFile) return `"${ofCommand}" is about a command, and "${ofFile}" about a file`;
  if (conditions.pushes && runs?.every(({ name, words }) => name !== "git" || (words[0] ?? "push") !== "push")) {
    return '"pushes" holds only for git push. Leave "runs" out: a push inside a script is seen too';
  }
  const needs: [string | undefined, ToolGroup[]][] = [
    [given("runs"), ["shell"]],
    [given("brief"), ["delegation"]],
    [given("reads") ? undefined : changing, ["shell", "write"]],
    [given("reads"), ["shell", "read", "write"]],
  ];
  for (const [key, able] of needs.filter(([key]) => key)) {
    if (group?.every((one) => !able.includes(one))) return `"${key}" never holds for the group ${group.join(" or ")}`;
    if (tool?.every((name) => GROUP_OF_TOOL.has(name) && !able.includes(GROUP_OF_TOOL.get(name)!))) {
      return `"${key}" never holds for ${tool.join(" or ")}`;
    }
  }
  const isExcepted = ({ text }: { text: string }) => except?.runs?.some((one) => `${text} `.startsWith(`${one.text} `));
  if (runs?.every(isExcepted)) return '"except" takes out all that "runs" names';
  return undefined;
}
