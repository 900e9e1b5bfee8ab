import type { Invocation, Outcome, ScriptOptions } from "./program.ts";

/** Stands for a value that is not known, in text that another language puts together for the shell. */
export const UNRESOLVED = "${UNRESOLVED}";

/** Runs shell text in which `UNRESOLVED` may stand, so that `rm -rf` of such a part is still seen to be a delete. */
export function runPartialScript(call: Invocation, text: string, options: ScriptOptions = {}): Promise<Outcome> {
  if (!text.includes(UNRESOLVED)) return call.shell(text, options);
  // Between single quotes the shell would take it for a plain name.
  const script = text.replace(
    /\\.|"(?:[^"\\]|\\.)*"?|'[^']*'?/gs,
    (part) => part[0] === "'" ? part.split(UNRESOLVED).join(`'"${UNRESOLVED}"'`) : part,
  );
  return call.shell(script, { ...options, env: { ...options.env, UNRESOLVED: { text: UNRESOLVED, known: false } } });
}
