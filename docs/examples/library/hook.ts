// A team's own hook. Wire it with `gatekit init --entry hook.ts`.
import { builtinGates, runHook } from "@gatekit/gatekit";
import { appliedMigrations } from "./applied_migrations.ts";

await runHook({ gates: [...builtinGates, appliedMigrations] });
