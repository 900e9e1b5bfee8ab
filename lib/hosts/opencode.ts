import { BASIC_EVENTS, decodeEvent, sameNames, sampleOf, TURN_EVENTS } from "./dialect.ts";
import type { Host } from "./host.ts";
import { encodeForPlugin, pluginEntry, refusalForPlugin } from "./plugin.ts";

const events = sameNames(...TURN_EVENTS, "SubagentStart", "SubagentStop", "PreCompact", "PostCompact");

const PLUGIN = `
  const { client, directory } = host;
  // "opencode run" exits as soon as the turn ends, so nothing can be sent back there.
  const permission_mode = process.argv.includes("run") ? "headless" : "interactive";
  const sessions = new Map(), openCalls = new Map();
  let background = Promise.resolve();

  // A subagent has a session of its own, whose parent is the one that counts.
  async function sessionOf(id) {
    if (!sessions.has(id)) {
      const { data } = await client.session.get({ path: { id } });
      const parent = data?.parentID && await sessionOf(data.parentID);
      if (!sessions.has(id)) sessions.set(id, { main: parent ? parent.main : id });
    }
    return sessions.get(id);
  }

  async function tell(event, id, fields) {
    const { main, agent } = await sessionOf(id);
    const subagent = main === id ? {} : { agent_id: id, agent_type: agent };
    const answer = await send(event, { session_id: main, cwd: directory, permission_mode, ...subagent, ...fields });
    if (answer.notice && permission_mode === "headless") console.error(answer.notice);
    else if (answer.notice) client.tui.showToast({ body: { message: answer.notice, variant: "warning", duration: 20000 } });
    return answer;
  }

  // OpenCode does not wait for a handler of its events, so the next call does.
  const later = (work) => background = background.then(work).catch(() => {});

  async function stop(id) {
    const session = await sessionOf(id), { hasFinished, isSentBack, agent, model } = session;
    session.hasFinished = session.isSentBack = false;
    // A turn that the person broke off is not sent back.
    if (!hasFinished) return;
    const fields = { last_assistant_message: session.lastText, stop_hook_active: isSentBack };
    const { block } = await tell(session.main === id ? "Stop" : "SubagentStop", id, fields);
    if (!block) return;
    session.isSentBack = true;
    session.feedback = block.reason;
    client.session.promptAsync({ path: { id }, body: { agent, model, parts: [{ type: "text", text: block.reason }] } });
  }

  return {
    async "chat.message"({ sessionID: id }, { message, parts }) {
      await background;
      const session = await sessionOf(id), isFirst = !session.agent, answers = [];
      const prompt = parts.flatMap((part) => part.type === "text" && !part.synthetic ? part.text : []).join("\\n");
      Object.assign(session, { agent: message.agent, model: message.model });
      if (prompt === session.feedback) return;
      if (session.main !== id) answers.push(await tell("SubagentStart", id));
      else {
        if (isFirst) answers.push(await tell("SessionStart", id, { source: session.isNew ? "startup" : "resume" }));
        answers.push(await tell("UserPromptSubmit", id, { prompt }));
      }
      const text = answers.flatMap(({ context }) => context ?? []).join("\\n");
      const part = { id: "prt_" + message.id.slice(4), sessionID: id, messageID: message.id };
      if (text) parts.push({ ...part, type: "text", text, synthetic: true });
    },

    async "tool.execute.before"({ tool, sessionID, callID }, { args }) {
      await background;
      const call = { tool_name: tool, tool_input: args ?? {}, tool_use_id: callID };
      const { block } = await tell("PreToolUse", sessionID, call);
      if (block) throw new Error(block.reason);
      openCalls.set(callID, call);
    },

    // The result of an MCP tool is a list of parts.
    async "tool.execute.after"({ tool, sessionID, callID, args }, result = {}) {
      const call = openCalls.get(callID) ?? { tool_name: tool, tool_input: args ?? {}, tool_use_id: callID };
      openCalls.delete(callID);
      const key = Array.isArray(result.content) ? "content" : "output";
      const tool_response = { output: result[key], exit: result.metadata?.exit, isError: result.isError };
      const { output, context } = await tell("PostToolUse", sessionID, { ...call, tool_response });
      if (output) result[key] = output.output;
      if (output && result.metadata?.output) result.metadata.output = output.output;
      if (context && key === "content") result.content.push({ type: "text", text: context });
      else if (context) result.output += "\\n\\n" + context;
    },

    async "experimental.text.complete"({ sessionID }, { text }) {
      (await sessionOf(sessionID)).lastText = text;
    },

    async "experimental.session.compacting"({ sessionID }) {
      await tell("PreCompact", sessionID);
    },

    async event({ event: { type, properties: { sessionID, info, part } = {} } }) {
      if (type === "session.created" && !info.parentID) sessions.set(info.id, { main: info.id, isNew: true });
      if (type === "message.updated" && info.role === "assistant" && sessions.has(info.sessionID)) {
        sessions.get(info.sessionID).hasFinished = !info.error && !info.summary && info.finish && info.finish !== "tool-calls";
      }
      const failed = type === "message.part.updated" && part.state?.status === "error" && openCalls.get(part.callID);
      if (failed) {
        openCalls.delete(part.callID);
        later(() => tell("PostToolUseFailure", part.sessionID, { ...failed, error: part.state.error }));
      }
      if (type === "session.compacted") later(() => tell("PostCompact", sessionID));
      if (type === "session.idle") later(() => stop(sessionID));
    },

    dispose: () => background,
  };
`;

