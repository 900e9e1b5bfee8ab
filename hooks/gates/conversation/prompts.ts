import type { HookEvent } from "../../../lib/hosts/event.ts";

const RELAYED = /^\s*<(task[-_]notification|[a-z]+[-_](message|notification)|system-reminder|local-command-\w+)[\s>]/;

/** False for a prompt that the host or another agent made. True is no proof that a person typed it. */
export function mayBeTyped({ prompt = "", source, agent }: HookEvent): boolean {
  return !agent && [undefined, "user", "sdk"].includes(source) && !RELAYED.test(prompt);
}
