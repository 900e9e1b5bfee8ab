import { compileGlob } from "../../../lib/base/glob.ts";
import { basename } from "../../../lib/base/path.ts";
import type { Action } from "../../../lib/shell/action.ts";
import { type Call, PATH_KINDS, type PathKind, type Touch } from "./call.ts";
import { textOnDisk } from "../../../lib/simulate/file_states.ts";
import { addedMatches, changeTo, type Content, contentOf } from "./content.ts";
import { placePaths, type Reached, reached } from "./paths.ts";
import { infoOf } from "../../../lib/rules/disk.ts";
import { firstMatch, type Match } from "../../../lib/rules/pattern.ts";
import type { CommandPattern, Conditions, PathSet, Pattern } from "../../../lib/rules/rule.ts";

/** A file, with how the call touches it. */
type HitFile = Reached & { touch: Touch; kind: PathKind };

/** A part of a call that some conditions select. */
export interface Hit {
  action?: Action;
  file?: HitFile;
  /** The prompt or brief. */
  text?: string;
  /** What a pattern found, and on which line of the file. */
  match?: Match & { line?: number };
  branch?: string;
}

const MAX_MATCHES = 20;

/** Whether a name is in a list of globs, in which a later `!glob` takes names out again. */
export function matchesGlobs(globs: string[], name: string, ignoreCase = false): boolean {
  const last = globs.findLast((glob) => compileGlob(glob.replace(/^!/, ""), { ignoreCase })(name));
  return last === undefined ? globs[0].startsWith("!") : !last.startsWith("!");
}

/** Each part of the call that meets the conditions. */
export async function* select(conditions: Conditions, call: Call): AsyncGenerator<Hit> {
  if (!call.mayMeet(conditions)) return;
  const whole = selectWhole(conditions, call);
  if (!whole) return;
  for await (const part of selectParts(conditions, call)) {
    const branch = conditions.branch && await (await import("./branch.ts")).branchAt(part, call);
    if (!conditions.branch || matchesGlobs(conditions.branch, branch ?? "")) yield { ...whole, ...part, branch };
  }
}

/** The files that the conditions name, or else the commands, or else the call itself. */
async function* selectParts(conditions: Conditions, call: Call): AsyncGenerator<Hit> {
  const { runs, except } = conditions;
  const isNamed = await commandTest(runs, call), isExcepted = await commandTest(except?.runs, call);
  const isWanted = (action: Action) => {
    const chain = [action, ...action.via];
    return (!runs || chain.some(isNamed)) && !chain.some(isExcepted);
  };
  if (PATH_KINDS.some((kind) => conditions[kind])) yield* selectFiles(conditions, call, isWanted);
  else if (runs) {
    const outermost = call.actions.filter((action) => isNamed(action) && !action.via.some(isNamed));
    yield* outermost.filter(isWanted).map((action) => ({ action }));
  } else if (!call.actions.length || call.actions.some(isWanted)) yield {};
}

/** A test for these commands. The matcher is not loaded when the call plainly runs none of them. */
async function commandTest(commands: CommandPattern[] | undefined, call: Call): Promise<(action: Action) => boolean> {
  if (!commands || !call.mayRun(commands)) return () => false;
  const { runsCommand } = await import("../../../lib/rules/command.ts");
  return (action) => commands.some((command) => runsCommand(command, action, call.root));
}

/** The conditions that are about the call as a whole. */
function selectWhole({ tool: tools, input, brief, prompt, except }: Conditions, call: Call): Hit | undefined {
  const { event: { tool, prompt: typed }, deadline } = call.context;
  if (tool && tools && !matchesGlobs(tools, tool.name, true)) return undefined;
  if (tool && except?.tool && matchesGlobs(except.tool, tool.name, true)) return undefined;
  // Hosts hand a background task's result to the model as a prompt.
  if (typed && /^\s*<(task-notification|agent-message)\b/.test(typed)) return undefined;
  const script = tool?.group === "delegation" ? tool.input.scriptPath : undefined;
  const text = typed ?? (typeof script === "string" && textOnDisk(call.resolve(script)) || tool?.brief);
  const searches: [Pattern[] | undefined, () => string][] = [
    [input, () => textsIn(tool!.input).join("\n")],
    [brief ?? prompt, () => text ?? ""],
  ];
  const hit: Hit = { text };
  for (const [patterns, searched] of searches) {
    if (!patterns?.length) continue;
    hit.match = firstMatch(patterns, searched(), deadline, except?.text);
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
  isWanted: (action: Action) => boolean,
): AsyncGenerator<Hit> {
  const { named, adds } = conditions;
  for (const kind of PATH_KINDS) {
    const set = conditions[kind];
    if (!set) continue;
    const seen = new Set<string>();
    for (const touch of call.touches(kind)) {
      if (!isWanted(touch.action) || (adds && (!touch.write || (touch.isFolder && !touch.write.from)))) continue;
      if (touch.action.git && await isHistory(touch, Boolean(adds) || kind === "creates")) continue;
      for await (const { path, source } of reached(set, touch, call)) {
        if (kind === "creates" && touch.isFolder && (!source || infoOf(path)?.size)) continue;
        if (named && !firstMatch(named, basename(path), call.context.deadline)) continue;
        const hit = { action: touch.action, file: { path, source, touch, kind } };
        if (!adds) yield hit;
        else if (!seen.has(path)) {
          seen.add(path);
          yield* (await matchesAdded(conditions, hit.file, call)).map((match) => ({ ...hit, match }));
        }
      }
    }
  }
}

async function matchesAdded(conditions: Conditions, file: HitFile, call: Call): Promise<Hit["match"][]> {
  const { before, after, whole, moved } = await contentOfHit(file, conditions[file.kind]!, call);
  const old = `${before}\n${moved}`;
  return addedMatches(conditions.adds!, { before: old, after }, call, conditions.except?.text).slice(0, MAX_MATCHES)
    .map((match) => ({ ...match, line: whole ? after.slice(0, match.index).split("\n").length : undefined }));
}

async function isHistory(touch: Touch, isAboutNews: boolean): Promise<boolean> {
  const { movesTree, restores } = await import("./history.ts");
  return !touch.read && (movesTree(touch) || (isAboutNews && restores(touch)));
}

/** The text around the call of a file that a rule on `set` has hit. */
export function contentOfHit({ path, touch }: HitFile, set: PathSet, call: Call): Promise<Content> {
  return contentOf(changeTo(path, call), (from) => placePaths(set, call, touch.root).has(from));
}
