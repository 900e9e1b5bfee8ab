// Reads the manual: its pages, their fenced blocks and their tables.
import { CHECKOUT } from "../support/sandbox.ts";

export interface Block {
  page: string;
  /** The page and line, for messages. */
  place: string;
  language: string;
  text: string;
}

const FENCE = /^( *)(`{3,}|~{3,})(.*)\n([^]*?)^ *\2$/gm;

export const read = (path: string) => Deno.readTextFileSync(`${CHECKOUT}/${path}`);

/** The files beneath a folder of the checkout. */
export function filesIn(folder: string): string[] {
  return [...Deno.readDirSync(`${CHECKOUT}/${folder}`)].flatMap(({ name, isDirectory }) =>
    isDirectory ? filesIn(`${folder}/${name}`) : `${folder}/${name}`
  ).sort();
}

/** Every page but the generated reference, whose examples the catalog's tests run. */
export const PAGES = ["README.md", ...filesIn("docs").filter((file) => /(?<!^docs\/gates)\.md$/.test(file))];

export const BLOCKS: Block[] = PAGES.flatMap((page) =>
  [...read(page).matchAll(FENCE)].map(({ 1: indent, 3: language, 4: text, index, input }) => ({
    page,
    place: `${page}:${input.slice(0, index).split("\n").length}`,
    language,
    text: text.replace(new RegExp(`^${indent}`, "gm"), ""),
  }))
);

/** A page without its fenced blocks. */
export const prose = (page: string) => read(page).replace(FENCE, "");

/** The cells of the first table after a heading, without its header. */
export function tableUnder(page: string, heading: string) {
  const [table] = /(^\|.*\n)+/m.exec(prose(page).split(`# ${heading}\n`)[1])!;
  return table.trim().split("\n").slice(2).map((row) =>
    row.split("|").slice(1, -1).map((cell) => cell.trim().replaceAll("`", ""))
  );
}

export const linesOf = ({ text }: Block) => text.trim().split("\n");

/** A guide, or a block that starts the installed hooks. These take seconds, which the README's is worth in every run. */
export const isSlow = ({ page, text }: Block) =>
  page.includes("guides/") || (page !== "README.md" && /^gatekit (init|doctor)/m.test(text));

/** A shell block that needs only gatekit and a project. tests/e2e/manual_test.ts runs the others. */
export const isSession = (block: Block) =>
  block.language === "sh" && linesOf(block).every((line) => /^(gatekit|echo) /.test(line));
