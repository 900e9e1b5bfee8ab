// Cmdlets that list, make, move and remove files.
import { basename, dirname } from "../../base/path.ts";
import { concatenate, derived, fromTexts, instance, spelling, UNKNOWN, type Value } from "../inline/values.ts";
import type { Cmdlet, Use } from "./cmdlet.ts";
import { interpolated, isTrue, objectsOf } from "./objects.ts";
import {
  children,
  environmentName,
  expand,
  FILTERS,
  fits,
  fullPath,
  givenPaths,
  isWildcard,
  itemAt,
  passes,
  targets,
} from "./paths.ts";

const isFolder = ({ runtime }: Use, path: Value) => runtime.is(path, "folder") === true;

/** A variable as the `Env:` drive lists it. Its name alone tells nothing. */
function variableItem({ session }: Use, name: string): Value {
  const value = session.variable(name);
  return instance({ value, "#trace": value, name: UNKNOWN, key: UNKNOWN });
}

function list(use: Use): Value[] {
  const { parameters, runtime } = use;
  const depth = Number(spelling(parameters.get("depth")) ?? (parameters.has("recurse") ? Infinity : 0));
  const found = givenPaths(use, ["."]).flatMap((given): Value[] => {
    const variable = environmentName(given), text = spelling(given)?.replaceAll("\\", "/");
    if (variable) return [variableItem(use, variable)];
    const isPattern = isWildcard(use, given),
      isMissing = !isPattern && runtime.is(fullPath(given, runtime), "folder") === false;
    // With -Recurse, the last part of a path that is not a folder is looked for at every depth.
    if (depth > 0 && text && (isPattern || (isMissing && parameters.get("literalpath") === undefined))) {
      const name = basename(text), folders = expand(use, text.slice(0, -name.length) || ".");
      return folders.flatMap((folder) => children(use, folder, depth)).filter((path) => fits(name, path) !== false);
    }
    return expand(use, given).flatMap((path) => {
      if (runtime.is(path) === false) return [];
      // Without -Recurse, -Include is matched against the path itself, not what it holds.
      if (depth === 0 && fits(parameters.get("include"), path) === false) return [];
      return isPattern || isMissing ? [path] : children(use, path, depth);
    });
  });
  const unwanted = parameters.has("file") ? "folder" : parameters.has("directory") ? "file" : undefined;
  const kept = found.filter((path) => passes(use, path) && !(unwanted && runtime.is(path, unwanted) === true));
  if (!parameters.has("name")) return kept.map(itemAt);
  const base = `${spelling(fullPath(givenPaths(use, ["."])[0], runtime))}/`;
  return kept.map((path) =>
    fromTexts([path], (text) => text.startsWith(base) ? text.slice(base.length) : basename(text))
  );
}

function remove(use: Use): void {
  const { parameters, runtime } = use, recursive = parameters.has("recurse");
  const isFiltered = parameters.get("include", "filter", "exclude") !== undefined;
  const removeFiltered = (path: Value): void => {
    if (fits(parameters.get("exclude"), path)) return;
    if (isFolder(use, path) && (!passes(use, path) || parameters.get("exclude") !== undefined)) {
      children(use, path, 0).forEach(removeFiltered);
      if (passes(use, path)) runtime.remove(path, "empty folder");
    } else if (passes(use, path)) runtime.remove(path, "anything");
  };
  if (recursive && isFiltered) givenPaths(use).flatMap((path) => expand(use, path)).forEach(removeFiltered);
  // Without -Recurse, a folder that holds anything raises a question that nobody is there to answer.
  else for (const path of targets(use)) runtime.remove(path, recursive ? "anything" : "file or empty folder");
}

function copy(use: Use): void {
  const { parameters, runtime } = use, to = destination(use);
  const copyFiltered = (path: Value, target: Value): void => {
    if (!isFolder(use, path)) return passes(use, path) ? runtime.transfer(path, target) : undefined;
    if (fits(parameters.get("exclude"), path)) return;
    runtime.makeFolder(target);
    if (!parameters.has("recurse")) return;
    for (const child of children(use, path, 0)) copyFiltered(child, inside(target, child));
  };
  for (const path of givenPaths(use).flatMap((given) => expand(use, given))) {
    const target = isFolder(use, to) || /[\\/]$/.test(spelling(parameters.get("destination")) ?? "")
      ? inside(to, path)
      : to;
    const isWhole = parameters.has("recurse") && parameters.get("filter", "exclude", "include") === undefined;
    if (isWhole) runtime.transfer(path, target);
    else if (!spelling(target)?.startsWith(`${spelling(path)}/`)) copyFiltered(path, target);
  }
}

function inside(folder: Value, path: Value): Value {
  return concatenate([folder, fromTexts([path], basename)], "/");
}

