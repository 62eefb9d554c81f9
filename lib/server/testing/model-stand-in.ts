// A provider of the three model APIs, written from their published descriptions.
import { startUpstream, type UpstreamReply, type UpstreamRequest } from "./upstream";

/** What the model does in one turn. A call's arguments are JSON text. `raw` is sent in place of a reply. */
export interface Move {
  text?: string;
  calls?: [name: string, args: string][];
  ending?: "cut" | "refused" | "error" | "dropped";
  raw?: UpstreamReply;
}

const [INPUT_TOKENS, OUTPUT_TOKENS] = [11, 4];
const REFUSAL = "I cannot help with that.";
const ERROR = { type: "overloaded_error", code: "server_error", message: "The model is overloaded." };

type Forms = { whole: object | string; events: object[] };

const wordsOf = (text = "") => text.match(/\S+\s*/g) ?? [];
const halvesOf = (text: string) => [text.slice(0, 3), text.slice(3)];

function chat({ text, calls = [], ending }: Move, turn: number): Forms {
  const finish_reason = ending === "cut" ? "length" : calls.length > 0 ? "tool_calls" : "stop";
  const head = { id: `chatcmpl-${turn}`, created: 1, model: "small" };
  const usage = { prompt_tokens: INPUT_TOKENS, completion_tokens: OUTPUT_TOKENS };
  const refusal = ending === "refused" ? REFUSAL : null;
  const made = calls.map(([name, args], at) => ({
    id: `call_${turn}_${at}`,
    type: "function",
    function: { name, arguments: args },
  }));
  const message = { role: "assistant", content: text ?? null, refusal, ...(made.length > 0 && { tool_calls: made }) };
  const chunk = (delta: object, reason: string | null = null) => ({
    ...head,
    choices: [{ index: 0, delta, finish_reason: reason }],
  });
  const pieces = [
    chunk({ role: "assistant", refusal }),
    ...wordsOf(text).map((content) => chunk({ content })),
    ...made.flatMap((call, index) => [
      chunk({ tool_calls: [{ ...call, index, function: { name: call.function.name, arguments: "" } }] }),
      ...halvesOf(call.function.arguments).map((half) =>
        chunk({ tool_calls: [{ index, function: { arguments: half } }] }),
      ),
    ]),
  ];
  if (ending === "error") return { whole: { error: ERROR }, events: [...pieces, { error: ERROR }] };
  return {
    whole: { ...head, object: "chat.completion", choices: [{ index: 0, message, finish_reason }], usage },
    events: ending === "dropped" ? pieces : [...pieces, chunk({}, finish_reason), { ...head, choices: [], usage }],
  };
}

function responses({ text, calls = [], ending }: Move, turn: number): Forms {
  const item_id = `msg_${turn}`;
  const isRefused = ending === "refused";
  const content = [isRefused ? { type: "refusal", refusal: REFUSAL } : { type: "output_text", text, annotations: [] }];
  const said = text !== undefined || isRefused ? [{ type: "message", role: "assistant", id: item_id, content }] : [];
  const made = calls.map(([name, args], at) => ({
    type: "function_call",
    id: `fc_${turn}_${at}`,
    call_id: `call_${turn}_${at}`,
    name,
    arguments: args,
    status: "completed",
  }));
  const status = ending === "cut" ? "incomplete" : ending === "error" ? "failed" : "completed";
  const head = { id: `resp_${turn}`, object: "response", created_at: 1, model: "small" };
  const response = {
    ...head,
    status,
    error: ending === "error" ? ERROR : null,
    incomplete_details: ending === "cut" ? { reason: "max_output_tokens" } : null,
    output: [...said, ...made],
    usage: { input_tokens: INPUT_TOKENS, output_tokens: OUTPUT_TOKENS },
  };
  const within = (item: (typeof response.output)[number]) => {
    if ("arguments" in item)
      return halvesOf(item.arguments).map((delta) => ({
        type: "response.function_call_arguments.delta",
        item_id: item.id,
        delta,
      }));
    if (isRefused) return [{ type: "response.refusal.done", item_id, refusal: REFUSAL }];
    return wordsOf(text).map((delta) => ({ type: "response.output_text.delta", item_id, delta }));
  };
  const events = [
    { type: "response.created", response: head },
    ...response.output.flatMap((item, output_index) =>
      [{ type: "response.output_item.added", item }, ...within(item), { type: "response.output_item.done", item }].map(
        (event) => ({ ...event, output_index }),
      ),
    ),
    ...(ending === "dropped" ? [] : [{ type: `response.${status}`, response }]),
  ];
  return { whole: response, events: events.map((event, sequence_number) => ({ ...event, sequence_number })) };
}

