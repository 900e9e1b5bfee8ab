import { compileGlob } from "../base/glob.ts";
import { basename, isWithin } from "../base/path.ts";
import type { Action } from "../shell/action.ts";
import { type Call, PATH_KINDS, type Touch } from "./call.ts";
import { addedMatches, contentOf, textOf } from "./content.ts";
import { placePaths, type Reached, reached } from "./paths.ts";
import { firstMatch, type Match } from "./pattern.ts";
import type { CommandPattern, Conditions, PathSet } from "./rule.ts";

/** A part of a call that some conditions select. */
export interface Hit {
  action?: Action;
  /** The file, with how the call touches it. */
  file?: Reached & { touch: Touch; kind: typeof PATH_KINDS[number] };
  /** The prompt or brief. */
  text?: string;
  /** What a pattern found, and on which line of the file. */
  match?: Match & { line?: number };
  branch?: string;
}

/** Whether a name is in a list of globs, in which a later `!glob` takes names out again. */
export function isListed(globs: string[], name: string, ignoreCase = false): boolean {
  const last = globs.findLast((glob) => compileGlob(glob.replace(/^!/, ""), { ignoreCase })(name));
  return last === undefined ? globs[0].startsWith("!") : !last.startsWith("!");
}

/** Each part of the call that meets the conditions. */
export async function* select(conditions: Conditions, call: Call): AsyncGenerator<Hit> {
  if (!call.mayMeet(conditions)) return;
  const whole = selectWhole(conditions, call);
  if (!whole) return;
  const { runs, except, branch: branches } = conditions;
  const byCommand = await commandTest(runs, call), isExcepted = await commandTest(except?.runs, call);
  const within = (action: Action, test?: (action: Action) => boolean) => test && [action, ...action.via].some(test);
  const isWanted = (action: Action) => (!runs || within(action, byCommand)) && !within(action, isExcepted);

  const hasPaths = PATH_KINDS.some((kind) => conditions[kind]);
  const outermost = (action: Action) => byCommand!(action) && !action.via.some(byCommand!) && isWanted(action);
  const isSpared = !runs && isExcepted && call.actions.length > 0 && !call.actions.some(isWanted);
  const parts: Iterable<Hit> | AsyncIterable<Hit> = hasPaths
    ? selectFiles(conditions, call, isWanted)
    : runs
    ? call.actions.filter(outermost).map((action) => ({ action }))
    : isSpared
    ? []
    : [{}];
  for await (const part of parts) {
    const branch = branches && await (await import("./branch.ts")).branchAt(part, call);
    if (!branches || isListed(branches, branch ?? "")) yield { ...whole, ...part, branch };
  }
}

/** A test for these commands, unless the call plainly runs none of them. */
async function commandTest(commands: CommandPattern[] | undefined, call: Call) {
  if (!commands || !call.mayRun(commands)) return undefined;
  const { runsCommand } = await import("./command.ts");
  return (action: Action) => commands.some((command) => runsCommand(command, action, call.root));
}

/** The conditions that are about the call as a whole. */
function selectWhole({ tool: tools, input, brief, prompt, except }: Conditions, call: Call): Hit | undefined {
  const { event: { tool, prompt: typed }, deadline } = call.context;
  if (tool && tools && !isListed(tools, tool.name, true)) return undefined;
  if (tool && except?.tool && isListed(except.tool, tool.name, true)) return undefined;
  // Hosts hand a background task's result to the model as a prompt.
  if (typed && /^\s*<(task-notification|agent-message)\b/.test(typed)) return undefined;
  const script = tool?.group === "delegation" ? tool.input.scriptPath : undefined;
  const text = typed ?? (typeof script === "string" && textOf(call.resolve(script)) || tool?.brief);
  const hit: Hit = { text };
  for (
    const [patterns, searched] of [[input, input && textsIn(tool!.input).join("\n")], [brief ?? prompt, text]] as const
  ) {
    if (!patterns?.length) continue;
    hit.match = firstMatch(patterns, searched ?? "", deadline, except?.text);
    if (!hit.match) return undefined;
  }
  return hit;
}

function textsIn(value: unknown): string[] {
  return typeof value === "object" ? Object.values(value ?? {}).flatMap(textsIn) : [String(value)];
}

async function* selectFiles(
  conditions: Conditions,
  call: Call,
  isWanted: (action: Action) => boolean | undefined,
): AsyncGenerator<Hit> {
  const { named, adds, except } = conditions;
  for (const kind of PATH_KINDS) {
    const set = conditions[kind];
    if (!set) continue;
    const seen = new Set<string>();
    for (const touch of call.touches(kind)) {
      if (!isWanted(touch.action) || (adds && (!touch.write || (touch.isFolder && !touch.write.from)))) continue;
      if (touch.action.git && await isHistory(touch, Boolean(adds) || kind === "creates")) continue;
      for await (const { path, source } of reached(set, touch, call)) {
        if (kind === "creates" && touch.isFolder && (!source || textOf(path) !== "")) continue;
        if (named && !firstMatch(named, basename(path), call.context.deadline)) continue;
        const hit = { action: touch.action, file: { path, source, touch, kind } };
        if (!adds) yield hit;
        if (!adds || seen.has(path)) continue;
        seen.add(path);
        const { before, after, whole } = await contentOf(hit.file, call);
        const old = `${before}\n${movedText(hit.file, set, call)}`;
        for (const match of addedMatches(adds, { before: old, after }, call, except?.text).slice(0, 20)) {
          yield {
            ...hit,
            match: { ...match, line: whole ? after.slice(0, match.index).split("\n").length : undefined },
          };
        }
      }
    }
  }
}

async function isHistory(touch: Touch, isAboutNews: boolean): Promise<boolean> {
  const { movesTree, restores } = await import("./history.ts");
  return !touch.read && (movesTree(touch) || (isAboutNews && restores(touch)));
}

/** The old text of a file that is only moved from one of the set's paths to another. It is not added. */
export function movedText({ source, touch }: NonNullable<Hit["file"]>, set: PathSet, call: Call): string {
  const from = source ?? touch.write?.from?.[0];
  const isMoved = from && call.touches("deletes").some(({ path }) => isWithin(path, from));
  return isMoved && placePaths(set, call, touch.root).has(from) && textOf(from) || "";
}