function destination({ parameters, runtime }: Use): Value {
  return fullPath(parameters.get("destination") ?? ".", runtime);
}

/** A script block in place of a value is run for each piped item. */
async function perItem({ session }: Use, value: Value | undefined, path: Value): Promise<Value> {
  return typeof value === "function"
    ? interpolated(await session.runBlock(value, { topic: itemAt(path) }))
    : value ?? ".";
}

function move(overwrites: boolean): Cmdlet["run"] {
  return async (use) => {
    for (const path of targets(use)) {
      const to = fullPath(await perItem(use, use.parameters.get("destination"), path), use.runtime);
      use.runtime.transfer(path, to, { moves: true, into: true, keeps: !overwrites && !use.parameters.has("force") });
    }
  };
}

function create(makesFolder: boolean): Cmdlet["run"] {
  return (use) => {
    const { parameters, runtime } = use, name = parameters.get("name");
    const type = spelling(parameters.get("itemtype", "type"))?.toLowerCase() ?? (makesFolder ? "directory" : "file");
    return objectsOf(parameters.get("path") ?? ".").flatMap((given) => {
      const [path] = expand(use, name === undefined ? given : concatenate([given, name], "/"));
      if (path === undefined) return [];
      if ("directory".startsWith(type)) runtime.makeFolder(path);
      else if (parameters.has("force") || runtime.is(path) !== true) {
        runtime.write(path, "file".startsWith(type) ? interpolated(parameters.get("value") ?? use.input) : UNKNOWN);
      }
      return [itemAt(path)];
    });
  };
}

const MOVE_PARAMETERS = `path destination | ${FILTERS} | force`;
const NEW_PARAMETERS = "path | name itemtype type value target | force";

/** The cmdlets of this kind. */
export const ITEM_CMDLETS: Cmdlet[] = [
  {
    names: "Get-ChildItem gci dir ls",
    parameters: "path filter | literalpath include exclude depth attributes | recurse force name file directory hidden",
    run: list,
  },
  {
    names: "Get-Item gi Resolve-Path rvpa Convert-Path",
    parameters: `path | ${FILTERS} | force relative`,
    run: (use) => {
      const variable = environmentName(givenPaths(use)[0]);
      return variable
        ? [variableItem(use, variable)]
        : targets(use).filter((path) => use.runtime.is(path) !== false).map(itemAt);
    },
  },
  {
    names: "Test-Path",
    parameters: `path | pathtype type ${FILTERS}`,
    run: (use) => {
      const type = spelling(use.parameters.get("pathtype", "type"))?.toLowerCase();
      const answers = targets(use).map((path) =>
        use.runtime.is(path, type === "leaf" ? "file" : type === "container" ? "folder" : undefined)
      );
      const isSure = use.runtime.call.tree.certain && !/^\w{2,}:/.test(spelling(givenPaths(use)[0]) ?? "");
      return [answers.includes(true) || (answers.some((answer) => isTrue(answer) === undefined) || !isSure) && UNKNOWN];
    },
  },
  {
    names: "Remove-Item ri rm del erase rd rmdir",
    parameters: `path | ${FILTERS} stream | recurse force`,
    run: remove,
  },
  { names: "Copy-Item cpi cp copy", parameters: `path destination | ${FILTERS} | recurse force container`, run: copy },
  { names: "Move-Item mi move", parameters: MOVE_PARAMETERS, run: move(false) },
  // Outside Windows this is the system's own `mv`, which overwrites.
  { names: "Move-Item mv", parameters: MOVE_PARAMETERS, run: move(true) },
  {
    names: "Rename-Item rni ren",
    parameters: "path newname | literalpath | force",
    async run(use) {
      for (const path of targets(use)) {
        const name = await perItem(use, use.parameters.get("newname"), path);
        const to = fromTexts([path, name], (old, text) => `${dirname(old)}/${basename(text.replaceAll("\\", "/"))}`);
        use.runtime.transfer(path, to, { moves: true, keeps: true });
      }
    },
  },
  { names: "New-Item ni", parameters: NEW_PARAMETERS, run: create(false) },
  { names: "mkdir md", parameters: NEW_PARAMETERS, run: create(true) },
  { names: "New-TemporaryFile", parameters: "", run: ({ runtime }) => [itemAt(runtime.scratch(false))] },
  {
    names: "Compress-Archive",
    parameters: "path destinationpath | literalpath compressionlevel | force update",
    run: ({ parameters, runtime }) => {
      const path = fullPath(parameters.get("destinationpath"), runtime);
      if (parameters.has("update")) runtime.write(path, UNKNOWN, "edit");
      else if (parameters.has("force") || runtime.is(path) !== true) runtime.write(path, derived(undefined));
    },
  },
];
