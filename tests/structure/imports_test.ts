import { dirname, relativeTo, resolvePath } from "../../lib/base/path.ts";
import { assertEquals } from "../support/assert.ts";
import { CHECKOUT } from "../support/sandbox.ts";
import { sourcesIn } from "./sources.ts";

const SOURCES = sourcesIn("mod.ts", "hooks", "lib");

interface Import {
  from: string;
  to: string;
  kind: "static" | "type" | "lazy";
}

const IMPORTS = [...SOURCES].flatMap(([from, text]): Import[] => {
  const code = text.replace(/^\s*(\/?\*|\/\/).*$/gm, "");
  const target = (name: string) =>
    name.startsWith(".") ? relativeTo(CHECKOUT, resolvePath(dirname(`${CHECKOUT}/${from}`), name)) : name;
  return [
    ...[...code.matchAll(/^(?:import|export)( type)? (?:[^;"]*? from )?"([^"]+)";/gm)]
      .map(([, type, name]): Import => ({ from, to: target(name), kind: type ? "type" : "static" })),
    ...[...code.matchAll(/(typeof )?\bimport\(\s*"([^"]+)"/g)]
      .map(([, type, name]): Import => ({ from, to: target(name), kind: type ? "type" : "lazy" })),
  ];
});

const areaOf = (path: string) => /^lib\/(\w+)\//.exec(path)?.[1] ?? path.split("/")[0];

/** What each area may load. `cli`, `api` and `hooks` stand on top, and may load anything beneath them. */
const MAY_LOAD: Record<string, (area: string) => boolean> = {
  base: () => false,
  git: (area) => area === "base",
  shell: (area) => area === "base" || area === "git",
  hosts: (area) => area === "base",
  ledger: (area) => area === "base" || area === "git",
  hooks: (area) => area !== "cli" && area !== "api",
  cli: (area) => area !== "api",
  api: () => true,
  "mod.ts": () => true,
  replay: (area) => !["cli", "api", "hooks"].includes(area),
};

Deno.test("imports point one way", () => {
  const isUnderEngine = (area: string) => !["cli", "api", "hooks", "engine"].includes(area);
  const wrong = IMPORTS.filter(({ from, to, kind }) => {
    const [importer, imported] = [areaOf(from), areaOf(to)];
    if (!SOURCES.has(to) || importer === imported) return false;
    // Types cost nothing and run nothing, but the lowest layers do not even know of gates or hosts.
    if (kind === "type" && !["base", "git", "shell"].includes(importer)) {
      return ["cli", "api"].includes(imported) && importer !== "mod.ts";
    }
    return !(MAY_LOAD[importer] ?? isUnderEngine)(imported);
  });
  assertEquals(wrong, []);
});

Deno.test("no module imports itself through others", () => {
  const edges = Map.groupBy(IMPORTS.filter(({ kind }) => kind === "static"), ({ from }) => from);
  const finished = new Set<string>();
  const cycles: string[] = [];
  function visit(path: string, above: string[]) {
    if (above.includes(path)) return cycles.push([...above.slice(above.indexOf(path)), path].join(" > "));
    if (finished.has(path)) return;
    for (const { to } of edges.get(path) ?? []) visit(to, [...above, path]);
    finished.add(path);
  }
  for (const path of SOURCES.keys()) visit(path, []);
  assertEquals(cycles, []);
});

Deno.test("every lazy import names a module that exists, and every module is imported", () => {
  assertEquals(IMPORTS.filter(({ to }) => /^(lib|hooks)\//.test(to) && !SOURCES.has(to)), []);
  const imported = new Set(["mod.ts", "hooks/dispatch.ts", "lib/cli/main.ts", ...IMPORTS.map(({ to }) => to)]);
  assertEquals([...SOURCES.keys()].filter((path) => !imported.has(path)), []);
});

Deno.test("every module loads", async () => {
  for (const path of SOURCES.keys()) {
    if (path !== "hooks/dispatch.ts" && path !== "lib/cli/main.ts") await import(`${CHECKOUT}/${path}`);
  }
});

Deno.test("no export is dead", () => {
  const users = new Map(
    [...SOURCES, ...sourcesIn("tests", "docs")].map(([path, text]) => [path, new Set(text.match(/\w+/g))]),
  );
  // The catalog takes a gate's one export, whatever its name.
  const dead = [...SOURCES].filter(([path]) => !path.startsWith("hooks/gates/")).flatMap(([path, text]) =>
    [...text.matchAll(/^export (?:async )?(function\*?|const|class|interface|type) (\w+)/gm)]
      // A type that a signature in its own file names is part of that interface.
      .filter(([, kind, name]) => !/interface|type/.test(kind) || text.split(new RegExp(`\\b${name}\\b`)).length <= 2)
      .filter(([, , name]) => ![...users].some(([other, words]) => other !== path && words.has(name)))
      .map(([, , name]) => `${path}: ${name}`)
  );
  assertEquals(dead, []);
});
