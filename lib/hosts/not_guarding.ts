import type { Host, Reply } from "./host.ts";

/** The reply of a hook that cannot do its work. It lets the event pass, and reaches the person where it `tells`. */
export function notGuarding(host: Host, hostName: string, why: string, tells = true): Reply {
  const source = { name: host.events[hostName], hostName, cwd: "" };
  const text = `gatekit is not guarding this session: ${why}`;
  const answer = host.can.noticeOn.includes(source.name)
    ? { notice: text }
    : host.can.contextOn.includes(source.name) && source.name !== "PreToolUse"
    ? { context: `Tell the user: ${text}` }
    : {};
  return { stderr: text, ...host.encode(tells ? answer : {}, source) };
}
