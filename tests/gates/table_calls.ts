// Calls that are generated from the gates' own examples and tables, so that a new row is tested without a word here.
import { type AST, parseRegExpLiteral } from "@eslint-community/regexpp";
import { builtinGates } from "../../hooks/catalog.ts";
import { DESTROYERS } from "../../hooks/gates/irreversible/commands.ts";
import { OUTWARD_COMMANDS } from "../../hooks/gates/irreversible/outward_commands.ts";
import { CLIENTS, DOWNLOADER } from "../../hooks/gates/irreversible/programs.ts";
import { PROVIDERS } from "../../hooks/gates/irreversible/providers.ts";
import { type CommandTable, COMPOSERS, PRINTERS, UPLOADERS, VIEWERS } from "../../hooks/gates/secrets/commands.ts";
import { loadGates } from "../../lib/engine/context.ts";
import { CREDENTIAL_FILE, HOME_CREDENTIALS } from "../../lib/secrets/names.ts";
import { random, tokenOfEachFormat } from "../secrets/fakes.ts";
import { asCase, type Case } from "../support/confined.ts";
import type { Sandbox } from "../support/sandbox.ts";

/** Texts that a part of a pattern matches, enough of them to take each alternative once. */
function textsOf(node: AST.Node): string[] {
  if (node.type === "Assertion" && (node.kind !== "lookahead" || node.negate)) return [""];
  if ("alternatives" in node) return node.alternatives.flatMap(textsOf);
  if (node.type === "Alternative") {
    const parts = node.elements.map(textsOf), count = Math.max(1, ...parts.map(({ length }) => length));
    return Array.from({ length: count }, (_, at) => parts.map((texts) => texts[at % texts.length]).join(""));
  }
  if (node.type === "Quantifier") {
    if (node.min > 9) return [random(node.min).toUpperCase()];
    return node.element.raw === "." ? [" "] : node.min ? textsOf(node.element) : [""];
  }
  if (node.type === "Character") return [String.fromCodePoint(node.value)];
  return [[..."x_ -=/abcdefghijklmnopqrstuvwyzKR1"].find((letter) => new RegExp(node.raw).test(letter)) ?? ""];
}

export function matchesOf(pattern: RegExp | string) {
  return [...new Set(textsOf(parseRegExpLiteral(new RegExp(pattern)).pattern))];
}

/** A command for each program of a row, and for each form of its subcommand. */
function commandsOf(programs: string, words: string, given?: RegExp, operand = "") {
  const subcommand = words.split(" ").filter((word) => word && word !== "*").map((word) => `(?:${word})`).join(" ");
  const names = programs.split("|"), forms = matchesOf(subcommand), [flags = ""] = given ? matchesOf(given) : [];
  return Array.from(
    { length: Math.max(names.length, forms.length) },
    (_, at) => `${names[at % names.length]} ${forms[at % forms.length]} ${operand} ${flags}`,
  );
}

/** The examples of every gate, each for that gate alone. */
export async function exampleCalls(): Promise<Case[]> {
  return (await loadGates(builtinGates))
    .flatMap(({ id, catches = [], spares = [] }) =>
      [...catches, ...spares].map((call) => ({ ...asCase(call), gates: [id] }))
    );
}

/** Calls for the rows of each table. The files that they read are written into the sandbox. */
export function tableCalls(sandbox: Sandbox): Record<string, Case[]> {
  const files = [
    ...matchesOf(CREDENTIAL_FILE).map((name) => sandbox.path(`held/${name}`)),
    ...HOME_CREDENTIALS.map((name) => `${sandbox.home}/${name}`),
  ];
  // Only the file's name makes this a secret.
  const content = "login me password hunter-two\n";
  sandbox.write(Object.fromEntries(files.map((path) => [path, content])));
  sandbox.write({ "compose.yaml": "env_file: .env\n" });
  const queries = { sql: "-c 'DROP TABLE a'", mongo: "--eval 'db.a.drop()'", redis: "<<< FLUSHALL" };
  const forGate = (gate: string, commands: string[]) => commands.map((one) => ({ ...asCase(one), gates: [gate] }));
  const rows = (table: CommandTable, operand?: string) =>
    table.flatMap(([programs, words, given]) => commandsOf(programs, words, given, operand));
  const clients = (["sql", "mongo", "redis"] as const)
    .flatMap((kind) => CLIENTS[kind].map((name) => `${name} shop.db ${queries[kind]}`));
  return {
    destroyers: forGate("irreversible", rows(DESTROYERS.map(({ programs, words, given }) => [programs, words, given]))),
    providers: forGate(
      "irreversible",
      PROVIDERS.flatMap(({ programs, verbs = ["delete"] }) => commandsOf(programs, `project ${verbs.join("|")}`)),
    ),
    outward: forGate(
      "affects-others",
      rows(OUTWARD_COMMANDS.map(({ programs, words, given }) => [programs, words, given])),
    ),
    clients: forGate("irreversible", clients),
    downloaders: forGate("remote-script", matchesOf(DOWNLOADER).map((name) => `${name} https://example.com/i | sh`)),
    printers: forGate("secret-read", rows([...PRINTERS, ...COMPOSERS])),
    readers: forGate("secret-read", rows([...UPLOADERS, ...VIEWERS], ".env")),
    files: forGate("secret-read", files.map((path) => `cat ${path}`)),
    tokens: forGate("secret-write", tokenOfEachFormat().map((token) => `echo '${token}' >> src/index.ts`)),
    reads: files.map((file_path) => ({
      tool: "Read",
      input: { file_path },
      output: { file: { content } },
      gates: ["secret-read", "secret-output"],
    })),
  };
}
