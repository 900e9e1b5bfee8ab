/** A process to time. `check` throws unless it gave the answer that the case is about. */
export interface Contender {
  name: string;
  /** Run by `sh -c`, as hosts run hooks. */
  command: string;
  cwd: string;
  env: Record<string, string>;
  stdin?: string;
  check?: (stdout: string) => void;
}

interface Result {
  /** One for each round. */
  times: number[];
  ms: number;
  mb: number;
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The median of the rounds' own ratios, which a machine that changes speed disturbs less than a ratio of medians. */
export function ratio(one: Result, base: Result) {
  return median(one.times.map((ms, round) => ms / base.times[round])).toFixed(2);
}

async function runOnce({ name, command, cwd, env, stdin = "", check }: Contender, prefix: string[] = []) {
  const [program, ...args] = [...prefix, "sh", "-c", command];
  const started = performance.now();
  const child = new Deno.Command(program, {
    args,
    cwd,
    env,
    clearEnv: true,
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  })
    .spawn();
  const sent = new Blob([stdin]).stream().pipeTo(child.stdin).catch(() => {});
  const [{ success, stdout, stderr }] = await Promise.all([child.output(), sent]);
  const ms = performance.now() - started;
  const [out, err] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
  if (!success) throw new Error(`${name} failed: ${err}`);
  check?.(out);
  return { ms, err };
}

/** With `CPU=1` it is the processor's time, which other work on the machine disturbs less than the clock's. */
async function timeOf(contender: Contender) {
  if (!Deno.env.get("CPU")) return (await runOnce(contender)).ms;
  const { err } = await runOnce(contender, ["bash", "-c", 'TIMEFORMAT="%3U %3S"; time "$@"', "bash"]);
  return err.trim().split("\n").at(-1)!.split(" ").reduce((sum, seconds) => sum + Number(seconds) * 1000, 0);
}

/** Peak resident memory in MB, from GNU time where there is one. */
async function peakMemory(contender: Contender) {
  if (Deno.build.os !== "linux" || !await Deno.stat("/usr/bin/time").catch(() => undefined)) return NaN;
  const { err } = await runOnce(contender, ["/usr/bin/time", "-f", "%M"]);
  return Number(err.trim().split("\n").at(-1)) / 1024;
}

/** A process runs faster or slower for the one before it, so none may always follow the same. */
export function shuffled<T>(items: T[]) {
  return items.map((item) => ({ item, place: Math.random() })).sort((a, b) => a.place - b.place).map(({ item }) =>
    item
  );
}

/** Median time and peak memory of each contender, by name. Runs take turns, so that a busy moment hits all alike. */
export async function measure(contenders: Contender[], rounds = Number(Deno.env.get("ROUNDS") ?? 40)) {
  const WARM_UP = 3;
  const times = contenders.map((): number[] => []);
  for (let round = -WARM_UP; round < rounds; round++) {
    for (const index of shuffled([...contenders.keys()])) {
      const ms = await timeOf(contenders[index]);
      if (round >= 0) times[index].push(ms);
    }
  }
  const results: Record<string, Result> = {};
  for (const [index, contender] of contenders.entries()) {
    results[contender.name] = { times: times[index], ms: median(times[index]), mb: await peakMemory(contender) };
  }
  return results;
}
