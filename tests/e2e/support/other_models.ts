import type { Heard, ModelScript, Turn } from "./anthropic_model.ts";

// deno-lint-ignore no-explicit-any
type Json = any;

/** Serves a script through the Responses, Chat Completions and Gemini APIs. Each request is heard whole, as JSON. */
export function serveOtherModels({ turns }: ModelScript) {
  const heard: Heard[] = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const path = new URL(request.url).pathname;
    if (request.method !== "POST") return Response.json({ object: "list", data: [], models: [] });
    if (path.endsWith(":countTokens")) return Response.json({ totalTokens: 10 });
    const body = await request.json();
    const isAside = !body.tools?.length || body.text?.format?.type === "json_schema";
    const turn = isAside ? "{}" : turns[heard.length] ?? "The script has ended.";
    if (!isAside) heard.push({ agent: "main", text: JSON.stringify(body.input ?? body.messages ?? body.contents) });
    const id = `${heard.length}${isAside ? "-aside" : ""}`;
    if (path.endsWith("/responses")) return responses(turn, id, body);
    if (path.endsWith("/chat/completions")) return chatCompletions(turn, id, body);
    return gemini(turn, path.includes(":stream"));
  });
  return { url: `http://127.0.0.1:${server.addr.port}`, heard, [Symbol.asyncDispose]: () => server.shutdown() };
}

function stream(events: Json[], end = "") {
  const frames = events.map((event) =>
    `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`
  );
  return new Response(frames.join("") + end, { headers: { "content-type": "text/event-stream" } });
}

/** A turn whose input has only `patch` is a free-form call. */
function responses(turn: Turn, id: string, body: Json) {
  const common = { id: `item_${id}`, status: "completed" };
  const item = typeof turn === "string"
    ? { ...common, type: "message", role: "assistant", content: [{ type: "output_text", text: turn, annotations: [] }] }
    : {
      ...common,
      call_id: `call_${id}`,
      name: turn.tool,
      ...turn.input.patch
        ? { type: "custom_tool_call", input: turn.input.patch }
        : { type: "function_call", arguments: JSON.stringify(turn.input) },
    };
  const usage = { input_tokens: 10, output_tokens: 5, total_tokens: 15 };
  const response = {
    id: `resp_${id}`,
    object: "response",
    created_at: 0,
    model: body.model,
    status: "completed",
    output: [item],
    usage,
  };
  return !body.stream ? Response.json(response) : stream([
    { type: "response.created", response: { ...response, status: "in_progress", output: [] } },
    { type: "response.output_item.done", output_index: 0, item },
    { type: "response.completed", response },
  ]);
}

function chatCompletions(turn: Turn, id: string, body: Json) {
  const [said, finish_reason] = typeof turn === "string" ? [{ content: turn }, "stop"] : [{
    content: null,
    tool_calls: [{
      index: 0,
      id: `call_${id}`,
      type: "function",
      function: { name: turn.tool, arguments: JSON.stringify(turn.input) },
    }],
  }, "tool_calls"];
  const message = { role: "assistant", ...said };
  const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 };
  const reply = (object: string, choice: Json) => ({
    id: `chat_${id}`,
    created: 0,
    model: body.model,
    object,
    usage,
    choices: [{ index: 0, ...choice }],
  });
  if (!body.stream) return Response.json(reply("chat.completion", { message, finish_reason }));
  const chunks = [{ delta: message, finish_reason: null }, { delta: {}, finish_reason }];
  return stream(chunks.map((choice) => reply("chat.completion.chunk", choice)), "data: [DONE]\n\n");
}

function gemini(turn: Turn, streams: boolean) {
  const part = typeof turn === "string" ? { text: turn } : { functionCall: { name: turn.tool, args: turn.input } };
  const reply = {
    candidates: [{ index: 0, finishReason: "STOP", content: { role: "model", parts: [part] } }],
    usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 5, totalTokenCount: 15 },
  };
  return streams ? stream([reply]) : Response.json(reply);
}
