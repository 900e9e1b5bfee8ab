import type { GateBody } from "../../../../lib/engine/gate.ts";
import { definePreset } from "./preset.ts";

const each = (program: string, verbs: string) => verbs.split(" ").map((verb) => `${program} ${verb}`);

/** For each language, its managers: the commands that change what is installed, and the lock files. */
const LANGUAGES: Record<string, { runs: string[]; locks: string[] }>[] = [
  {
    npm: { runs: each("npm", "install ci uninstall update dedupe"), locks: ["package-lock.json"] },
    pnpm: { runs: each("pnpm", "install uninstall update dedupe"), locks: ["pnpm-lock.yaml"] },
    // A bare `yarn` installs too.
    yarn: { runs: ["yarn"], locks: ["yarn.lock"] },
    bun: { runs: each("bun", "install uninstall update"), locks: ["bun.lock", "bun.lockb"] },
    deno: { runs: each("deno", "add remove"), locks: [] },
  },
  {
    pip: { runs: each("pip", "install uninstall"), locks: [] },
    uv: { runs: each("uv", "add remove sync lock"), locks: ["uv.lock"] },
    poetry: { runs: each("poetry", "add remove install update lock"), locks: ["poetry.lock"] },
    pdm: { runs: each("pdm", "add remove install update lock"), locks: ["pdm.lock"] },
    pipenv: { runs: each("pipenv", "install uninstall update lock"), locks: ["Pipfile.lock"] },
  },
];
const MANAGERS = LANGUAGES.flatMap(Object.keys);
/** These install nothing into the project. */
const ELSEWHERE = ["npm -g", "npm --location=global", "pnpm -g", "bun -g", "yarn global", "yarn --version", "yarn -v"];

/** A second manager leaves a second lock file. The project's own scripts, and installs elsewhere, are left alone. */
export const gate: GateBody = definePreset({
  description: "Packages are installed with the project's own package manager.",
  why: "Another package manager leaves a second lock file and a different tree.",
  turnOff: "While you move from one to another.",
  modeWhenOn: "deny",
  options: {
    use: {
      type: "strings",
      default: ["npm"],
      description: `The project's manager, or one for each language: ${MANAGERS.join(", ")}.`,
    },
  },
  faults: ({ use }) =>
    use.filter((name) => !MANAGERS.includes(name)).map((name) => `"use" has "${name}". Give ${MANAGERS.join(", ")}.`),
  rules: ({ use }) =>
    LANGUAGES.flatMap((managers) => {
      const own = use.filter((name) => Object.hasOwn(managers, name));
      const others = Object.keys(managers).filter((name) => !own.includes(name)).map((name) => managers[name]);
      if (!own.length || !others.length) return [];
      const id = `package-manager-${own[0]}`, message = `This project uses ${own.join(" and ")}. Use that instead.`;
      const locks = others.flatMap(({ locks }) => locks).map((name) => `**/${name}`);
      const runs = others.flatMap(({ runs }) => runs);
      return [
        { id, runs, typed: true, directory: "**", except: { runs: ELSEWHERE }, message },
        ...locks.length
          ? [{ id: `${id}-lock`, creates: [...locks, "!**/node_modules"], byHand: true, scan: true, message }]
          : [],
      ];
    }),
  catches: ["pnpm add left-pad", "cd src && yarn", "echo > yarn.lock"],
  spares: ["npm install", "cd /tmp && pnpm add left-pad", "pnpm add -g serve", "pip install requests"],
});
