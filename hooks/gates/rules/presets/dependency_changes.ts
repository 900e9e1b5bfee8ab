import type { GateBody } from "../../../../lib/engine/gate.ts";
import { definePreset } from "./preset.ts";

const NODE_MANAGERS = ["npm", "pnpm", "yarn", "bun"];

/** A new dependency is code that nobody here has read. Installing what is already declared passes. */
export const gate: GateBody = definePreset({
  description: "Dependency manifests and lock files change only with the user's leave.",
  modeWhenOn: "ask",
  options: {
    paths: {
      type: "paths",
      default: [
        "**/{package.json,package-lock.json,pnpm-lock.yaml,yarn.lock,bun.lock,bun.lockb,deno.lock}",
        "**/{requirements*.txt,pyproject.toml,Pipfile,Pipfile.lock,poetry.lock,uv.lock}",
        "**/{Cargo.toml,Cargo.lock,go.mod,go.sum,Gemfile,Gemfile.lock,composer.json,composer.lock}",
        "**/{pom.xml,build.gradle,build.gradle.kts}",
        "!**/node_modules",
      ],
      description: "The manifests and lock files.",
    },
    commands: {
      type: "strings",
      default: [
        ...NODE_MANAGERS.flatMap((tool) => [`${tool} install *`, `${tool} uninstall`, `${tool} update`]),
        ...["deno", "cargo", "uv", "poetry", "bundle"].flatMap((tool) => [`${tool} add`, `${tool} remove`]),
        ...["yarn upgrade", "cargo update", "poetry update", "go get", "composer require", "composer remove"],
      ],
      description: "Commands that change them.",
    },
  },
  rules({ paths, commands }) {
    const message = "Say which dependency changes and why, and let the user decide.";
    const installs = ["npm ci", "npm install", "pnpm install", "yarn install", "bun install", "deno install"];
    return [
      { id: "dependency-changes", writes: paths, except: { runs: [...installs, "git"] }, message },
      { id: "dependency-changes-deno", writes: "**/deno.{json,jsonc}", adds: '"(?:npm|jsr):[^"]*', message },
      ...commands.length ? [{ id: "dependency-changes-commands", runs: commands, message }] : [],
    ];
  },
  catches: ["npm i -D left-pad", "sed -i s/shop/store/ package.json", "rm package-lock.json", "cargo add serde"],
  spares: ["npm ci", "npm install --omit dev", "cat package.json", "rm -rf node_modules"],
});
