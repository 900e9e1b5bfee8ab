// Makes up what a glob or an expression matches, for a drafted rule's examples.
import { type PatternNode, patternNodes } from "../../rules/regex_tree.ts";

/** A file that a path pattern matches. */
export function samplePath(glob: string): string {
  return glob.replace(/^\.\//, "").replace(/\{([^,{}]*),[^{}]*\}/g, "$1").replace(/\*\*\//g, "")
    .replace(/\/(\*\*)?$/, "/example.txt").replace(/\*+/g, "example").replace(/(?<!\\)\?/g, "x")
    .replace(/(?<!\\)\[(\w)[^\]]*\]/g, "$1").replaceAll("\\", "");
}

const CHARACTERS = [..."a0 A-_./:=\"'(\n"];

/** A short text that an expression most likely matches. Trying the example shows whether it does. */
export function sampleText(expression: string): string {
  return sampleOf(patternNodes(new RegExp(expression))[0]);
}

function sampleOf(node: PatternNode): string {
  if (node.type === "Assertion") return "";
  if ("alternatives" in node) return node.alternatives[0].elements.map(sampleOf).join("");
  if (node.type === "Character") return String.fromCodePoint(node.value);
  if (node.type === "Quantifier") {
    return node.raw === ".*" ? " " : sampleOf(node.element).repeat(Math.min(node.min, 500));
  }
  if (node.type !== "CharacterClass" && node.type !== "CharacterSet") return "";
  const expression = new RegExp(node.raw);
  return [...CHARACTERS, ...node.raw].find((character) => expression.test(character)) ?? "";
}
