import { isWindowsPath } from "../../base/path.ts";
import { bare, concatenate, derived, Keywords, spelling, Traced, UNKNOWN, type Value } from "../inline/values.ts";
import type { Launch, Runtime } from "../inline/runtime.ts";
import type { Cmdlet } from "./cmdlet.ts";
import { CONTENT_CMDLETS } from "./content_cmdlets.ts";
import { FLOW_CMDLETS } from "./flow_cmdlets.ts";
import { ITEM_CMDLETS } from "./item_cmdlets.ts";
import { asLines, formatted, fromText, interpolated, objectsOf } from "./objects.ts";
import { parameterName, Parameters } from "./parameters.ts";
import { fullPath } from "./paths.ts";
import type { PowerShellSession } from "./interpret.ts";

const CMDLETS = new Map<string, Cmdlet>(
  [...ITEM_CMDLETS, ...CONTENT_CMDLETS, ...FLOW_CMDLETS].reverse()
    .flatMap((cmdlet) => cmdlet.names.toLowerCase().split(" ").map((name) => [name, cmdlet])),
);

/** Aliases on Windows, and the system's own programs elsewhere. Their words tell which is meant. */
const ALSO_PROGRAMS = /^(rm|rmdir|cp|mv|ls|cat|tee|sort|mkdir)$/;

/** Where a stage stands in its pipeline. */
export interface StagePosition extends Launch {
  objects?: Value[];
  /** Functions and aliases that the script has defined, by lower-case name. */
  defined: ReadonlyMap<string, Value>;
  piped: boolean;
}

/** Runs one command of a pipeline, and gives its output. */
export async function runStage(
  head: Value,
  words: Value[],
  place: StagePosition,
  session: PowerShellSession,
): Promise<Value[]> {
  const meaning = place.defined.get(spelling(head)?.toLowerCase() ?? "") ?? head;
  if (typeof bare(meaning) === "function") {
    return session.runBlock(meaning, { args: scriptArguments(words), input: place.objects });
  }
  const spelled = spelling(meaning)?.replace(/^Microsoft\.PowerShell\.\w+\\/i, "").replaceAll("\\", "/");
  const name = spelled?.toLowerCase() ?? "";
  const cmdlet = CMDLETS.get(name), parameters = new Parameters(words, cmdlet?.parameters ?? "");
  const isProgram = ALSO_PROGRAMS.test(name) &&
    (parameters.strange.length > 0 || parameters.rest.length > 0 ||
      words.some((word) => /^--/.test(spelling(word) ?? "")));
  if (cmdlet && !isProgram) {
    const runtime = session.step([cmdlet.names.split(" ")[0], ...programWords(words)], place.objects);
    runtime.call.action.piped ||= place.piped;
    if (parameters.get("whatif") === true) return [];
    const output = await cmdlet.run({ parameters, input: place.objects, runtime, session }) ?? [];
    runtime.flush();
    return session.unordered.has(output) ? output : output.map((object) => signed(object, runtime));
  }
  if (name.endsWith(".ps1")) return runScriptFile(meaning, words, session, place.objects);
  const input = place.objects && asLines(formatted(place.objects));
  const argv = programWords(words).flatMap((word) => isProgram ? expanded(word, session) : [word]);
  const output = await session.runNative([derived(spelled, meaning), ...argv], { ...place, input });
  return place.capture ? fromText(output) : [];
}

/** Runs a `.ps1` file. */
export async function runScriptFile(
  file: Value,
  words: Value[],
  session: PowerShellSession,
  input?: Value[],
): Promise<Value[]> {
  const runtime = session.step([file, ...programWords(words)], input), path = fullPath(file, runtime);
  return await session.runText(await runtime.read(path), runtime.call, {
    args: scriptArguments(words),
    input,
    file: spelling(path),
  });
}

/** Marks text as an action's output, so that what takes it in is seen to be fed by that action. */
function signed(object: Value, { call: { action } }: Runtime): Value {
  return typeof bare(object) === "object" ? object : derived(object, new Traced(undefined, { origins: [{ action }] }));
}

function expanded(word: Value, { interpreter: { runtime }, location }: PowerShellSession): Value[] {
  const isPattern = /[*?[]/.test(spelling(word) ?? "") && !isWindowsPath(runtime.call.action.cwd);
  const found = isPattern ? runtime.glob(location, word, {}) : undefined;
  return found?.length ? found : [word];
}

/** The words as a program receives them. */
function programWords(words: Value[]): Value[] {
  return words.flatMap((word, index) => {
    const name = parameterName(word);
    if (parameterName(words[index - 1])?.endsWith(":")) return [];
    if (name) return [name.endsWith(":") ? concatenate([name, interpolated(words[index + 1])]) : name];
    return objectsOf(word).map(interpolated);
  });
}

/** The words as a function's arguments. A parameter with no value after it is a switch. */
function scriptArguments(words: Value[]): Value[] {
  const args: Value[] = [], named = new Keywords();
  for (let at = 0; at < words.length; at++) {
    const name = parameterName(words[at])?.toLowerCase().replace(/^-|:$/g, "");
    if (!name) args.push(words[at]);
    else named.set(`$${name}`, at + 1 < words.length && !parameterName(words[at + 1]) ? words[++at] ?? UNKNOWN : true);
  }
  return named.size ? [...args, named] : args;
}
