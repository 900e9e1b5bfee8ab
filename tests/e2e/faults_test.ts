import { parallelCheckpoints } from "../faults/checkpoints.ts";
import { killCommands } from "../faults/kills.ts";
import { parallelHooks } from "../faults/parallel.ts";
import { manySessions } from "../faults/sessions.ts";
import { assertEquals } from "../support/assert.ts";

Deno.test("hooks that run at once lose no line and no count, and share one approval", async () => {
  assertEquals((await parallelHooks(48, 16)).faults, []);
});

Deno.test("sessions whose hooks run at once each have their own changes in the journal", async () => {
  assertEquals((await parallelCheckpoints(6, 2)).faults, []);
});

Deno.test("kill -9 leaves state and the user's files whole, and a rerun succeeds", async () => {
  assertEquals((await killCommands(20)).flatMap(([, { faults }]) => faults), []);
});

Deno.test("state stays bounded over more sessions than are kept", async () => {
  assertEquals((await manySessions(1100)).faults, []);
});
