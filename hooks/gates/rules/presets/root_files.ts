import type { GateBody } from "../../../../lib/engine/gate.ts";
import { definePreset, writing } from "./preset.ts";

/** Files that are there already can be edited, whatever their names. */
export const gate: GateBody = definePreset({
  description: "Only listed files are made in the project's root.",
  why: "Scratch scripts and summaries pile up in the project's root.",
  turnOff: "While a project is being set up.",
  modeWhenOn: "deny",
  options: {
    allow: {
      type: "strings",
      default: [
        ".*",
        "{README,LICENSE,CHANGELOG,CONTRIBUTING,SECURITY,AGENTS,CLAUDE,GEMINI}*",
        "{package,deno,tsconfig,composer}*.{json,jsonc}",
        "{gatekit.jsonc,Makefile,Dockerfile,Gemfile,go.mod,go.sum,requirements.txt}",
        "*.{lock,toml}",
        "*{.config.*,-lock.yaml}",
      ],
      description: "Globs for the names that may be made there. A list replaces the default one.",
    },
  },
  rules: ({ allow }) => [{
    id: "root-files",
    creates: ["**", ...allow.map((name) => `!./${name}`), "!*/*"],
    message: "The root holds only listed files. Put it in a folder, or outside the project if it is scratch work.",
  }],
  catches: [writing("SUMMARY.md", "# What I did\n"), "echo 'console.log(1)' > try.js"],
  spares: [writing("docs/summary.md", "# Summary\n"), writing("CHANGELOG.md", "# Changes\n"), "echo more >> README.md"],
});
