import { DICTIONARY_METHODS, LIST_METHODS } from "./collection_methods.ts";
import type { Interpreter, Language } from "./language.ts";
import { matches, TEXT_METHODS } from "./text_methods.ts";
import { bare, derived, Instance, Library, own, partOf, Pattern, spelling, UNKNOWN, type Value } from "./values.ts";

/** No table has a longer name, and a chain of members would take time by the square of its length. */
const LONGEST_NAME = 200;

/** What a library's dotted name stands for. */
export function libraryValue(spelled: string, language: Language, interpreter: Interpreter): Value {
  const name = language.canonical?.(spelled) ?? spelled;
  return own(language.constants, name)?.(interpreter) ?? new Library(name);
}

/** `object[key]`, or with `isCalled` the method of that name. */
export function memberOf(
  object: Value,
  key: Value,
  isCalled: boolean,
  language: Language,
  interpreter: Interpreter,
): Value {
  const plain = bare(object), name = spelling(key);
  if (name === undefined) return derived(undefined, object);
  if (plain instanceof Map && plain.has(name)) return partOf(object, plain.get(name));
  const found = plain instanceof Instance ? plain.get(name) : undefined;
  if (found !== undefined) return found;
  const special = language.member?.(object, name, interpreter);
  if (special !== undefined) return special;
  if (plain instanceof Library) {
    return plain.name.length > LONGEST_NAME ? UNKNOWN : libraryValue(`${plain.name}.${name}`, language, interpreter);
  }
  if (isCalled) {
    const method = methodOf(object, name, interpreter);
    // A method that is not known may change what it is called on.
    if (!method && (Array.isArray(plain) || plain instanceof Map)) interpreter.runtime.exact = false;
    return method ?? derived(undefined, object);
  }
  const isSequence = typeof plain === "string" || Array.isArray(plain);
  if (name === "length" || name === "size") return isSequence ? plain.length : UNKNOWN;
  if (isSequence && /^-?\d+$/.test(name)) return partOf(object, plain.at(Number(name)) ?? null);
  return plain instanceof Map ? UNKNOWN : derived(undefined, object);
}

function methodOf(object: Value, name: string, interpreter: Interpreter): Value | undefined {
  const plain = bare(object);
  if (plain instanceof Pattern) return name === "test" ? ([text]) => matches(plain, text) : undefined;
  if (Array.isArray(plain)) {
    const method = own(LIST_METHODS, name);
    return method && ((args) => method(plain, args, object, interpreter));
  }
  if (plain instanceof Map) {
    const method = own(DICTIONARY_METHODS, name);
    return method && ((args) => method(plain, args, object, interpreter));
  }
  if (plain === undefined && name === "keys") return () => UNKNOWN;
  const method = own(TEXT_METHODS, name);
  return method && (async (args) => {
    const callbacks = args.filter((arg) => typeof arg === "function");
    if (callbacks.length) await interpreter.invoke(derived(undefined, object), callbacks);
    return method(object, args);
  });
}
