import { defineGate, type Gate } from "@gatekit/gatekit";

export const appliedMigrations: Gate = defineGate({
  id: "applied-migrations",
  description: "A migration that is committed never changes.",
  on: "PreToolUse",
  mode: "deny",
  options: { folder: { type: "string", default: "migrations", description: "Where the migrations are." } },
  catches: ["sed -i s/id/uid/ migrations/001_init.sql"],
  spares: ["cat migrations/001_init.sql", "touch migrations/002_orders.sql"],
  async *check({ effects, repo, tree, options }) {
    const { writes, deletes } = await effects();
    const folder = `${tree().root}/${options.folder}/`;
    for (const path of [...writes, ...deletes].filter((path) => path.startsWith(folder))) {
      if ((await repo())?.readFile("HEAD", path)) {
        yield { cause: `${path.slice(folder.length)} may have run already.`, next: "Add a new migration." };
      }
    }
  },
});
