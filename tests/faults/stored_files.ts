import { ifPresent } from "../../lib/base/files.ts";

/** Every file beneath `dir`, by its path from there. */
export function filesBeneath(dir: string): string[] {
  return (ifPresent(() => [...Deno.readDirSync(dir)]) ?? []).flatMap(({ name, isDirectory }) =>
    isDirectory ? filesBeneath(`${dir}/${name}`).map((file) => `${name}/${file}`) : name
  ).sort();
}

/** Makes a file look as if it was last written `milliseconds` ago. */
export function backdate(path: string, milliseconds: number) {
  const then = new Date(Date.now() - milliseconds);
  Deno.utimeSync(path, then, then);
}
