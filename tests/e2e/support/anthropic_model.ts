/** One response of the model: a text that ends its turn, or a tool call. */
export type Turn = string | { tool: string; input: Record<string, unknown> };

export interface ModelScript {
  turns: Turn[];
  /** The turns of subagents, by a phrase of their brief. */
  agents?: Record<string, Turn[]>;
  /** The size of the context that each response reports. */
  inputTokens?: number;
}

/** All that was new to the model in one request. */
export interface Heard {
  agent: string;
  /** The result of the turn before, if that was a tool call. */
  result?: { isError: boolean; text: string };
  /** Prompts, hook context and the host's own reminders. */
  text: string;
}

// deno-lint-ignore no-explicit-any
type Json = any;

const blocksOf = (content: Json): Json[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : content ?? [];
const textOf = (content: Json) => blocksOf(content).map((block) => block.text ?? "").join("\n");

/** Serves a scripted Messages API on loopback. */
export function serveAnthropicModel(script: ModelScript) {
  const heard: Heard[] = [];

  function turnFor({ messages, tools }: Json): Turn {
    if (!tools?.length) return "A side request needs no turn.";
    const news = messages.slice(messages.findLastIndex(({ role }: Json) => role === "assistant") + 1)
      .flatMap(({ content }: Json) => blocksOf(content));
    if (/create a detailed summary/.test(textOf(news))) return "<summary>The work so far.</summary>";
    const agent = Object.keys(script.agents ?? {}).find((phrase) => textOf(messages[0].content).includes(phrase)) ??
      "main";
    const position = heard.filter((request) => request.agent === agent).length;
    const result = news.find(({ type }: Json) => type === "tool_result");
    heard.push({
      agent,
      text: textOf(news),
      result: result && { isError: !!result.is_error, text: textOf(result.content) },
    });
    return (script.agents?.[agent] ?? script.turns)[position] ?? "The script has ended.";
  }

  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const path = new URL(request.url).pathname;
    if (path === "/v1/messages/count_tokens") return Response.json({ input_tokens: 1000 });
    if (path !== "/v1/messages") return new Response(null, { status: 404 });
    const body = await request.json();
    return respond(turnFor(body), body, script.inputTokens ?? 1000);
  });
  return { url: `http://127.0.0.1:${server.addr.port}`, heard, [Symbol.asyncDispose]: () => server.shutdown() };
}

function respond(turn: Turn, { model, stream }: Json, inputTokens: number) {
  const id = crypto.randomUUID().replaceAll("-", "");
  const usage = { input_tokens: inputTokens, output_tokens: 10 };
  const message = { id: `msg_${id}`, type: "message", role: "assistant", model, usage };
  const [block, opening, delta, stop_reason] = typeof turn === "string"
    ? [{ type: "text", text: turn }, { text: "" }, { type: "text_delta", text: turn }, "end_turn"]
    : [
      { type: "tool_use", id: `toolu_${id}`, name: turn.tool, input: turn.input },
      { input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(turn.input) },
      "tool_use",
    ];
  if (!stream) return Response.json({ ...message, content: [block], stop_reason });
  const events = {
    message_start: { message: { ...message, content: [] } },
    content_block_start: { index: 0, content_block: { ...block, ...opening } },
    content_block_delta: { index: 0, delta },
    content_block_stop: { index: 0 },
    message_delta: { delta: { stop_reason }, usage },
    message_stop: {},
  };
  const frames = Object.entries(events).map(([type, data]) =>
    `event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`
  );
  return new Response(frames.join(""), { headers: { "content-type": "text/event-stream" } });
}
