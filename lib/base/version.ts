/** The package's version. A module loaded from JSR cannot read `deno.json`, so a test keeps the two equal. */
export const VERSION = "0.1.0";

/** The first Deno under which gatekit works. */
export const OLDEST_DENO = "2.8";

/** Whether the running Deno is older than that. */
export function isDenoTooOld(): boolean {
  const rank = (version: string) => version.split(".", 2).reduce((sum, part) => sum * 1000 + Number(part), 0);
  return rank(Deno.version.deno) < rank(OLDEST_DENO);
}
