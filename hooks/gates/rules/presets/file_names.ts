import type { GateBody } from "../../../../lib/engine/gate.ts";
import { definePreset, writing } from "./preset.ts";
import { SOURCE_FILES } from "./source_files.ts";
import { writtenPatterns } from "../../../../lib/rules/written_patterns.ts";

const STYLES: Record<string, string> = {
  "lowercase": "[a-z0-9]+(?:[-_][a-z0-9]+)*",
  "kebab-case": "[a-z0-9]+(?:-[a-z0-9]+)*",
  "snake_case": "[a-z0-9]+(?:_[a-z0-9]+)*",
  "camelCase": "[a-z][a-zA-Z0-9]*",
  "PascalCase": "[A-Z][a-zA-Z0-9]*",
};

/** Only the part of a name before its first dot is judged. */
export const gate: GateBody = definePreset({
  description: "New source files are named in the project's style.",
  why: "An agent names files by its own habit, not the project's.",
  turnOff: "If a framework dictates the names.",
  modeWhenOn: "deny",
  options: {
    style: {
      type: "string",
      default: "lowercase",
      choices: Object.keys(STYLES),
      description: "How names are spelled. lowercase takes dashes and underscores.",
    },
    allow: { type: "patterns", default: [], description: "Other names that are fine." },
    paths: { type: "paths", default: SOURCE_FILES, description: "The files that are judged." },
  },
  rules: ({ style, allow, paths }) => [{
    id: "file-names",
    creates: paths,
    require: { name: [[`^[._]*${STYLES[style]}_*(?:\\.|$)`, style], ...writtenPatterns(allow)] },
    message: `Name the file in ${style}.`,
  }],
  catches: [writing("src/TaxRates.ts", "export {};\n"), "cp src/cart.ts 'src/cart copy.ts'"],
  spares: [
    writing("src/tax-rates.test.ts", "export {};\n"),
    writing("shop/__init__.py", ""),
    writing("docs/FAQ.md", ""),
  ],
});
