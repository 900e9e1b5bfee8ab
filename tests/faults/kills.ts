// `kill -9` at random moments of a hook and of the commands that write: `kills.ts [KILLS]`. Needs util-linux's `script`.
import { ifPresent, readText } from "../../lib/base/files.ts";
import { contentId, flipped } from "../../lib/journal/content.ts";
import { parseRecord } from "../../lib/ledger/read.ts";
import { Agent } from "../support/agent.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { backdate, filesBeneath } from "./stored_files.ts";
import { interrupt, show, sizeArgument, type Tally } from "./tally.ts";
import { type Round, type Victim, VICTIMS } from "./victims.ts";

/** When to kill: after a time, or at the nth change on disk, since most of a run is start-up that writes nothing. */
interface Moment {
  ms?: number;
  change?: number;
}

async function runUntil(sandbox: Sandbox, { words: [program, ...args], stdin = "", pidFile }: Round, moment: Moment) {
  if (pidFile) ifPresent(() => Deno.removeSync(pidFile));
  const watcher = Deno.watchFs(sandbox.root), started = performance.now();
  const streams = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
  const child = new Deno.Command(program, { args, cwd: sandbox.root, clearEnv: true, env: sandbox.env, ...streams })
    .spawn();
  let changes = 0, isOver = false;
  function kill() {
    const pid = pidFile ? Number(readText(pidFile)) : child.pid;
    if (pid && !isOver) ifPresent(() => Deno.kill(pid, "SIGKILL"));
  }
  const timer = moment.ms === undefined ? undefined : setTimeout(kill, moment.ms);
  const watching = (async () => {
    for await (const { kind } of watcher) if (kind !== "access" && ++changes === moment.change) kill();
  })();
  // A killed program does not read its input.
  const sent = new Blob([stdin]).stream().pipeTo(child.stdin).catch(() => {});
  const { code, stdout, stderr } = await child.output();
  isOver = true;
  clearTimeout(timer);
  watcher.close();
  await Promise.all([watching, sent]);
  const output = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes)).join("");
  return { code, output, changes, ms: performance.now() - started };
}

async function damageIn(sandbox: Sandbox, checked: Set<string>) {
  const damage = [];
  for (const dir of [".gatekit", ".git/gatekit"]) {
    for (const name of filesBeneath(sandbox.path(dir))) {
      const path = sandbox.path(`${dir}/${name}`);
      if (name.endsWith(".damaged") || (name.endsWith(".json") && !parseRecord(sandbox.read(path)))) damage.push(name);
      if (name.endsWith(".jsonl") && !sandbox.read(path).split("\n").filter(Boolean).every(parseRecord)) {
        damage.push(name);
      }
      if (/content\/\w+$/.test(name) && !checked.has(name) && checked.add(name)) {
        if (!name.endsWith(await contentId(flipped(Deno.readFileSync(path))))) damage.push(name);
      }
      if (name !== "lock" && !name.startsWith("running/")) continue;
      using lock = Deno.openSync(path);
      // A check that was being started holds its parent's files until it has begun.
      if (!lock.tryLockSync(true)) await new Promise((resume) => setTimeout(resume, 2000));
      if (!lock.tryLockSync(true)) damage.push(`${name}, still locked,`);
    }
  }
  return damage.map((name) => `${name} is not whole`);
}

const draftsIn = ({ root }: Sandbox) => filesBeneath(root).filter((name) => /\.tmp$|-draft$/.test(name));

async function killOne(victim: Victim, kills: number, stop?: AbortSignal): Promise<Tally> {
  using sandbox = await victim.open();
  const usual = await runUntil(sandbox, await victim.round(sandbox, 0), {});
  const counts = { kills: 0, "after a write": 0, "left a draft": 0 }, faults = [], checked = new Set<string>();
  for (let turn = 1; counts.kills < kills && turn < kills * 10 + 20 && !stop?.aborted; turn++) {
    const round = await victim.round(sandbox, turn), drafts = draftsIn(sandbox).length;
    const moment = turn % 3 ? { change: Math.ceil(Math.random() * usual.changes) } : { ms: Math.random() * usual.ms };
    const { code, changes } = await runUntil(sandbox, round, moment);
    if (code !== 137) continue;
    counts.kills++;
    if (draftsIn(sandbox).length > drafts) counts["left a draft"]++;
    const state = await round.state();
    faults.push(...await damageIn(sandbox, checked), .../^(old|new|mix)$/.test(state) ? [] : [state]);
    if (!changes) continue;
    counts["after a write"]++;
    const rerun = await runUntil(sandbox, round, {});
    if (rerun.code || await round.state() !== "new") faults.push(`a rerun failed: ${rerun.output}`);
  }
  for (const name of draftsIn(sandbox)) backdate(sandbox.path(name), 120_000);
  await new Agent(sandbox).send("SessionStart");
  await runUntil(sandbox, await victim.round(sandbox, -1), {});
  faults.push(...draftsIn(sandbox).map((name) => `${name} was never removed`));
  if (counts.kills < kills && !stop?.aborted) faults.push(`only ${counts.kills} kills came in time: ${usual.output}`);
  return { counts, faults };
}

/** Shares `kills` out among the commands. One runs at a time: a kill that waits behind other work comes too late. */
export async function killCommands(kills: number, stop?: AbortSignal): Promise<[string, Tally][]> {
  const tallies: [string, Tally][] = [];
  const broken = (error: unknown): Tally => ({ counts: {}, faults: [`the trial broke off: ${error}`] });
  for (const [name, victim] of Object.entries(VICTIMS)) {
    if (stop?.aborted) break;
    const tally = await killOne(victim, Math.ceil(kills * victim.share / 100), stop).catch(broken);
    tallies.push([`kill -9 of ${name}`, tally]);
  }
  return tallies;
}

if (import.meta.main) { for (const one of await killCommands(sizeArgument(0, 1000), interrupt())) show(...one); }
