import type { GateBody } from "../../../../lib/engine/gate.ts";
import { definePreset, writing } from "./preset.ts";
import { COMMENT_LINE } from "./source_files.ts";
import { writtenPatterns } from "../../../../lib/rules/written_patterns.ts";

const RUNS = "It runs text as code";
const LOADS = "It can run code that the data holds";
const EVAL = ["(?<![\\w.$>:-])eval\\s*\\(", RUNS];

const LANGUAGES = {
  js: {
    files: "*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte,html}",
    adds: [EVAL, ["\\b(?:(?:window|globalThis)\\.eval|new Function|runIn(?:New|This)Context)\\(", RUNS]],
  },
  python: {
    files: "*.py",
    adds: [
      ["(?<![\\w.])(?:eval|exec)\\s*\\(", RUNS],
      ["\\b(?:(?:c?[pP]ickle|marshal|dill)\\.loads?|jsonpickle\\.decode|yaml\\.unsafe_load)\\(", LOADS],
      { pattern: "\\byaml\\.load(?:_all)?\\(", except: "(?:Safe|Base)Loader", reason: LOADS },
    ],
  },
  other: {
    files: "*.{rb,php,java,kt,cs}",
    adds: [EVAL, ["\\b(?:unserialize|Marshal\\.load|YAML\\.unsafe_load|ObjectInputStream|BinaryFormatter)\\(", LOADS]],
  },
};

export const gate: GateBody = definePreset({
  description: "No code is added that evaluates text or deserializes it unsafely.",
  why: "Evaluating or unpickling input lets whoever wrote it run code.",
  turnOff: "In an interpreter, a REPL or a build tool that has to.",
  modeWhenOn: "deny",
  options: {
    exempt: { type: "paths", default: [], description: "Files that are not judged." },
    except: { type: "patterns", default: [], description: "A line with one of these is let through." },
  },
  rules: ({ exempt, except }) =>
    Object.entries(LANGUAGES).map(([language, { files, adds }]) => ({
      id: `dynamic-eval-${language}`,
      writes: [files, ...exempt.map((path) => `!${path}`)],
      adds,
      except: { text: [COMMENT_LINE, "\\b(?:def|function) (?:eval|exec)\\b", ...writtenPatterns(except)] },
      message: "Parse the data with a format that holds no code, such as JSON, or call the function by name.",
    })),
  catches: [
    "echo 'const total = eval(formula);' >> src/index.ts",
    writing("src/run.ts", "const run = new Function(source);\n"),
    writing("load.py", "cart = pickle.loads(body)\n"),
    writing("load.py", "settings = yaml.load(file)\n"),
  ],
  spares: [
    writing("train.py", "model.eval()\nvalue = ast.literal_eval(text)\n"),
    writing("load.py", "settings = yaml.load(file, Loader=yaml.SafeLoader)\n"),
    writing("src/run.ts", "// Never eval(input).\nconst match = pattern.exec(text);\n"),
  ],
});
