// The operations of `${...}` that change a value's text.
import type { ParameterOperation, ParameterReplaceOperation, ParameterSliceOperation, Word } from "unbash";
import type { Arg } from "../program.ts";
import { type Expander, patternOf, wordOf } from "./fields.ts";
import { compileBashPattern, hasWildcard, unescapePattern } from "./patterns.ts";

/** Each start and end is tried in turn, so longer values are left unknown. */
const LONGEST_SEARCHED = 1000;

type Change = (text: string) => string | undefined;

/** The values after an operation. Undefined when they are not known. */
export async function applyOperation(
  operation: ParameterOperation,
  values: Arg[],
  isList: boolean,
  expander: Expander,
): Promise<Arg[] | undefined> {
  const slicer = operation.type === "Slice" ? await slicerOf(operation, expander) : undefined;
  const change = slicer ? (text: string) => slicer([...text]).join("") : await changeOf(operation, expander);
  if (!change || values.some(({ known }) => !known)) return undefined;
  if (slicer && isList) return slicer(values);
  const changed = values.map((value) => ({ ...value, text: change(value.text)! }));
  return changed.every(({ text }) => text !== undefined) ? changed : undefined;
}

async function slicerOf({ offset, length }: ParameterSliceOperation, expander: Expander) {
  const number = async (word: Word) => {
    const { text, known } = wordOf(await expander.pieces(word, true));
    return known ? expander.calculate(text) : undefined;
  };
  const from = await number(offset), count = length ? await number(length) : Infinity;
  if (from === undefined || count === undefined) return undefined;
  return <T>(items: T[]) => -from > items.length ? [] : items.slice(from).slice(0, count);
}

async function changeOf(operation: ParameterOperation, expander: Expander): Promise<Change | undefined> {
  switch (operation.type) {
    case "Remove": {
      const pattern = patternOf(await expander.pieces(operation.operand, false));
      return pattern.known ? remover(operation.operator, compileBashPattern(pattern.text)) : undefined;
    }
    case "Replace":
      return replacer(operation, expander);
    case "CaseModification":
      return operation.operand?.text ? undefined : recase(operation.operator);
    case "Transform": {
      const letter = operation.operand.text, operator = { U: "^^", u: "^", L: ",," }[letter];
      return operator ? recase(operator) : letter === "Q" ? (text) => `'${text.replaceAll("'", "'\\''")}'` : undefined;
    }
  }
}

function recase(operator: string): Change {
  const convert = (text: string) => operator[0] === "^" ? text.toUpperCase() : text.toLowerCase();
  return (text) => operator.length === 2 ? convert(text) : convert(text.slice(0, 1)) + text.slice(1);
}

function remover(operator: string, matches: (text: string) => boolean): Change {
  return (text) => {
    if (text.length > LONGEST_SEARCHED) return undefined;
    for (let step = 0; step <= text.length; step++) {
      const length = operator.length === 2 ? text.length - step : step, cut = text.length - length;
      if (operator[0] === "#" && matches(text.slice(0, length))) return text.slice(length);
      if (operator[0] === "%" && matches(text.slice(cut))) return text.slice(0, cut);
    }
    return text;
  };
}

async function replacer(operation: ParameterReplaceOperation, expander: Expander): Promise<Change | undefined> {
  const { operator } = operation, pattern = patternOf(await expander.pieces(operation.pattern, false));
  const replacement = wordOf(await expander.pieces(operation.replacement, false));
  if (!pattern.known || !replacement.known) return undefined;
  const matches = compileBashPattern(pattern.text), anchored = operator === "/#" || operator === "/%";
  if (!anchored && !hasWildcard(pattern.text)) {
    const literal = unescapePattern(pattern.text), method = operator === "//" ? "replaceAll" : "replace";
    return (text) => literal ? text[method](literal, () => replacement.text) : text;
  }
  return (text) => {
    if (text.length > LONGEST_SEARCHED / 4) return undefined;
    let result = "";
    for (let start = 0; start <= (operator === "/#" ? 0 : text.length); start++) {
      const shortest = operator === "/%" ? text.length : anchored ? start : start + 1;
      let end = text.length;
      while (end >= shortest && !matches(text.slice(start, end))) end--;
      if (end < shortest) result += text[start] ?? "";
      else if (operator !== "//") return result + replacement.text + text.slice(end);
      else [result, start] = [result + replacement.text, end - 1];
    }
    return operator === "/#" ? text : result;
  };
}
