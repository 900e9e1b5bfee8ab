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

/** A folder may import only those before it, types included. */
const ORDER = [
  ...["base", "git", "shell", "simulate", "hosts", "ledger", "journal", "schema", "secrets", "weakening", "rules"],
  ...["pipeline", "contract", "policy", "engine", "hooks", "cli", "api", "mod.ts"],
];

Deno.test("folders import each other in one order", () => {
  assertEquals([...SOURCES.keys()].filter((path) => !ORDER.includes(areaOf(path))), []);
  const rank = (path: string) => ORDER.indexOf(areaOf(path));
  assertEquals(IMPORTS.filter(({ from, to }) => SOURCES.has(to) && rank(to) > rank(from)), []);
});

Deno.test("no family of gates imports another", () => {
  const familyOf = (path: string) => /^hooks\/gates\/(\w+)/.exec(path)?.[1];
  assertEquals(IMPORTS.filter(({ from, to }) => familyOf(from) && familyOf(to) && familyOf(from) !== familyOf(to)), []);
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
  const dead = [...SOURCES].flatMap(([path, text]) =>
    [...text.matchAll(/^export (?:async )?(function\*?|const|class|interface|type) (\w+)/gm)]
      // A type that a signature in its own file names is part of that interface.
      .filter(([, kind, name]) => !/interface|type/.test(kind) || text.split(new RegExp(`\\b${name}\\b`)).length <= 2)
      .filter(([, , name]) => ![...users].some(([other, words]) => other !== path && words.has(name)))
      .map(([, , name]) => `${path}: ${name}`)
  );
  assertEquals(dead, []);
});