function anthropic({ text, calls = [], ending }: Move, turn: number): Forms {
  const stop_reason =
    ending === "cut" ? "max_tokens" : ending === "refused" ? "refusal" : calls.length > 0 ? "tool_use" : "end_turn";
  const head = { id: `msg_${turn}`, type: "message", role: "assistant", model: "small" };
  const blocks = [
    ...(text === undefined
      ? []
      : [
          {
            start: { type: "text", text: "" },
            deltas: wordsOf(text).map((word) => ({ type: "text_delta", text: word })),
            whole: JSON.stringify({ type: "text", text }),
          },
        ]),
    ...calls.map(([name, args], at) => {
      const start = { type: "tool_use", id: `toolu_${turn}_${at}`, name, input: {} };
      const deltas = halvesOf(args).map((partial_json) => ({ type: "input_json_delta", partial_json }));
      return { start, deltas, whole: JSON.stringify(start).replace("{}", () => args) };
    }),
  ];
  const pieces = [
    {
      type: "message_start",
      message: { ...head, content: [], usage: { input_tokens: INPUT_TOKENS, output_tokens: 1 } },
    },
    ...blocks.flatMap(({ start, deltas }, index) => [
      { type: "content_block_start", index, content_block: start },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]),
  ];
  const failure = { type: "error", error: ERROR };
  if (ending === "error") return { whole: failure, events: [...pieces, failure] };
  const usage = { input_tokens: INPUT_TOKENS, output_tokens: OUTPUT_TOKENS };
  const last = [
    { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: OUTPUT_TOKENS } },
    { type: "message_stop" },
  ];
  return {
    // Put together as text, so that a long number in the arguments keeps its digits.
    whole: JSON.stringify({ ...head, content: [], stop_reason, usage }).replace(
      "[]",
      () => `[${blocks.map(({ whole }) => whole)}]`,
    ),
    events: ending === "dropped" ? pieces : [...pieces, ...last],
  };
}

const ENDPOINTS: Record<string, typeof chat> = {
  "/v1/chat/completions": chat,
  "/v1/responses": responses,
  "/v1/messages": anthropic,
};

function replyOf(move: Move, { path, text }: UpstreamRequest, turn: number): UpstreamReply {
  if (move.raw) return move.raw;
  const forms = ENDPOINTS[path]?.(move, turn);
  if (!forms) return { status: 404, json: { error: { message: "Not found" } } };
  const { whole, events } = forms;
  if (!(JSON.parse(text) as { stream?: boolean }).stream)
    return {
      headers: { "content-type": "application/json" },
      body: typeof whole === "string" ? whole : JSON.stringify(whole),
    };
  const lines = events.map(
    (event) => `${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`,
  );
  const end = path.endsWith("completions") && !move.ending ? "data: [DONE]\n\n" : "";
  return { headers: { "content-type": "text/event-stream" }, body: lines.join("") + end };
}

/** After `play`, it makes those moves in turn, and then the last one again. */
export async function startModel() {
  let moves: (Move | (() => Promise<Move>))[] = [];
  const upstream = await startUpstream(async (request) => {
    if (request.path === "/v1/models") return { json: { data: [{ id: "small" }, { id: "large" }] } };
    const turn = upstream.requests.filter(({ method }) => method === "POST").length;
    const move = moves[Math.min(turn, moves.length) - 1] ?? {};
    return replyOf(typeof move === "function" ? await move() : move, request, turn);
  });
  return {
    ...upstream,
    play(...next: typeof moves) {
      moves = next;
      upstream.requests.length = 0;
    },
  };
}
