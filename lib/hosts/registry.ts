import { GatekitError } from "../base/errors.ts";
import { claude } from "./claude.ts";
import type { Host } from "./host.ts";

const HOSTS: Record<string, () => Host | Promise<Host>> = {
  claude: () => claude,
};

/** The id of each host that gatekit knows. */
export const HOST_IDS: readonly string[] = Object.keys(HOSTS);

/** Loads one host. */
export async function loadHost(id: string): Promise<Host> {
  if (Object.hasOwn(HOSTS, id)) return await HOSTS[id]();
  throw new GatekitError(`There is no host "${id}".`, `Use one of: ${HOST_IDS.join(", ")}.`);
}

/** Loads every host. */
export function loadHosts(): Promise<Host[]> {
  return Promise.all(HOST_IDS.map(loadHost));
}
