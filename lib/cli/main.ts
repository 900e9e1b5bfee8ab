/**
 * The `gatekit` command. It works on the project around its working directory.
 *
 * @module
 */
import { GatekitError, messageOf } from "../base/errors.ts";
import { resolvePath } from "../base/path.ts";
import { suggest } from "../base/suggest.ts";
import { isDenoTooOld, OLDEST_DENO, VERSION } from "../base/version.ts";
import { openProject } from "../ledger/project.ts";
import { readArguments } from "./arguments.ts";
import { UsageError } from "./command.ts";
import { COMMANDS } from "./commands.ts";
import { commandHelp, generalHelp } from "./help.ts";
import { handStateBack, requireOwnState } from "./ownership.ts";
import { requireUsableState } from "./state.ts";
import { asText, print, printError, printJson } from "./terminal.ts";

/** What follows `--` is never a flag. */
const flagsIn = (args: string[]) => args.includes("--") ? args.slice(0, args.indexOf("--")) : args;

/** gatekit cannot work here at all. Like a shell's "not found", it exits with 127, on which git's hooks go on. */
class CannotStart extends GatekitError {}

async function run([name = "help", ...args]: string[]): Promise<boolean> {
  if (["help", "--help", "-h"].includes(name)) {
    if (name === "help" && args.length) return await run([args[0], "--help"]);
    print(...generalHelp());
    return true;
  }
  if (["version", "--version", "-V", "-v"].includes(name)) {
    print(`gatekit ${VERSION}`);
    return true;
  }
  if (name.startsWith("-")) {
    throw new UsageError(`A command must come before ${name}.`, "Write: gatekit COMMAND [FLAGS]");
  }
  if (!Object.hasOwn(COMMANDS, name)) {
    throw new UsageError(`There is no command "${name}".`, suggest(name, Object.keys(COMMANDS)));
  }
  if (isDenoTooOld()) {
    const cause = `gatekit needs Deno ${OLDEST_DENO} or later, and is not guarding under Deno ${Deno.version.deno}.`;
    throw new CannotStart(cause, "Run `deno upgrade`.");
  }
  const { command } = await COMMANDS[name].load();
  if (flagsIn(args).some((flag) => flag === "--help" || flag === "-h")) {
    print(...commandHelp(name, command));
    return true;
  }
  const cwd = resolvePath(Deno.cwd(), Deno.cwd());
  const project = openProject(cwd, {
    home: Deno.env.get("HOME") ?? Deno.env.get("USERPROFILE"),
    tmp: Deno.env.get("TMPDIR") ?? Deno.env.get("TEMP"),
    readOnly: command.readOnly,
  });
  const call = { ...readArguments(name, command, args), cwd, project };
  if (!command.takesAnyState) requireUsableState(project);
  try {
    return await command.run(call);
  } catch (error) {
    if (error instanceof Deno.errors.PermissionDenied) requireOwnState(project);
    throw error;
  } finally {
    handStateBack(project);
    printError(...new Set(project.store.problems.map(asText)));
  }
}

const isModuleMissing = (error: unknown) => (error as { code?: string }).code === "ERR_MODULE_NOT_FOUND";

function nextStepAfter(error: unknown): string {
  if (error instanceof GatekitError) return error.next;
  if (isModuleMissing(error)) return "Some of gatekit's files are missing. Run `init` from its clone or package.";
  if (error instanceof Deno.errors.NotCapable) return "The CLI needs `deno run -A`.";
  const isFromSystem = error instanceof Error && /os error/.test(error.message);
  return isFromSystem ? "Correct that and run it again." : "This is a fault in gatekit. GATEKIT_DEBUG=1 shows where.";
}

try {
  Deno.exitCode = await run(Deno.args) ? 0 : 1;
} catch (error) {
  const [cause, next] = [messageOf(error), nextStepAfter(error)];
  if (flagsIn(Deno.args).includes("--json")) printJson({ ok: false, error: { cause, next } });
  printError(asText(`gatekit: ${cause}\n${next}`));
  if (Deno.env.get("GATEKIT_DEBUG")) console.error(error);
  // A wait for the lock that was given up on would keep the process alive.
  Deno.exit(error instanceof UsageError ? 2 : error instanceof CannotStart || isModuleMissing(error) ? 127 : 1);
}
