// Cmdlets that steer a pipeline, move about, or run other code.
import { extensionOf, folderOf, nameOf, withoutExtension } from "../inline/path_text.ts";
import { bare, concatenate, derived, fromTexts, instance, spelling, UNKNOWN, type Value } from "../inline/values.ts";
import { alike, type Cmdlet, type Use } from "./cmdlet.ts";
import { splitWords } from "./cmd_syntax.ts";
import { propertyOf } from "./members.ts";
import { interpolated, isTrue, objectsOf } from "./objects.ts";
import { applyOperator } from "./operators.ts";
import { fullPath, givenPaths, itemAt, targets } from "./paths.ts";

const COMPARISONS = "eq ne gt ge lt le like notlike match notmatch in notin contains notcontains ceq cne clike cmatch";

async function where({ parameters, input = [], session }: Use): Promise<Value[]> {
  const test = parameters.get("filterscript", "property") ?? UNKNOWN, kept: Value[] = [];
  const operator = COMPARISONS.split(" ").find((name) => parameters.has(name));
  for (const topic of input) {
    let result = typeof test === "function"
      ? await session.runBlock(test, { topic })
      : propertyOf(topic, test, session);
    if (operator) result = applyOperator(`-${operator}`, result, parameters.get("value") ?? null);
    if (isTrue(result) === undefined) session.interpreter.runtime.exact = false;
    if (isTrue(result) !== parameters.has("not")) kept.push(topic);
  }
  return kept;
}

async function forEach({ parameters, input = [], session }: Use): Promise<Value[]> {
  const body = parameters.get("process", "parallel", "membername") ?? UNKNOWN, output: Value[][] = [];
  const blocks = [parameters.get("begin"), body, ...parameters.rest, parameters.get("end")].filter((step) =>
    typeof step === "function"
  );
  if (!blocks.length) {
    for (const object of input) {
      const member = propertyOf(object, body, session);
      output.push(
        objectsOf(
          typeof bare(member) === "function" ? await session.interpreter.invoke(member, parameters.rest) : member,
        ),
      );
    }
  }
  // Of several blocks, the first runs once before the items and the third once after.
  const each = parameters.rest.length && !parameters.get("begin") ? blocks[1] : body;
  for (const step of blocks) {
    if (step !== each) output.push(await session.runBlock(step, {}));
    else {await session.interpreter.each(input, async (topic) =>
        void output.push(await session.runBlock(step, { topic })));}
  }
  return output.flat();
}

function select({ parameters, input = [], session }: Use): Value[] {
  const [first, last, skip] = ["first", "last", "skip"].map((name) => Number(spelling(parameters.get(name))));
  const isSliced = Boolean(first || last || skip), property = parameters.get("expandproperty");
  const chosen = !isSliced || session.unordered.has(input)
    ? input
    : input.slice(skip || 0).slice(last ? -last : 0, first || undefined);
  if (property !== undefined) return chosen.flatMap((object) => objectsOf(propertyOf(object, property, session)));
  const names = objectsOf(parameters.get("property")).map((name) => spelling(name)?.toLowerCase());
  if (!names.length || names.some((name) => name?.includes("*") ?? true)) return chosen;
  return chosen.map((object) => new Map(names.map((name) => [name!, propertyOf(object, name!, session)])));
}

function sort({ parameters, input = [], session }: Use): Value[] {
  const property = parameters.get("property"), output = [...input];
  const keys = new Map(
    input.map((object) => [object, property === undefined ? object : propertyOf(object, property, session)]),
  );
  const keyOf = (object: Value) => spelling(keys.get(object));
  if (parameters.has("unique") || input.some((object) => keyOf(object) === undefined)) {
    session.unordered.add(output);
    session.interpreter.runtime.exact = false;
    return output;
  }
  const order = (a: Value, b: Value) =>
    typeof keys.get(a) === "number" ? +keyOf(a)! - +keyOf(b)! : keyOf(a)!.localeCompare(keyOf(b)!);
  return output.sort((a, b) => parameters.has("descending") ? order(b, a) : order(a, b));
}

function changeLocation(use: Use, pushes = false): void {
  const { session, runtime } = use, [path] = givenPaths(use, pushes ? ["."] : ["~"]);
  const [target = UNKNOWN] = spelling(path) === "-" ? [session.previous] : targets(use, [path]);
  if (runtime.is(target, "folder") === false) return;
  if (pushes) session.locations.push(session.location);
  session.moveTo(target);
}

