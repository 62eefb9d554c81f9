// One turn of a model. Only this file loads the SDK, and only the part for the API in use.
import {
  AISDKError,
  type LanguageModelV3,
  type LanguageModelV3Content,
  type LanguageModelV3FinishReason,
  type LanguageModelV3StreamPart,
} from "@ai-sdk/provider";
import { valueAt, type Json, type JsonObject } from "@/lib/flow/json";
import { stringifyOutgoing } from "@/lib/flow/json-text";
import type { ModelApi } from "@/lib/flow/model-apis";
import { StepError, stepError } from "@/lib/flow/step-error";
import { textOf, type ModelReply, type Opening, type ReplyPart, type Turn } from "@/lib/steps/agent/actions";
import type { Performance } from "../performer";
import { callOptionsOf, CHAT_PROVIDER } from "./prompt";
import { NotStreamed, openTransport, providerError, SDK_BASE } from "./transport";

type Settings = { baseURL: string; apiKey: string; fetch: typeof fetch };

const APIS: Record<ModelApi, { reply: string; open(model: string, settings: Settings): Promise<LanguageModelV3> }> = {
  "openai-chat": {
    reply: "a chat completion",
    open: async (model, settings) =>
      (await import("@ai-sdk/openai-compatible"))
        .createOpenAICompatible({
          ...settings,
          name: CHAT_PROVIDER,
          includeUsage: true,
          supportsStructuredOutputs: true,
        })
        .chatModel(model),
  },
  "openai-responses": {
    reply: "a response of the Responses API",
    open: async (model, settings) => (await import("@ai-sdk/openai")).createOpenAI(settings).responses(model),
  },
  anthropic: {
    reply: "a message of Anthropic's API",
    open: async (model, settings) => (await import("@ai-sdk/anthropic")).createAnthropic(settings).messages(model),
  },
};

type Ending = { parts: ReplyPart[]; finish?: LanguageModelV3FinishReason; refusal: string };

const listAt = (json: Json | undefined, name: string): Json[] => [valueAt(json, [name]) ?? []].flat();

/** The SDK does not pass on the words of a refusal. `json` is a whole reply, or an event of a stream. */
const refusalIn = (json: Json | undefined): string =>
  [
    valueAt(json, ["choices", 0, "message"]),
    valueAt(json, ["choices", 0, "delta"]),
    valueAt(json, ["type"]) === "response.refusal.done" ? json : undefined,
    ...listAt(json, "output").flatMap((item) => listAt(item, "content")),
  ]
    .map((holder) => valueAt(holder, ["refusal"]))
    .filter((text) => typeof text === "string")
    .join("");

const providerOf = ({ providerMetadata }: { providerMetadata?: object }) =>
  providerMetadata && Object.values(providerMetadata).some((one: object) => Object.keys(one).length > 0)
    ? { provider: JSON.parse(JSON.stringify(providerMetadata)) as JsonObject }
    : {};

function toParts(content: LanguageModelV3Content, whole?: Json): ReplyPart[] {
  if (content.type === "text" || content.type === "reasoning")
    return [{ type: content.type, text: content.text, ...providerOf(content) }];
  if (content.type !== "tool-call") return [];
  const { toolCallId: id, toolName: name } = content;
  // Anthropic gives the arguments as JSON, in which the SDK would round a long number.
  const exact = valueAt(
    listAt(whole, "content").find((one) => valueAt(one, ["id"]) === id),
    ["input"],
  );
  const text = exact === undefined ? content.input : stringifyOutgoing(exact);
  return [{ type: "call", id, name, arguments: text, ...providerOf(content) }];
}