/** OpenCode. */
export const opencode: Host = {
  id: "opencode",
  name: "OpenCode",
  programs: ["opencode"],
  environmentMarks: ["OPENCODE", "OPENCODE_PID"],
  events,
  async decode(payload, source) {
    const event = await decodeEvent(opencode, payload, source, (result, { tool }) => {
      const { exit, isError } = result as { exit?: number | null; isError?: boolean };
      return isError || (tool!.group === "shell" && exit !== 0) ? "failure" : "success";
    });
    for (const file of event.tool?.files ?? []) if (file.kind === "search") file.showsLines = true;
    return event;
  },
  encode: encodeForPlugin,
  refusalIn: refusalForPlugin,
  can: {
    // A plugin cannot open a dialog.
    ask: false,
    blockOn: ["PreToolUse", "Stop"],
    contextOn: ["SessionStart", "UserPromptSubmit", "PostToolUse", "SubagentStart"],
    noticeOn: BASIC_EVENTS,
    replaceOutput: true,
    reportsSuccess: true,
  },
  canFor: ({ permission_mode }) => permission_mode === "headless" ? { blockOn: ["PreToolUse"] } : undefined,
  wiring: {
    files: {
      local: ".opencode/plugins/gatekit.local.js",
      shared: ".opencode/plugins/gatekit.js",
      user: ".config/opencode/plugins/gatekit.js",
    },
    movedBy: { variable: "XDG_CONFIG_HOME", folder: ".config" },
    plugin: {
      body: PLUGIN,
      async refusalOf(start, command, { cwd, session }) {
        const client = { session: { get: () => ({}) }, tui: { showToast() {} } };
        const hooks = await start({ client, directory: cwd }) as Record<string, (...args: object[]) => Promise<void>>;
        const call = hooks["tool.execute.before"]({ tool: "bash", sessionID: session }, { args: { command } });
        return await call.then(() => undefined, (error) => error.message);
      },
    },
    events: Object.keys(events),
    callsAnyShellBash: true,
    entry: pluginEntry,
    sample: sampleOf("bash"),
    signs: [".opencode", "opencode.json", "opencode.jsonc", ".config/opencode"],
  },
  offSwitches: { words: /^--pure(=|$)/, environment: /^OPENCODE_(PURE|DISABLE_PROJECT_CONFIG)$/ },
  instructions: { skills: [".opencode/skills"] },
  scratch: /^\.local\/share\/opencode\/(plans|tool-output)(\/|$)/,
};
