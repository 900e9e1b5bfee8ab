// The .NET calls that scripts use on files. Names are in lower case, without `System.`.
import { pure } from "../inline/library_objects.ts";
import type { Builtin } from "../inline/machine.ts";
import { extensionOf, folderOf, joinPaths, nameOf, withoutExtension } from "../inline/path_text.ts";
import { byName, concatenate, derived, instance, textOf, Traced, UNKNOWN, type Value } from "../inline/values.ts";
import type { World } from "../inline/world.ts";
import { asLines, fromText, isTrue, objectsOf, stringOf } from "./objects.ts";
import { fullPath, itemAt } from "./paths.ts";
import type { Session } from "./session.ts";

type FileCall = (world: World, path: Value, args: Value[]) => Value | void | Promise<Value | void>;

function listing(world: World, folder: Value, [pattern = "*", depth]: Value[]): Value {
  const isDeep = depth !== undefined && !/top/i.test(textOf(depth) ?? "");
  const names = world.glob(folder, concatenate([isDeep ? "**/" : "", pattern]), { hidden: true, recursive: true });
  return names?.map((name) => joinPaths([folder, name])).filter((path) => world.is(path, "folder") !== true) ?? UNKNOWN;
}

const FILE_CALLS = byName<FileCall>({
  "io.file.readalltext io.file.readallbytes": (world, path) => world.read(path),
  "io.file.readalllines io.file.readlines": async (world, path) => fromText(await world.read(path)),
  "io.file.writealltext": (world, path, [text]) => world.write(path, stringOf(text)),
  "io.file.writealllines": (world, path, [lines]) => world.write(path, asLines(objectsOf(lines))),
  "io.file.writeallbytes io.file.create io.file.createtext io.file.openwrite": (world, path, args) =>
    world.write(path, derived(undefined, args)),
  "io.streamwriter.new": (world, path, [appends]) =>
    world.write(path, UNKNOWN, appends === true ? "append" : "replace"),
  "io.file.appendalltext": (world, path, [text]) => world.write(path, stringOf(text), "append"),
  "io.file.appendalllines": (world, path, [lines]) => world.write(path, asLines(objectsOf(lines)), "append"),
  "io.file.delete": (world, path) => world.remove(path, "file"),
  "io.directory.delete": (world, path, [all]) =>
    world.remove(path, isTrue(all) === false ? "empty folder" : "anything"),
  "io.file.copy": (world, path, [to, overwrites]) =>
    world.transfer(path, fullPath(to, world), { keeps: isTrue(overwrites) === false }),
  "io.file.move io.directory.move": (world, path, [to, overwrites]) =>
    world.transfer(path, fullPath(to, world), { moves: true, keeps: isTrue(overwrites) === false }),
  "io.directory.createdirectory": (world, path) => world.makeFolder(path),
  "io.file.exists": (world, path) => world.is(path, "file"),
  "io.directory.exists": (world, path) => world.is(path, "folder"),
  "io.directory.getfiles io.directory.enumeratefiles": listing,
  "io.path.getfullpath": (_, path) => path,
  "io.fileinfo.new io.directoryinfo.new": (_, path) => itemAt(path),
});

/** A download is recorded under the cmdlet's name, so that one rule covers both. */
function webClient(session: Session): Value {
  const download = (address: Value) => session.step(["Invoke-WebRequest", address]);
  return instance({
    downloadstring: ([address]) => new Traced(undefined, { origins: [{ action: download(address).call.action }] }),
    downloadfile: ([address, path]) => {
      const world = download(address);
      world.write(fullPath(path, world), UNKNOWN);
      world.flush();
      return null;
    },
  });
}

/** The functions by dotted name. */
export function dotnetFunctions(session: Session): Record<string, Builtin> {
  const slashed = (part: (path: string) => string) => pure((path) => part(path.replaceAll("\\", "/")));
  const functions = byName<Builtin>({
    "io.path.combine io.path.join": (args) => joinPaths(args),
    "io.path.getfilename": slashed(nameOf),
    "io.path.getdirectoryname": slashed(folderOf),
    "io.path.getextension": slashed(extensionOf),
    "io.path.getfilenamewithoutextension": slashed((path) => withoutExtension(nameOf(path))),
    "io.path.changeextension": pure((path, ending) => `${withoutExtension(path)}.${ending.replace(/^\./, "")}`),
    "io.path.gettemppath": (_, { world }) => `${world.temporaryFolder}/`,
    "io.path.gettempfilename": (_, { world }) => world.scratch(false),
    "io.path.getrandomfilename guid.newguid": () => "XXXXXXXX",
    "environment.getenvironmentvariable": ([name]) => session.variable(textOf(name) ?? "*"),
    "environment.getenvironmentvariables": () => session.variable("*"),
    "string.isnullorempty string.isnullorwhitespace": () => UNKNOWN,
    "console.writeline console.write": (args, { world }) => (world.print(args), null),
    "net.webclient.new": () => webClient(session),
    "scriptblock.create": ([text]) => async () =>
      session.emit(await session.runText(text, session.step(["Invoke-Expression", text]).call)),
  });
  for (const [name, act] of Object.entries(FILE_CALLS)) {
    functions[name] = async ([path, ...args], machine) => {
      const world = session.step([name, path ?? UNKNOWN]);
      // .NET keeps to the folder that the process started in, wherever `Set-Location` has gone.
      const result = await act(world, fullPath(path, machine.world), args);
      world.flush();
      return result ?? null;
    };
  }
  return functions;
}
