// How PowerShell treats values: one thing and a list of one are much the same.
import {
  bare,
  concatenate,
  derived,
  FilePath,
  Instance,
  itemsOf,
  spelling,
  truthOf,
  type Value,
} from "../inline/values.ts";

/** The objects that a value puts in a pipeline. */
export function objectsOf(value: Value | undefined): Value[] {
  return value === undefined || bare(value) === null ? [] : itemsOf(value) ?? [value];
}

/** The value of a pipeline's output. */
export function pipelineValue(objects: Value[]): Value {
  return objects.length > 1 ? objects : objects[0] ?? null;
}

/** A value as it reads inside a string. */
export function interpolated(value: Value | undefined): Value {
  const objects = objectsOf(value).map((object) => typeof object === "boolean" ? object ? "True" : "False" : object);
  return objects.length === 1 && spelling(objects[0]) === undefined ? objects[0] : concatenate(objects, " ");
}

/** Objects as the lines of a file or of a program's input. */
export function asLines(objects: Value[], end = "\n"): Value {
  return concatenate(objects.flatMap((object) => objectsOf(object)).flatMap((object) => [interpolated(object), end]));
}

/** Objects as they are shown. Only a string's text is known. */
export function formatted(objects: Value[]): Value[] {
  return objects.map((object) => {
    const plain = bare(object);
    if (plain instanceof FilePath) return derived(undefined, object);
    return plain instanceof Instance && plain.get("line") || object;
  });
}

/** Text as one object a line. */
export function fromText(text: Value): Value[] {
  const whole = spelling(text);
  if (whole === undefined) return [text];
  return itemsOf(derived(whole ? whole.replace(/\r?\n$/, "").split(/\r?\n/) : [], text)) ?? [derived(undefined, text)];
}

/** Whether a value counts as true; undefined when that is not known. */
export function isTrue(value: Value | undefined): boolean | undefined {
  const objects = objectsOf(value);
  return objects.length === 1 ? truthOf(objects[0], false) : objects.length > 0;
}
