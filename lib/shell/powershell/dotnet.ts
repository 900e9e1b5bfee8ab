// The .NET calls that scripts use on files. Names are in lower case, without `System.`.
import { pure } from "../inline/library_objects.ts";
import type { Builtin } from "../inline/language.ts";
import { extensionOf, folderOf, joinPaths, nameOf, withoutExtension } from "../inline/path_text.ts";
import { byName, concatenate, derived, instance, spelling, Traced, UNKNOWN, type Value } from "../inline/values.ts";
import type { Runtime } from "../inline/runtime.ts";
import { asLines, fromText, interpolated, isTrue, objectsOf } from "./objects.ts";
import { fullPath, itemAt } from "./paths.ts";
import type { PowerShellSession } from "./interpret.ts";

type FileCall = (runtime: Runtime, path: Value, args: Value[]) => Value | void | Promise<Value | void>;

function listing(runtime: Runtime, folder: Value, [pattern = "*", depth]: Value[]): Value {
  const isDeep = depth !== undefined && !/top/i.test(spelling(depth) ?? "");
  const names = runtime.glob(folder, concatenate([isDeep ? "**/" : "", pattern]), { hidden: true, recursive: true });
  return names?.map((name) => joinPaths([folder, name])).filter((path) => runtime.is(path, "folder") !== true) ??
    UNKNOWN;
}

const FILE_CALLS = byName<FileCall>({
  "io.file.readalltext io.file.readallbytes": (runtime, path) => runtime.read(path),
  "io.file.readalllines io.file.readlines": async (runtime, path) => fromText(await runtime.read(path)),
  "io.file.writealltext": (runtime, path, [text]) => runtime.write(path, interpolated(text)),
  "io.file.writealllines": (runtime, path, [lines]) => runtime.write(path, asLines(objectsOf(lines))),
  "io.file.writeallbytes io.file.create io.file.createtext io.file.openwrite": (runtime, path, args) =>
    runtime.write(path, derived(undefined, args)),
  "io.streamwriter.new": (runtime, path, [appends]) =>
    runtime.write(path, UNKNOWN, appends === true ? "append" : "replace"),
  "io.file.appendalltext": (runtime, path, [text]) => runtime.write(path, interpolated(text), "append"),
  "io.file.appendalllines": (runtime, path, [lines]) => runtime.write(path, asLines(objectsOf(lines)), "append"),
  "io.file.delete": (runtime, path) => runtime.remove(path, "file"),
  "io.directory.delete": (runtime, path, [all]) =>
    runtime.remove(path, isTrue(all) === false ? "empty folder" : "anything"),
  "io.file.copy": (runtime, path, [to, overwrites]) =>
    runtime.transfer(path, fullPath(to, runtime), { keeps: isTrue(overwrites) === false }),
  "io.file.move io.directory.move": (runtime, path, [to, overwrites]) =>
    runtime.transfer(path, fullPath(to, runtime), { moves: true, keeps: isTrue(overwrites) === false }),
  "io.directory.createdirectory": (runtime, path) => runtime.makeFolder(path),
  "io.file.exists": (runtime, path) => runtime.is(path, "file"),
  "io.directory.exists": (runtime, path) => runtime.is(path, "folder"),
  "io.directory.getfiles io.directory.enumeratefiles": listing,
  "io.path.getfullpath": (_, path) => path,
  "io.fileinfo.new io.directoryinfo.new": (_, path) => itemAt(path),
});

/** A download is recorded under the cmdlet's name, so that one rule covers both. */
function webClient(session: PowerShellSession): Value {
  const download = (address: Value) => session.step(["Invoke-WebRequest", address]);
  return instance({
    downloadstring: ([address]) => new Traced(undefined, { origins: [{ action: download(address).call.action }] }),
    downloadfile: ([address, path]) => {
      const runtime = download(address);
      runtime.write(fullPath(path, runtime), UNKNOWN);
      runtime.flush();
      return null;
    },
  });
}

/** The functions by dotted name. */
export function dotnetFunctions(session: PowerShellSession): Record<string, Builtin> {
  const slashed = (part: (path: string) => string) => pure((path) => part(path.replaceAll("\\", "/")));
  const functions = byName<Builtin>({
    "io.path.combine io.path.join": (args) => joinPaths(args),
    "io.path.getfilename": slashed(nameOf),
    "io.path.getdirectoryname": slashed(folderOf),
    "io.path.getextension": slashed(extensionOf),
    "io.path.getfilenamewithoutextension": slashed((path) => withoutExtension(nameOf(path))),
    "io.path.changeextension": pure((path, ending) => `${withoutExtension(path)}.${ending.replace(/^\./, "")}`),
    "io.path.gettemppath": (_, { runtime }) => `${runtime.temporaryFolder}/`,
    "io.path.gettempfilename": (_, { runtime }) => runtime.scratch(false),
    "io.path.getrandomfilename guid.newguid": () => "XXXXXXXX",
    "environment.getenvironmentvariable": ([name]) => session.variable(spelling(name) ?? "*"),
    "environment.getenvironmentvariables": () => session.variable("*"),
    "string.isnullorempty string.isnullorwhitespace": () => UNKNOWN,
    "console.writeline console.write": (args, { runtime }) => (runtime.print(args), null),
    "net.webclient.new": () => webClient(session),
    "scriptblock.create": ([text]) => async () =>
      session.emit(await session.runText(text, session.step(["Invoke-Expression", text]).call)),
  });
  for (const [name, act] of Object.entries(FILE_CALLS)) {
    functions[name] = async ([path, ...args], interpreter) => {
      const runtime = session.step([name, path ?? UNKNOWN]);
      // .NET keeps to the folder that the process started in, wherever `Set-Location` has gone.
      const result = await act(runtime, fullPath(path, interpreter.runtime), args);
      runtime.flush();
      return result ?? null;
    };
  }
  return functions;
}
