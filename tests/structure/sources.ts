import { CHECKOUT } from "../support/sandbox.ts";

/** The text of each TypeScript file at or beneath these paths, by its path in the checkout. */
export function sourcesIn(...paths: string[]): Map<string, string> {
  return new Map(paths.flatMap((path): [string, string][] => {
    const absolute = `${CHECKOUT}/${path}`;
    if (Deno.statSync(absolute).isFile) return path.endsWith(".ts") ? [[path, Deno.readTextFileSync(absolute)]] : [];
    return [...sourcesIn(...[...Deno.readDirSync(absolute)].map(({ name }) => `${path}/${name}`))];
  }));
}
