import { GatekitError } from "../base/errors.ts";
import type { Wishes } from "./install.ts";
import { confirm, print } from "./terminal.ts";

/** Asks the person at the terminal about the choices that depend on taste. Enter keeps each default. */
export function askAbout(wishes: Wishes): Wishes {
  const { hosts: found } = wishes;
  const hosts = found.length > 1 ? found.filter(({ name }) => confirm(`Guard ${name}?`, true)) : found;
  if (!hosts.length) throw new GatekitError("No host was chosen, so nothing was changed.", "Name one with --host.");
  const strict = confirm("Block the agent's calls whenever the hook cannot start?");
  print("");
  return { ...wishes, hosts, choice: { ...wishes.choice, strict } };
}
