import type { Program, Programs } from "../program.ts";

const packageRunner: Program = async (call) => (await import("./package_runner.ts")).runPackage(call, call.args);
const make: Program = async (call) => (await import("./make.ts")).make(call);
const helper: Program = async (call) => (await import("./script_helpers.ts")).helpers[call.name](call);

/** Task runners other than the package managers and Deno, and their helpers. Each loads only its own module. */
export const programs: Programs = {
  npx: packageRunner,
  pnpx: packageRunner,
  bunx: packageRunner,
  make,
  gmake: make,
  just: async (call) => (await import("./just.ts")).just(call),
  "npm-run-all": helper,
  "run-s": helper,
  "run-p": helper,
  concurrently: helper,
};