async function readStream(stream: ReadableStream<LanguageModelV3StreamPart>, show: (text: string) => void) {
  const ending: Ending = { parts: [], refusal: "" };
  const open = new Map<string, ReplyPart & { text: string }>();
  for await (const event of stream as unknown as AsyncIterable<LanguageModelV3StreamPart>) {
    const [, type] = /^(text|reasoning)-/.exec(event.type) ?? [];
    if (type && "id" in event) {
      const name = `${type} ${event.id}`;
      const part = open.get(name) ?? { type: type as "text" | "reasoning", text: "" };
      if (!open.has(name)) ending.parts.push(part);
      open.set(name, Object.assign(part, providerOf(event as object)));
      if ("delta" in event) part.text += event.delta;
      if (event.type === "text-delta") show(textOf(ending));
    } else if (event.type === "tool-call") ending.parts.push(...toParts(event));
    else if (event.type === "finish") ending.finish = event.finishReason;
    else if (event.type === "raw") {
      const raw = event.rawValue as Json;
      const error = valueAt(raw, ["error"]) ?? valueAt(raw, ["response", "error"]);
      if (error) throw providerError(error);
      ending.refusal += refusalIn(raw);
    } else if (event.type === "error" && !ending.refusal)
      throw event.error instanceof Error ? event.error : providerError(event.error as Json);
  }
  const { finish } = ending;
  if (!ending.refusal && (!finish || (finish.unified === "other" && !finish.raw)))
    throw stepError("network", "The model's reply broke off before its end.");
  return ending;
}

const refused = (words: string) => stepError("http", `The model refused: ${words.slice(0, 1000)}`);

function assertWhole({ parts, finish, refusal }: Ending, isFirst: boolean): void {
  if (refusal) throw refused(refusal);
  const { unified, raw = "" } = finish ?? {};
  const text = textOf({ parts });
  const said = `The provider's reason is "${raw || unified}".${text && ` The reply opens with: ${text.slice(0, 200)}`}`;
  if (unified === "length" || /length|max_/i.test(raw))
    throw stepError("http", `The model's reply was cut off. Raise Most tokens, or ask for less. ${said}`);
  if (unified === "content-filter" || /filter|safety|refus/i.test(raw))
    throw stepError("http", `The model's reply was refused or filtered. ${said}`);
  if (unified === "error" || /error|insufficient|abort|cancel|pause|timeout/i.test(raw))
    throw stepError("http", `The model's reply was not finished. ${said}`);
  // After its tools have done the work, a model may have nothing to add.
  if (isFirst && !text && !parts.some(({ type }) => type === "call"))
    throw stepError("http", `The model's reply is empty. ${said}`);
}

function causeOf(error: unknown): unknown {
  const cause = error instanceof Error && error.cause !== undefined ? causeOf(error.cause) : undefined;
  return cause instanceof StepError ? cause : error;
}

export async function askModel(opening: Opening, turns: Turn[], performance: Performance): Promise<ModelReply> {
  const { world, caller, signal } = performance;
  const { connection, model, json, schema } = opening;
  const api = APIS[opening.api ?? "openai-chat"];
  const show = json || schema ? undefined : world.showReply?.(caller.place.key);
  const transport = openTransport(opening, performance, show !== undefined);
  // With no key of its own the SDK would read the server's. This one is never sent.
  const sdk = await api.open(model, { baseURL: SDK_BASE, apiKey: "none", fetch: transport.fetch });
  const options = await callOptionsOf(opening, turns, world.files);

  async function whole(): Promise<Ending> {
    const { content, finishReason: finish } = await sdk.doGenerate(options);
    const raw = transport.whole()?.json;
    return { parts: content.flatMap((one) => toParts(one, raw)), finish, refusal: refusalIn(raw) };
  }

  async function streamed(showText: (text: string) => void): Promise<Ending> {
    try {
      return await readStream((await sdk.doStream({ ...options, includeRawChunks: true })).stream, showText);
    } catch (error) {
      if (error instanceof NotStreamed) return whole();
      throw error;
    }
  }

  try {
    const ending = await (show ? streamed(show) : whole());
    assertWhole(ending, turns.length === 0);
    return { parts: ending.parts, ...transport.tokens() };
  } catch (thrown) {
    signal.throwIfAborted();
    const error = causeOf(thrown);
    if (error instanceof StepError) throw error;
    const answer = transport.whole();
    if (refusalIn(answer?.json)) throw refused(refusalIn(answer?.json));
    if (!answer) throw AISDKError.isInstance(error) ? providerError(error.message) : error;
    throw stepError(
      "http",
      `The connection "${connection}" did not answer with ${api.reply}. Check its base URL and the step's API. The answer opens with: ${answer.text.slice(0, 200)}`,
    );
  } finally {
    world.countTokens({ model, ...transport.tokens() });
  }
}
