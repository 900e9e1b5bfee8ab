// Every trial at its full size. A SIGINT to this process alone ends them early, with the counts so far. Ctrl-C also
// kills the hooks that are running, which then count as faults.
import { parallelCheckpoints } from "./checkpoints.ts";
import { killCommands } from "./kills.ts";
import { parallelHooks } from "./parallel.ts";
import { manySessions } from "./sessions.ts";
import { interrupt, show } from "./tally.ts";

show("sessions", await manySessions(10_000));
const stop = interrupt();
show("parallel hooks", await parallelHooks(10_000, 64, stop));
if (!stop.aborted) show("parallel checkpoints", await parallelCheckpoints(16, 20));
if (!stop.aborted) { for (const trial of await killCommands(1000, stop)) show(...trial); }
