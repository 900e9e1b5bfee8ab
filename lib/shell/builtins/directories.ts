import { resolvePath } from "../../base/path.ts";
import type { Call } from "../bash/call.ts";
import type { Arg, Status } from "../program.ts";
import type { Builtins } from "../registry.ts";
import { streamOf, toArg } from "../stream.ts";

export const builtins: Builtins = {
  cd(call) {
    const { state } = call, [target] = operandsOf(call);
    if (target?.text !== "-") return enter(call, target ?? state.get("HOME"));
    const status = enter(call, state.get("OLDPWD"));
    printFolder(call, state.cwd);
    return status;
  },
  pushd(call) {
    const { state } = call, { cwd, folders } = state, [target] = operandsOf(call);
    const status = enter(call, target ? /^[+-]\d/.test(target.text) ? undefined : target : argOf(folders.at(-1)));
    if (status !== 1) state.folders = [...target ? folders : folders.slice(0, -1), cwd];
    call.print(streamOf(undefined));
    return status;
  },
  popd(call) {
    const { state } = call, { folders } = state;
    if (!folders.length) return 1;
    state.folders = folders.slice(0, -1);
    call.print(streamOf(undefined));
    return enter(call, call.args.length ? undefined : argOf(folders.at(-1)));
  },
  pwd(call) {
    printFolder(call, isPhysical(call) ? call.cwd : call.state.cwd);
    return 0;
  },
};

function enter(call: Call, target: Arg | undefined): Status {
  const { state, tree } = call, physical = target && call.path(target);
  const logical = physical && !isPhysical(call) ? resolvePath(state.cwd ?? state.lastKnown, target.text) : physical;
  const exists = logical !== undefined && tree.kind(tree.real(logical)) === "folder";
  const isMissing = !exists && tree.certain && !target?.origins?.some(({ standIn }) => standIn);
  // Bash refuses a second operand, as from a glob or an unquoted space.
  if (logical !== undefined && (isMissing || operandsOf(call).filter(({ known }) => known).length > 1)) {
    state.missedFolder = logical;
    return 1;
  }
  state.set("OLDPWD", argOf(state.cwd) ?? { text: "$OLDPWD", known: false });
  if (!exists) state.formerFolder = state.cwd;
  state.cwd = logical;
  state.lastKnown = logical ?? state.lastKnown;
  return exists ? 0 : undefined;
}

function operandsOf({ args }: Call): Arg[] {
  return args.filter(({ text }) => !/^-([LPe@n]+|-)$/.test(text));
}

function isPhysical({ args }: Call): boolean {
  return args.some(({ text }) => text === "-P");
}

function argOf(folder: string | undefined): Arg | undefined {
  return folder === undefined ? folder : toArg(folder);
}

function printFolder(call: Call, folder: string | undefined): void {
  call.print(streamOf(folder && `${folder}\n`));
}
