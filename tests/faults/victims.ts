// The commands that kills.ts cuts short, each in a project of its own.
import { ifPresent, readText } from "../../lib/base/files.ts";
import { shellWords } from "../../lib/base/quote.ts";
import { projectPolicy } from "../../lib/cli/policy.ts";
import { readReceipts } from "../../lib/contract/receipt.ts";
import { project } from "../contract/support.ts";
import { journalOf } from "../journal/support.ts";
import { agentWith } from "../secrets/verdicts.ts";
import { approvePolicy, projectOf } from "../support/agent.ts";
import { CLI, hookWords, preToolUse } from "../support/process.ts";
import { repository, type Sandbox } from "../support/sandbox.ts";

export interface Round {
  words: string[];
  stdin?: string;
  /** Where the command writes its process id, when it is not the process that `words` start. */
  pidFile?: string;
  /** Where things stand: `old`, `new`, a `mix` of whole old and whole new files, or else what is broken. */
  state(): string | Promise<string>;
}

export interface Victim {
  /** Its part of every hundred kills. */
  share: number;
  open(): Sandbox | Promise<Sandbox>;
  round(sandbox: Sandbox, turn: number): Round | Promise<Round>;
}

const remove = (path: string) => ifPresent(() => Deno.removeSync(path, { recursive: true }));
const notes = (turn: number) => `${turn} is worth keeping\n`.repeat(5000);

function overall(states: string[]) {
  return states.find((state) => !/^(old|new)$/.test(state)) ?? (new Set(states).size > 1 ? "mix" : states[0]);
}

const hook: Victim = {
  share: 25,
  open: () => repository(),
  round(sandbox, turn) {
    sandbox.write({ "notes.md": notes(turn) });
    const input = { file_path: sandbox.path("notes.md"), old_string: "worth", new_string: "not", replace_all: true };
    const fields = { session_id: `s${turn}`, tool_use_id: `call-${turn}` };
    return {
      words: hookWords(),
      stdin: JSON.stringify(preToolUse(sandbox, { tool: "Edit", input }, fields)),
      state: () => readText(sandbox.path(".gatekit/ledger.jsonl"))?.includes(`"call-${turn}"`) ? "new" : "old",
    };
  },
};

/** The hook after a program. Whenever it is killed, the program's changes are in the journal once, or not yet. */
const checkpoint: Victim = {
  share: 20,
  open: () => repository(),
  async round(sandbox, turn) {
    // Enough files for the list to be written anew.
    const fill = (text: string) =>
      sandbox.write(Object.fromEntries(Array.from({ length: 110 }, (_, at) => [`f${at}`, `${text} ${at % 3}`])));
    const command = `tool-${turn}`,
      fields = { session_id: "s1", tool_use_id: `call-${turn}` },
      agent = agentWith(sandbox, "undo");
    await agent.stops("Done.", fields);
    await agent.tries(command, fields);
    fill(`turn ${turn}`);
    function state() {
      const found = journalOf(sandbox).steps().filter(({ call }) => call === command).flatMap(({ changes }) => changes);
      return { 0: "old", 110: "new" }[found.length] ?? `${found.length} changes are recorded`;
    }
    const after = { ...fields, hook_event_name: "PostToolUse", tool_response: {} };
    return { words: hookWords(), stdin: JSON.stringify(preToolUse(sandbox, command, after)), state };
  },
};

const verify: Victim = {
  share: 15,
  open: () => project(),
  round(sandbox, turn) {
    sandbox.write({ "src/cart.txt": `good ${turn}\n` });
    const started = Date.now();
    async function state() {
      const { receipts, damaged } = await readReceipts(projectOf(sandbox).store, "test");
      return damaged ? "the receipts are damaged" : receipts[0]?.at >= started ? "new" : "old";
    }
    return { words: [...CLI, "verify"], state };
  },
};

const approve: Victim = {
  share: 10,
  open: () => approvePolicy(repository(), {}),
  async round(sandbox, turn) {
    const inForce = async () => (await projectPolicy(projectOf(sandbox))).sources["gatekit.jsonc"];
    const before = await inForce(), after = `// ${turn}\n{}`, pidFile = `${sandbox.home}/pid`;
    sandbox.write({ "gatekit.jsonc": after });
    const command = `echo $$ >${shellWords([pidFile])}; exec ${shellWords([...CLI, "approve"])}`;
    return {
      words: ["script", "-qec", command, "/dev/null"],
      stdin: "y\n",
      pidFile,
      state: async () => ({ [before]: "old", [after]: "new" })[await inForce()] ?? "another policy is in force",
    };
  },
};

const USER_FILES = {
  ".claude/settings.local.json": '{\n  "permissions": { "allow": ["Bash(mine)"] }\n}\n',
  "deno.json": '{\n  // mine\n  "tasks": { "dev": "true" }\n}\n',
};

const init: Victim = {
  share: 10,
  open: () => repository(),
  round(sandbox) {
    for (const name of [".gatekit", ".git/gatekit", "gatekit.jsonc"]) remove(sandbox.path(name));
    sandbox.write(USER_FILES);
    const state = () =>
      overall(
        Object.entries(USER_FILES).map(([name, before]) => {
          const now = sandbox.read(name);
          return now === before ? "old" : /mine[^]*\.gatekit[^]*\n\}\n$/.test(now) ? "new" : `${name} is torn`;
        }),
      );
    return { words: [...CLI, "init", "--host", "claude", "--yes"], state };
  },
};

const restoring = (command: "undo" | "rewind"): Victim => ({
  share: 10,
  open: () => repository(),
  async round(sandbox, turn) {
    const names = ["a.md", "b.md", "docs/c.md"];
    const fill = (text: string) => sandbox.write(Object.fromEntries(names.map((name) => [name, name + text])));
    fill(notes(turn));
    await agentWith(sandbox, "undo").does("some-tool", () => fill("later"));
    const { id } = journalOf(sandbox).steps().at(-1)!;
    const stateOf = (name: string) =>
      ({ [`${name}later`]: "old", [name + notes(turn)]: "new" })[sandbox.read(name)] ?? `${name} is torn`;
    return { words: [...CLI, command, id], state: () => overall(names.map(stateOf)) };
  },
});

export const VICTIMS = {
  hook,
  checkpoint,
  verify,
  approve,
  init,
  undo: restoring("undo"),
  rewind: restoring("rewind"),
};
