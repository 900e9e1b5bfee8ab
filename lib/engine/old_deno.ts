import { OLDEST_DENO } from "../base/version.ts";
import type { Reply } from "../hosts/host.ts";
import { notGuarding } from "../hosts/not_guarding.ts";
import { loadHost } from "../hosts/registry.ts";

/** The hook's reply under a Deno that is too old. Before a call it fails, so that `--strict` blocks. */
export async function oldDenoReply(contract: string, event?: string): Promise<Reply> {
  const host = await loadHost(contract);
  const hostName = event ?? host.wiring.sample("", { cwd: "", session: "" }).event;
  const why = `it needs Deno ${OLDEST_DENO} or later, and this is ${Deno.version.deno}. Run \`deno upgrade\`.`;
  return { ...notGuarding(host, hostName, why), code: host.events[hostName] === "PreToolUse" ? 1 : 0 };
}
