import { SETTLED_VERSION, settledFile } from "../../engine/settled.ts";

/**
 * A POSIX command that runs `command`, unless the payload is the end of a call that the hook has noted as settled. The
 * payload is read only while there is such a note, and whatever is missing or cannot be read means that `command` runs.
 */
export function unlessSettled(command: string, origin: string): string {
  const file = `.gatekit/${settledFile(origin)}`;
  return `hook() { ${command}; }; ` +
    `[ -f ${file} ] && read -r v ids <${file} && [ "$v" = ${SETTLED_VERSION} ] && payload=$(cat) && { ` +
    `for id in $ids; do case $payload in *'"tool_use_id":"'"$id"'"'*) exit 0;; esac; done; ` +
    `printf %s "$payload" | hook; exit; }; hook`;
}
