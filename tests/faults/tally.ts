/** What a trial counted. Each entry of `faults` is a promise that was broken. */
export interface Tally {
  counts: Record<string, number>;
  faults: string[];
}

/** Prints a trial's counts and faults, and fails the process if it has any. */
export function show(name: string, { counts, faults }: Tally) {
  console.log(`${name}: ${Object.entries(counts).map(([what, count]) => `${count} ${what}`).join(", ")}`);
  for (const fault of faults.slice(0, 20)) console.log(`  FAULT ${fault}`);
  if (faults.length) Deno.exitCode = 1;
}

/** The script's numeric argument at `place`. */
export function sizeArgument(place: number, fallback: number) {
  const size = Number(Deno.args[place] ?? fallback);
  if (!Number.isInteger(size) || size < 1) throw new Error(`"${Deno.args[place]}" is not a count.`);
  return size;
}

/** Aborts on Ctrl-C, so that a long trial can end early and still count what it did. */
export function interrupt() {
  const halt = new AbortController();
  Deno.addSignalListener("SIGINT", () => halt.abort());
  return halt.signal;
}
