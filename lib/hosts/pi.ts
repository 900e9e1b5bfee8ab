import { BASIC_EVENTS, decodeEvent, sameNames, sampleOf } from "./dialect.ts";
import type { Host } from "./host.ts";
import { encodeForPlugin, pluginEntry, refusalForPlugin } from "./plugin.ts";

const events = sameNames(...BASIC_EVENTS, "PreCompact", "PostCompact", "SessionEnd");

const PLUGIN = `
  // Text for the model waits here for the next prompt or result.
  const waiting = [];
  let lastText, isSentBack = false;
  const show = (ctx, text) => ctx.hasUI ? ctx.ui.notify(text, "warning") : console.error(text);
  const textOf = (parts) => parts.flatMap((part) => part.type === "text" ? part.text : []).join("\\n");
  const callOf = ({ toolName, input, toolCallId }) => ({ tool_name: toolName, tool_input: input, tool_use_id: toolCallId });

  async function tell(event, ctx, fields) {
    const session_id = ctx.sessionManager.getSessionId(), permission_mode = ctx.hasUI ? "interactive" : "headless";
    const answer = await send(event, { session_id, cwd: ctx.cwd, permission_mode, ...fields });
    if (answer.notice) show(ctx, answer.notice);
    if (answer.context) waiting.push(answer.context);
    return answer;
  }

  host.on("session_start", async ({ reason }, ctx) => {
    await tell("SessionStart", ctx, { source: { startup: "startup", new: "clear" }[reason] ?? "resume" });
  });

  host.on("input", async ({ text }, ctx) => {
    isSentBack = false;
    const { block } = await tell("UserPromptSubmit", ctx, { prompt: text });
    if (block) show(ctx, block.reason);
    return { action: block ? "handled" : "continue" };
  });

  host.on("before_agent_start", () => {
    if (waiting.length) return { message: { customType: "gatekit", content: waiting.splice(0).join("\\n"), display: false } };
  });

  host.on("tool_call", async (event, ctx) => {
    const { block } = await tell("PreToolUse", ctx, callOf(event));
    if (!block || (block.kind === "ask" && await ctx.ui.confirm("gatekit: allow this call?", block.reason))) return;
    return { block: true, reason: block.kind === "ask" ? "The user said no to this call. " + block.reason : block.reason };
  });

  host.on("tool_result", async (event, ctx) => {
    const { content, isError } = event;
    const { output } = await tell("PostToolUse", ctx, { ...callOf(event), tool_response: { content, isError } });
    // What a script's own call returns goes to the script, and not to the model.
    const added = event.parentToolCallId ? [] : waiting.splice(0).map((text) => ({ type: "text", text: "\\n\\n" + text }));
    if (output || added.length) return { content: [...output?.content ?? content, ...added] };
  });

  host.on("message_end", ({ message }) => {
    if (message.role === "assistant") lastText = textOf(message.content);
  });

  host.on("agent_before_settle", async ({ outcome, entries }, ctx) => {
    // A turn that the person broke off is not sent back.
    if (outcome !== "completed") return;
    const { block } = await tell("Stop", ctx, { last_assistant_message: lastText, stop_hook_active: isSentBack });
    isSentBack = Boolean(block);
    const feedback = { type: "custom_message", customType: "gatekit", content: block?.reason, display: true };
    if (block) return { entries: [...entries, feedback], continue: true };
  });

  for (const [name, event] of [["session_before_compact", "PreCompact"], ["session_compact", "PostCompact"], ["session_shutdown", "SessionEnd"]]) {
    host.on(name, async (_event, ctx) => void await tell(event, ctx));
  }
`;

type Handler = (event: object, context: object) => Promise<{ block?: boolean; reason?: string } | undefined>;

/** The pi coding agent. */
export const pi: Host = {
  id: "pi",
  name: "pi",
  programs: ["pi"],
  environmentMarks: ["PI_CODING_AGENT"],
  events,
  async decode(payload, source) {
    const event = await decodeEvent(
      pi,
      payload,
      source,
      (result) => (result as { isError?: boolean }).isError ? "failure" : "success",
    );
    for (const file of event.tool?.files ?? []) {
      // Its file tools take `@notes.md` for `notes.md`.
      if ("path" in file) file.path = file.path.replace(/^@/, "");
      if (file.kind === "search") file.showsLines = true;
    }
    return event;
  },
  encode: encodeForPlugin,
  refusalIn: refusalForPlugin,
  can: {
    ask: true,
    approveIn: ["interactive"],
    blockOn: ["PreToolUse", "UserPromptSubmit", "Stop"],
    contextOn: ["SessionStart", "UserPromptSubmit", "PostToolUse"],
    noticeOn: BASIC_EVENTS,
    replaceOutput: true,
    reportsSuccess: true,
  },
  canFor: ({ permission_mode }) => permission_mode === "interactive" ? undefined : { ask: false },
  wiring: {
    files: {
      local: ".pi/extensions/gatekit.local.js",
      shared: ".pi/extensions/gatekit.js",
      user: ".pi/agent/extensions/gatekit.js",
    },
    movedBy: { variable: "PI_CODING_AGENT_DIR", folder: ".pi/agent" },
    plugin: {
      body: PLUGIN,
      async refusalOf(start, command, { cwd, session }) {
        const handlers: Record<string, Handler> = {};
        await start({ on: (name: string, handler: Handler) => handlers[name] = handler });
        const ui = { notify() {}, confirm: () => false };
        const context = { cwd, hasUI: true, ui, sessionManager: { getSessionId: () => session } };
        const { block, reason } = await handlers.tool_call({ toolName: "bash", input: { command } }, context) ?? {};
        return block ? reason : undefined;
      },
    },
    events: Object.keys(events),
    entry: pluginEntry,
    sample: sampleOf("bash"),
    signs: [".pi"],
    trust: "Trust this project when pi asks. In an untrusted one, `pi -p` skips the extension without a word.",
    gap: "Started in a subdirectory, it loads no project extensions.",
  },
  offSwitches: {
    words: /^(--no-extensions|-ne|--no-approve|-na)$/,
    hasNoTools: (args) => args.includes("--no-tools") || args.includes("-nt"),
    files: { project: [".pi/settings.json"], home: [".pi/agent/settings.json"] },
    settings: {
      extensions: (list) => Array.isArray(list) && list.some((entry) => /^[-!].*(gatekit|\*(\.js)?$)/.test(entry)),
    },
  },
  instructions: { skills: [".pi/skills"] },
};
