import { appendEntry } from "../../lib/ledger/append.ts";
import { readLedger } from "../../lib/ledger/read.ts";
import { ledgerOf, projectOf } from "../support/agent.ts";
import { assert, assertEquals } from "../support/assert.ts";
import { folder } from "../support/sandbox.ts";

const entry = (command: string) => ({
  event: "PreToolUse",
  decision: "pass" as const,
  tool: { name: "Bash", input: { command } },
});

Deno.test("readLedger() gives the same entries in both directions, across chunks and rotated files", () => {
  using sandbox = folder();
  const { store } = projectOf(sandbox);
  const commands = Array.from({ length: 300 }, (_, index) => `echo ${index} ${"한é".repeat(index * 3)}`);
  for (const [index, command] of commands.entries()) {
    appendEntry(store, entry(command));
    if (index === 100) Deno.renameSync(store.path("ledger.jsonl"), store.path("ledger.1.jsonl"));
  }
  const read = (newestFirst: boolean) =>
    [...readLedger(store, { newestFirst })].map(({ tool }) => tool?.input?.command);
  assertEquals(read(false), commands);
  assertEquals(read(true), commands.toReversed());
});

Deno.test("a torn line is counted and skipped, and does not swallow the next", () => {
  using sandbox = folder({ ".gatekit/ledger.jsonl": '{"version":2}\n{"version":1,"ti' });
  const { store } = projectOf(sandbox);
  appendEntry(store, entry("ls"));
  let skipped = 0;
  assertEquals([[...readLedger(store, { onSkipped: () => skipped++ })].length, skipped], [1, 2]);
});

Deno.test("appendEntry() redacts before it cuts", () => {
  using sandbox = folder();
  const token = `gh${"p"}_${"aB3xK9".repeat(6)}`;
  appendEntry(projectOf(sandbox).store, entry(`${"x ".repeat(1994)}${token} ${"y ".repeat(50_000)}`));
  assert(!sandbox.read(".gatekit/ledger.jsonl").includes("aB3x"));
  assertEquals(ledgerOf(sandbox)[0].tool?.cut, true);
});

Deno.test("appendEntry() rotates a full file and drops the oldest", () => {
  using sandbox = folder({
    ".gatekit/ledger.jsonl": "",
    ".gatekit/ledger.2.jsonl": "2",
    ".gatekit/ledger.3.jsonl": "3",
  });
  const { store } = projectOf(sandbox);
  Deno.truncateSync(store.path("ledger.jsonl"), 17 * 2 ** 20);
  appendEntry(store, entry("first"));
  appendEntry(store, entry("second"));
  assertEquals([sandbox.read(".gatekit/ledger.3.jsonl"), sandbox.read(".gatekit/ledger.jsonl").split("\n").length], [
    "2",
    2,
  ]);
  assertEquals(ledgerOf(sandbox).map(({ tool }) => tool?.input?.command), ["first", "second"]);
});
