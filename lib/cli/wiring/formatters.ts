// Keeps what `init` writes from failing a project's own format and lint checks. Formatters disagree on indents, line
// width and trailing commas, so no one layout passes them all, and `init` runs none of the project's programs.
import { namesIn, readSmallText } from "../../base/files.ts";
import type { Project } from "../../ledger/project.ts";
import { writeIfChanged } from "./changes.ts";

interface Formatter {
  /** Names in a project's root that show that it may be in use. */
  signs: RegExp;
  /** The comment that makes it leave a file alone. */
  comment: string;
  /** Its settings for `.gatekit/`, since it may not read the `.gitignore` there. */
  settings?: [name: string, value: unknown];
}

/** Prettier's comment must stand last, since it is about what comes next. */
const FORMATTERS: Formatter[] = [
  { signs: /^deno\.jsonc?$/, comment: "deno-fmt-ignore-file" },
  { signs: /^\.?dprint\.jsonc?$/, comment: "dprint-ignore-file" },
  {
    signs: /^\.?biome\.jsonc?$/,
    comment: "biome-ignore format: laid out by gatekit",
    settings: ["biome.json", { root: false, files: { includes: ["!**"] } }],
  },
  {
    signs: /^(package\.json|\.prettier.*|prettier\.config\..*|\.pre-commit-config\.yaml)$/,
    comment: "prettier-ignore",
    // Its JSON parser takes every file to have the pragma.
    settings: [".prettierrc", { overrides: [{ files: "*", options: { parser: "yaml", requirePragma: true } }] }],
  },
];

function formattersOf(root: string): Formatter[] {
  const names = namesIn(root);
  return FORMATTERS.filter(({ signs }) => names.some((name) => signs.test(name)));
}

/** The lines that start a new policy file. */
export function formatterComments(root: string): string[] {
  return formattersOf(root).map(({ comment }) => `// ${comment}`);
}

/** Keeps the project's formatters out of `.gatekit/`. */
export function writeFormatterSettings({ root, store }: Project): void {
  for (const { settings } of formattersOf(root)) {
    if (settings) writeIfChanged(store, settings[0], `${JSON.stringify(settings[1])}\n`);
  }
}

/** One step of indentation in the project's JSON files, going by those that its formatter already keeps. */
export function jsonIndentOf(root: string): string | undefined {
  return ["biome.json", "biome.jsonc", "deno.json", "deno.jsonc", "tsconfig.json", "package.json"]
    .map((name) => /^[ \t]+(?=")/m.exec(readSmallText(`${root}/${name}`) ?? "")?.[0]).find(Boolean);
}
