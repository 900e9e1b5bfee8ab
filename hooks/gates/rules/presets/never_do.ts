import type { GateBody } from "../../../../lib/engine/gate.ts";
import { definePreset, writing } from "./preset.ts";
import { SOURCE_FILES } from "./source_files.ts";
import { writtenPatterns } from "../../../../lib/rules/written_patterns.ts";

/** The "NEVER DO" list of a project's instructions, as patterns and commands. */
export const gate: GateBody = definePreset({
  description: 'Nothing on the project\'s "NEVER DO" list is written or run.',
  why: "A list of forbidden things in an instruction file is only advice.",
  turnOff: "If you have moved the list into rules of your own.",
  modeWhenOn: "deny",
  options: {
    patterns: {
      type: "patterns",
      default: [
        { pattern: "^[ \\t]*debugger[ \\t]*(?:;|//|#|$)", reason: "A debugger statement halts the program" },
        { pattern: "@ts-(?:ignore|nocheck)\\b", reason: "It hides type errors" },
      ],
      description: "Text that is never added, each with its reason. A list replaces the default one.",
    },
    commands: { type: "strings", default: [], description: "Commands that are never run, as in a rule's `runs`." },
    paths: { type: "paths", default: SOURCE_FILES, description: "The files that are judged." },
  },
  rules({ patterns, commands, paths }) {
    const message = 'It is on the project\'s "NEVER DO" list. Find another way.';
    return [
      ...patterns.length ? [{ id: "never-do", writes: paths, adds: writtenPatterns(patterns), message }] : [],
      ...commands.length ? [{ id: "never-do-commands", runs: commands, message }] : [],
    ];
  },
  catches: ["echo '// @ts-ignore' >> src/index.ts", writing("src/pay.ts", "function pay() {\n  debugger;\n}\n")],
  spares: [
    "echo '// @ts-expect-error: the API is untyped' >> src/index.ts",
    "echo '@ts-ignore' >> docs/guide.md",
    writing("trace.py", "debugger = Debugger()\ndebugger.attach()\n"),
  ],
});