async function start({ parameters, session, runtime }: Use): Promise<void> {
  const line = concatenate(objectsOf(parameters.get("argumentlist", "args")), " "), text = spelling(line);
  const folder = parameters.get("workingdirectory"), log = parameters.get("redirectstandardoutput");
  const words = [parameters.get("filepath") ?? UNKNOWN, ...text === undefined ? [line] : splitWords(text)];
  const cwd = folder === undefined ? undefined : fullPath(folder, runtime);
  const output = await session.runNative(words, {
    cwd,
    capture: log !== undefined,
    background: !parameters.has("wait"),
  });
  if (log !== undefined) runtime.write(fullPath(log, runtime), output);
}

function invoke({ parameters, session }: Use): Value[] | Promise<Value[]> {
  if (parameters.get("computername", "session") !== undefined) return [UNKNOWN];
  const args = objectsOf(parameters.get("argumentlist"));
  return session.runBlock(parameters.get("scriptblock", "expression") ?? UNKNOWN, { args });
}

function splitPath(use: Use): Value[] {
  const parts = { leaf: nameOf, extension: extensionOf, leafbase: (path: string) => withoutExtension(nameOf(path)) };
  const [, part = folderOf] = Object.entries(parts).find(([name]) => use.parameters.has(name)) ?? [];
  return givenPaths(use).map((path) => fromTexts([path], (text) => part(text.replaceAll("\\", "/"))));
}

/** The cmdlets of this kind. */
export const FLOW_CMDLETS: Cmdlet[] = [
  { names: "Where-Object where ?", parameters: `property value | filterscript | not ${COMPARISONS}`, run: where },
  {
    names: "ForEach-Object foreach %",
    parameters: "process | begin end parallel membername throttlelimit",
    run: forEach,
  },
  { names: "Select-Object select", parameters: "property | first last skip expandproperty | unique", run: select },
  { names: "Sort-Object sort", parameters: "property | | descending unique", run: sort },
  ...alike(["Out-Null", "Start-Sleep sleep", "Set-StrictMode", "Write-Verbose", "Write-Debug"], "", () => {}),
  ...alike(["Measure-Object measure", "Get-FileHash", "Get-Date", "Get-Command gcm"], "", () => [UNKNOWN]),
  ...alike(
    ["Format-Table ft", "Format-List fl", "ConvertTo-Json", "ConvertTo-Csv", "Group-Object group"],
    "",
    ({ input, parameters }) => [derived(undefined, input ?? parameters.rest)],
  ),
  { names: "Set-Location sl cd chdir", parameters: "path | literalpath", run: (use) => changeLocation(use) },
  { names: "Push-Location pushd", parameters: "path | literalpath", run: (use) => changeLocation(use, true) },
  {
    names: "Pop-Location popd",
    parameters: "",
    run: ({ session }) => session.moveTo(session.locations.pop() ?? session.location),
  },
  { names: "Get-Location gl pwd", parameters: "", run: ({ session }) => [itemAt(session.location)] },
  {
    names: "Join-Path",
    parameters: "path childpath | additionalchildpath | resolve",
    run: (use) => {
      const rest = [use.parameters.get("childpath"), use.parameters.get("additionalchildpath"), ...use.parameters.rest]
        .flatMap(objectsOf);
      return givenPaths(use).map((path) => concatenate([path, ...rest], "/"));
    },
  },
  { names: "Split-Path", parameters: "path | literalpath | parent leaf leafbase extension resolve", run: splitPath },
  {
    names: "Set-Alias sal New-Alias nal",
    parameters: "name value | scope option | force",
    run: ({ parameters, session }) => session.define(parameters.get("name"), parameters.get("value") ?? UNKNOWN),
  },
  {
    names: "Invoke-Expression iex",
    parameters: "command",
    run: ({ parameters, input = [], session, runtime }) =>
      session.runText(interpolated(parameters.get("command") ?? concatenate(input, "\n")), runtime.call),
  },
  ...alike(
    ["Invoke-Command icm", "Start-Job sajb", "Measure-Command"],
    "scriptblock | expression argumentlist computername session name",
    invoke,
  ),
  {
    names: "Start-Process saps start",
    parameters:
      "filepath argumentlist | args workingdirectory redirectstandardoutput redirectstandarderror verb windowstyle | wait nonewwindow",
    run: start,
  },
  {
    names: "New-Object",
    parameters: "typename argumentlist | comobject property",
    run: async ({ parameters, session }) => {
      const type = spelling(parameters.get("typename"))?.toLowerCase().replace(/^system\./, "");
      return [type ? await session.construct(type, objectsOf(parameters.get("argumentlist"))) : instance({})];
    },
  },
];
