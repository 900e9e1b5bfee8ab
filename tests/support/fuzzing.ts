/** fast-check's parameters for a quick, seeded run. FUZZ_RUNS and FUZZ_SEED make it longer or another one. */
export function fuzzing(runs: number) {
  return { numRuns: Number(Deno.env.get("FUZZ_RUNS") ?? runs), seed: Number(Deno.env.get("FUZZ_SEED") ?? 1) };
}
