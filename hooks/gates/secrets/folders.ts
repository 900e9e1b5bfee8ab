import { visibleIn } from "../../../lib/base/files.ts";
import { isWithin } from "../../../lib/base/path.ts";
import type { EventContext } from "../../../lib/engine/gate.ts";
import { HOME_CREDENTIALS, isSecretFile } from "../../../lib/secrets/names.ts";

/** A walk for files with secret-sounding names stops after this many entries, nearest first. */
const MAX_ENTRIES = 3000;
const NOT_WALKED = /^(?:\.git|\.gatekit|node_modules|\.?venv|__pycache__|\.cache|vendor|target)$/;

/** The files beneath a folder that are there to hold secrets, by their names. */
export function* secretFilesIn(folder: string, { project, deadline }: EventContext): Generator<string> {
  const known = project.home ? HOME_CREDENTIALS.map((name) => `${project.home}/${name}`) : [];
  yield* known.filter((path) => isWithin(folder, path));
  const pending = [folder];
  for (let seen = 0; seen < MAX_ENTRIES && pending.length;) {
    deadline();
    const dir = pending.shift()!;
    for (const { name, isDirectory, isFile } of visibleIn(dir)) {
      const path = `${dir.replace(/\/$/, "")}/${name}`;
      seen++;
      if (isDirectory && !NOT_WALKED.test(name)) pending.push(path);
      else if (isFile && isSecretFile(path) && !known.includes(path)) yield path;
    }
  }
}
