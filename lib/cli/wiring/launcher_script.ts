import { cliWords, LAUNCHER } from "../../ledger/launcher.ts";
import type { Project } from "../../ledger/project.ts";
import { writeIfChanged } from "./changes.ts";
import { posix } from "./shells.ts";

/** Leaves the script that starts the CLI in `.gatekit/`. */
export function writeLauncher({ store }: Project): void {
  const [deno, ...args] = cliWords();
  const script = Deno.build.os === "windows"
    ? `@${[deno, ...args].map((word) => `"${word.replaceAll("%", "%%")}"`).join(" ")} %*\r\n`
    : `#!/bin/sh\ndeno=${posix.quote(deno)}\n[ -x "$deno" ] || deno=deno\nexec "$deno" ${posix.quote(...args)} "$@"\n`;
  writeIfChanged(store, LAUNCHER, script, 0o700);
}
