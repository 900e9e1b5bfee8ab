// Cmdlets that read, write and print text.
import { fromJson } from "../inline/collection_methods.ts";
import { bare, concatenate, derived, FilePath, instance, spelling, UNKNOWN, type Value } from "../inline/values.ts";
import { alike, type Cmdlet, type Use } from "./cmdlet.ts";
import { asLines, formatted, fromText, objectsOf } from "./objects.ts";
import { applyOperator } from "./operators.ts";
import { environmentName, FILTERS, fullPath, givenPaths, targets } from "./paths.ts";

async function read(use: Use): Promise<Value[]> {
  const { parameters, runtime, session } = use, variable = environmentName(givenPaths(use)[0]);
  if (variable) return [session.variable(variable)];
  const [head, tail] = [parameters.get("totalcount", "head", "first"), parameters.get("tail", "last")].map((count) =>
    Number(spelling(count))
  );
  const texts = await Array.fromAsync(targets(use), (path) => runtime.read(path));
  return parameters.has("raw")
    ? texts
    : texts.flatMap((text) => fromText(text).slice(tail ? -tail : 0, head || undefined));
}

/** `formats` is for cmdlets that lay objects out as tables, so that only strings come out as they are. */
function writes(appends: boolean, formats = false): Cmdlet["run"] {
  return (use) => {
    const { parameters, runtime, input } = use, named = parameters.get("literalpath", "path", "filepath");
    const given = parameters.get("value", "inputobject"),
      objects = given === undefined ? input ?? [] : objectsOf(given);
    const content = formats ? formatted(objects) : objects;
    for (const path of targets(use, named === undefined && given === undefined ? [] : givenPaths(use))) {
      if (parameters.has("noclobber") && !parameters.has("append") && runtime.is(path) === true) continue;
      runtime.write(
        path,
        asLines(content, parameters.has("nonewline") ? "" : "\n"),
        appends || parameters.has("append") ? "append" : "replace",
      );
    }
  };
}

async function search(use: Use): Promise<Value[]> {
  const { parameters, runtime, input = [] } = use;
  const isSearchedFile = (object: Value) => bare(object) instanceof FilePath;
  const files = targets(
    use,
    parameters.get("literalpath", "path") === undefined ? input.filter(isSearchedFile) : undefined,
  );
  const sources: [Value, Value[]][] = [["InputStream", input.filter((object) => !isSearchedFile(object))]];
  for (const path of files) {
    if (runtime.is(path, "folder") !== true) sources.push([path, fromText(await runtime.read(path))]);
  }
  const operator = `-${parameters.has("casesensitive") ? "c" : ""}${parameters.has("notmatch") ? "not" : ""}match`;
  const patterns = objectsOf(parameters.get("pattern"))
    .map((pattern) =>
      parameters.has("simplematch") ? spelling(pattern)?.replace(/[^\w\s]/g, "\\$&") ?? UNKNOWN : pattern
    );
  const isShown = (line: Value) =>
    parameters.has("context") || patterns.some((pattern) => applyOperator(operator, line, pattern) !== false);
  const hits = sources.flatMap(([path, lines]) =>
    lines.filter(isShown).slice(0, parameters.has("list") ? 1 : undefined)
      .map((line) => instance({ line, "#trace": line, path, linenumber: UNKNOWN }))
  );
  return parameters.has("quiet") ? [hits.length ? UNKNOWN : false] : hits;
}

function download({ parameters, runtime }: Use): Value[] {
  const file = parameters.get("outfile"), sent = parameters.get("infile");
  if (sent !== undefined) runtime.call.read(runtime.locate(fullPath(sent, runtime)), { uploaded: true });
  if (file !== undefined) runtime.write(fullPath(file, runtime), UNKNOWN);
  return file === undefined ? [UNKNOWN] : [];
}

const inputOf = ({ parameters, input }: Use) => input ?? objectsOf(parameters.get("inputobject"));
const DOWNLOAD_PARAMETERS =
  "uri | outfile infile method headers body contenttype useragent timeoutsec | usebasicparsing useb";
const FILE_PARAMETERS = "filepath | path literalpath inputobject width variable | append force noclobber nonewline";

/** The cmdlets of this kind. */
export const CONTENT_CMDLETS: Cmdlet[] = [
  {
    names: "Get-Content gc cat type",
    parameters: `path | totalcount head first tail last ${FILTERS} | raw force wait`,
    run: read,
  },
  { names: "Set-Content sc", parameters: `path value | ${FILTERS} | force nonewline`, run: writes(false) },
  { names: "Add-Content ac", parameters: `path value | ${FILTERS} | force nonewline`, run: writes(true) },
  { names: "Out-File", parameters: FILE_PARAMETERS, run: writes(false, true) },
  {
    names: "Tee-Object tee",
    parameters: FILE_PARAMETERS,
    run: async (use) => (await writes(false, true)(use), inputOf(use)),
  },
  {
    names: "Clear-Content clc",
    parameters: `path | ${FILTERS} | force`,
    run: (use) => targets(use).forEach((path) => use.runtime.is(path) !== false && use.runtime.write(path, "")),
  },
  ...alike(
    ["Export-Csv epcsv", "Export-Clixml", "Start-Transcript"],
    "path | literalpath inputobject delimiter depth | append force noclobber notypeinformation",
    (use) => writes(false)({ ...use, input: [derived(undefined, use.input)] }),
  ),
  {
    names: "Import-Csv ipcsv",
    parameters: "path | literalpath delimiter header",
    run: async (use) => [derived(undefined, await read(use))],
  },
  {
    names: "Select-String sls",
    parameters: `pattern path | context ${FILTERS} | simplematch casesensitive quiet list notmatch allmatches raw`,
    run: search,
  },
  { names: "Invoke-WebRequest iwr", parameters: DOWNLOAD_PARAMETERS, run: download },
  { names: "Invoke-RestMethod irm", parameters: DOWNLOAD_PARAMETERS, run: download },
  {
    names: "Write-Output echo write",
    parameters: "| inputobject | noenumerate",
    run: (use) => [...inputOf(use), ...use.parameters.rest.flatMap(objectsOf)],
  },
  ...alike(
    ["Write-Host", "Write-Warning", "Write-Error", "Write-Information", "Out-Host oh"],
    "| object message foregroundcolor backgroundcolor separator | nonewline",
    ({ parameters, input = [], runtime }) =>
      runtime.print([...input, ...objectsOf(parameters.get("object", "message")), ...parameters.rest]),
  ),
  { names: "Out-String", parameters: "| inputobject width | stream", run: (use) => [asLines(formatted(inputOf(use)))] },
  {
    names: "ConvertFrom-Json",
    parameters: "inputobject | depth",
    run: (use) => objectsOf(fromJson(concatenate(inputOf(use), "\n"))),
  },
];
