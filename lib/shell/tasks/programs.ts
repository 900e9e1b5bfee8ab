import type { Program, Programs } from "../program.ts";

const packageManager: Program = async (call) => (await import("./package_managers.ts")).packageManager(call);
const packageRunner: Program = async (call) => (await import("./package_runner.ts")).runPackage(call, call.args);
const make: Program = async (call) => (await import("./make.ts")).make(call);
const helper: Program = async (call) => (await import("./script_helpers.ts")).helpers[call.name](call);

/** Task runners, and the small programs that their scripts use. Each loads only its own module. */
export const programs: Programs = {
  npm: packageManager,
  pnpm: packageManager,
  yarn: packageManager,
  bun: packageManager,
  npx: packageRunner,
  pnpx: packageRunner,
  bunx: packageRunner,
  deno: async (call) => (await import("./deno.ts")).deno(call),
  make,
  gmake: make,
  just: async (call) => (await import("./just.ts")).just(call),
  "npm-run-all": helper,
  "run-s": helper,
  "run-p": helper,
  concurrently: helper,
};
