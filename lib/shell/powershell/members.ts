// Properties and methods of strings, lists and files. Names are in lower case.
import { basename, dirname } from "../../base/path.ts";
import { extensionOf, withoutExtension } from "../inline/path_text.ts";
import { TEXT_METHODS } from "../inline/text_methods.ts";
import {
  bare,
  byName,
  derived,
  FilePath,
  Instance,
  itemsOf,
  Library,
  own,
  partOf,
  spelling,
  UNKNOWN,
  type Value,
} from "../inline/values.ts";
import { interpolated, isTrue, objectsOf, pipelineValue } from "./objects.ts";
import { fullPath, itemAt } from "./paths.ts";
import type { PowerShellSession } from "./interpret.ts";

const TEXT_NAMES: Record<string, string> = {
  trim: "trim",
  trimstart: "trimStart",
  trimend: "trimEnd",
  tolower: "lower",
  toupper: "upper",
  startswith: "startswith",
  endswith: "endswith",
  contains: "includes",
  replace: "replace",
  split: "split",
};

const FILE_MEMBERS = byName<(path: string, item: Value, session: PowerShellSession) => Value>({
  "fullname path pspath providerpath": (path) => path,
  name: basename,
  extension: extensionOf,
  basename: (path) => withoutExtension(basename(path)),
  directoryname: dirname,
  "directory parent": (path) => new FilePath(dirname(path)),
  psiscontainer: (path, _, { interpreter }) => interpreter.runtime.is(path, "folder"),
  exists: (path, _, { interpreter }) => interpreter.runtime.is(path),
  length: (path, _, { interpreter }) => interpreter.runtime.call.tree.info(path)?.size ?? UNKNOWN,
  delete: (_, item, session) => ([recursive]) => {
    session.step(["Delete", item]).remove(
      item,
      recursive === undefined || recursive === false ? "file or empty folder" : "anything",
    );
    return null;
  },
  moveto: (_, item, session) => ([to]) => {
    const runtime = session.step(["MoveTo", item, to]);
    runtime.transfer(item, fullPath(to, runtime), { moves: true });
    return null;
  },
  copyto: (_, item, session) => ([to]) => {
    const runtime = session.step(["CopyTo", item, to]);
    runtime.transfer(item, fullPath(to, runtime));
    return itemAt(fullPath(to, runtime));
  },
});

/** A member of an object; undefined where the evaluator's own rules apply. */
export function objectMember(object: Value, name: string, session: PowerShellSession): Value | undefined {
  const plain = bare(object), items = itemsOf(object);
  if (plain instanceof Library && plain.name[0] !== "$") return undefined;
  if (/^-?\d+$/.test(name)) return items || typeof plain === "string" ? undefined : object;
  if (plain instanceof Map) {
    const key = [...plain.keys()].find((key) => key.toLowerCase() === name);
    if (key !== undefined) return partOf(object, plain.get(key));
  }
  if (name === "count") return plain === undefined || plain instanceof Library ? UNKNOWN : objectsOf(object).length;
  if (name === "tostring") return (args) => args.length ? derived(undefined, object) : interpolated(object);
  if (name === "foreach" || name === "where") {
    return async ([block]) => {
      const results = await Array.fromAsync(objectsOf(object), (topic) => session.runBlock(block, { topic }));
      return name === "where"
        ? objectsOf(object).filter((_, index) => isTrue(results[index]) !== false)
        : results.flat();
    };
  }
  if (plain instanceof FilePath) return derived(own(FILE_MEMBERS, name)?.(plain.text, object, session), object);
  if (name === "delete" && !items) return FILE_MEMBERS.delete("", object, session);
  if (items && name !== "length" && name !== "add") return ofEach(items, name, session);
  const method = own(TEXT_NAMES, name);
  return method && ((args) => TEXT_METHODS[method](object, args));
}

/** A member of a list is that member of each item. */
function ofEach(items: Value[], name: string, session: PowerShellSession): Value {
  if (name === "contains") return () => UNKNOWN;
  const members = items.map((item) => propertyOf(item, name, session));
  if (!members.some((member) => typeof bare(member) === "function")) return pipelineValue(members);
  return async (args) =>
    (await Array.fromAsync(members, (member) => session.interpreter.invoke(member, args))).flatMap(objectsOf);
}

/** The member with a name that the script works out. */
export function propertyOf(object: Value, key: Value, session: PowerShellSession): Value {
  const name = spelling(key)?.toLowerCase(), plain = bare(object);
  if (name === undefined) return derived(undefined, object);
  const found = plain instanceof Instance ? plain.get(name) : objectMember(object, name, session);
  return found ?? derived(undefined, object);
}
