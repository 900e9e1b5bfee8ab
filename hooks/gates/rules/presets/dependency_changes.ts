import type { GateBody } from "../../../../lib/engine/gate.ts";
import { definePreset } from "./preset.ts";

const NODE_MANAGERS = ["npm", "pnpm", "yarn", "bun"];
const ADD_AND_REMOVE = ["deno", "cargo", "uv", "poetry", "pdm", "rye", "pixi", "bundle", "dart pub", "flutter pub"];
const INSTALL = [
  ...["pip", "uv pip", "uv tool", "pipx", "pipenv", "conda", "mamba", "micromamba"],
  ...["deno", "cargo", "go", "gem", "brew", "apt", "apt-get", "dnf", "yum", "choco", "winget"],
];
/** These fetch a package and run it. A plain `npx` or `bunx` mostly runs what the project has, and passes. */
const FETCH_AND_RUN = [
  "npx -y",
  "npx --yes",
  "npx *@*.*",
  "npx *@latest",
  "npm exec -y",
  "pnpm dlx",
  "pnpx",
  "bunx *@*.*",
  "bunx *@latest",
  "yarn dlx",
  "uvx",
  "uv tool run",
  "pipx run",
];
/** These install what the project declares already. */
const DECLARED = [
  ...["pip", "uv pip"].flatMap((tool) =>
    ["-r *", "--requirement *", "-e .*", ".", ".[[]*"].map((what) => `${tool} install ${what}`)
  ),
  ...["cargo install --path *", "go install ./*", "go install .", "conda install --file *", "* --dry-run", "* --help"],
];

/** A new dependency is code that nobody here has read. Installing what is already declared passes. */
export const gate: GateBody = definePreset({
  description: "Dependency manifests and lock files change only with the user's leave.",
  why: "An agent adds a package to save ten lines, and you maintain it for years.",
  turnOff: "While the agent sets a project up or upgrades its packages.",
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
        ...ADD_AND_REMOVE.flatMap((tool) => [`${tool} add`, `${tool} remove`]),
        ...INSTALL.map((tool) => `${tool} install *`),
        ...FETCH_AND_RUN,
        ...["pip uninstall", "uv pip uninstall", "uv run --with *", "yarn global add", "apk add", "bundle update"],
        ...[
          "dotnet add package",
          "dotnet add * package",
          "dotnet package add",
          "dotnet tool install",
          "composer update",
        ],
        ...["yarn upgrade", "cargo update", "poetry update", "go get", "composer require", "composer remove"],
      ],
      description: "Commands that change them, or install a package.",
    },
  },
  rules({ paths, commands }) {
    const message = "Say which dependency changes and why, and let the user decide.";
    const installs = ["npm ci", "npm install", "pnpm install", "yarn install", "bun install", "deno install"];
    return [
      { id: "dependency-changes", writes: paths, except: { runs: [...installs, "git"] }, message },
      { id: "dependency-changes-deno", writes: "**/deno.{json,jsonc}", adds: '"(?:npm|jsr):[^"]*', message },
      ...commands.length
        ? [{ id: "dependency-changes-commands", runs: commands, except: { runs: DECLARED }, message }]
        : [],
    ];
  },
  catches: [
    "npm i -D left-pad",
    "sed -i s/shop/store/ package.json",
    "rm package-lock.json",
    "cargo add serde",
    "pip install reqeusts",
    "npx -y exprses",
  ],
  spares: [
    "npm ci",
    "npm install --omit dev",
    "cat package.json",
    "rm -rf node_modules",
    "pip install -r requirements.txt",
    "npx tsc",
  ],
});
