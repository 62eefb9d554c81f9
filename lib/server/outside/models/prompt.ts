// A conversation, in the SDK's terms.
import type { LanguageModelV3CallOptions, LanguageModelV3Message, SharedV3ProviderOptions } from "@ai-sdk/provider";
import { nameOfFile, type FileValue } from "@/lib/flow/file";
import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";
import { parseJsonOrText, stringifyOutgoing } from "@/lib/flow/json-text";
import { formatBytes, MEGABYTE } from "@/lib/flow/limits";
import { isTextType, mediaTypeOf } from "@/lib/flow/media-type";
import { stepError } from "@/lib/flow/step-error";
import { decodeText } from "@/lib/flow/text";
import { readFile, type Files } from "@/lib/host/files";
import type { Opening, ReplyPart, Turn } from "@/lib/steps/agent/actions";

const MAX_FILES_BYTES = 32 * MEGABYTE;
const MEDIA_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp", "application/pdf"];

/** The SDK keeps the signature of Gemini's tool call under the provider's name, and sends back only one under this name. */
export const CHAT_PROVIDER = "google";

/** The SDK writes JSON that cannot hold a BigInt. As text, it keeps its digits. */
const forSdk = (value: Json) =>
  JSON.parse(JSON.stringify(value, (_name, one: unknown) => (typeof one === "bigint" ? String(one) : one))) as object;

/** OpenAI refuses a whole request for one object with no `properties`, or one list with no `items`. These allow the same. */
function schemaForSdk(schema: JsonObject): object {
  const text = JSON.stringify(forSdk({ properties: {}, ...schema }), (_name, one: Json) =>
    isJsonObject(one) && [one.type].flat().includes("array") ? { ...one, items: one.items ?? {} } : one,
  );
  return JSON.parse(text) as object;
}

const say = (text: string) => ({ type: "text" as const, text });

async function fileParts(given: FileValue[], files: Files) {
  const parts = [];
  let total = 0;
  for (const file of given) {
    const data = await readFile(files, file, MAX_FILES_BYTES);
    if ((total += data.length) > MAX_FILES_BYTES)
      throw stepError("size", `The files for the model are past the limit of ${formatBytes(MAX_FILES_BYTES)} in all.`);
    const { essence, charset } = mediaTypeOf(file.contentType);
    // Uploads often come with no type, or a made-up one.
    const { default: mime } = await import("mime");
    const mediaType = [essence, mime.getType(file.filename ?? "")].find((one) => one && MEDIA_TYPES.includes(one));
    const text = !mediaType && isTextType(essence) ? decodeText(data, charset) : undefined;
    if (mediaType) {
      const base64 = Buffer.from(data).toString("base64");
      parts.push({ type: "file" as const, mediaType, data: base64, filename: file.filename ?? undefined });
    } else if (text !== undefined) parts.push(say(`${nameOfFile(file)}:\n${text}`));
    else
      throw stepError(
        "config",
        `${nameOfFile(file)} is ${essence}. A model takes PNG, JPEG, GIF, WebP, PDF and text. Read it with a Read file step first.`,
      );
  }
  return parts;
}

function replyPart(part: ReplyPart) {
  const providerOptions = part.provider as SharedV3ProviderOptions | undefined;
  if (part.type !== "call") return { type: part.type, text: part.text, providerOptions };
  const input = parseJsonOrText(part.arguments);
  const call = { toolCallId: part.id, toolName: part.name, input: isJsonObject(input) ? forSdk(input) : {} };
  return { type: "tool-call" as const, ...call, providerOptions };
}

/** Anthropic refuses an empty text. */
const isSaid = (part: ReplyPart) => part.type !== "text" || part.text.trim() !== "";

const messagesOf = ({ parts, told }: Turn): LanguageModelV3Message[] => [
  ...(parts.some(isSaid) ? [{ role: "assistant" as const, content: parts.filter(isSaid).map(replyPart) }] : []),
  "fault" in told
    ? { role: "user", content: [say(told.fault)] }
    : {
        role: "tool",
        content: told.results.map(({ id, name, text, isError }) => ({
          type: "tool-result",
          toolCallId: id,
          toolName: name,
          output: { type: isError ? "error-text" : "text", value: text },
        })),
      },
];

/** Not every server heeds a format, and OpenAI refuses its JSON mode unless a message mentions JSON. */
function formatInWords({ json, schema }: Opening): string | undefined {
  if (schema)
    return `Give your final answer as JSON and nothing else. It must match this JSON Schema: ${stringifyOutgoing(schema)}`;
  return json ? "Answer with one JSON object and nothing else." : undefined;
}

/** Local servers hold every reply to the format, so that no tool can be called. Anthropic's older models have none. */
function formatOf({ json, schema, tools, api }: Opening): LanguageModelV3CallOptions["responseFormat"] {
  if (tools || api === "anthropic") return undefined;
  if (schema)
    return schema.type === "object" ? { type: "json", name: "reply", schema: schemaForSdk(schema) } : undefined;
  return json ? { type: "json" } : undefined;
}

export async function callOptionsOf(
  opening: Opening,
  turns: Turn[],
  files: Files,
): Promise<LanguageModelV3CallOptions> {
  const { api, prompt, history = [], tools, temperature, maxTokens } = opening;
  const system = [opening.system, formatInWords(opening)].filter(Boolean).join("\n\n");
  return {
    prompt: [
      ...(system ? [{ role: "system" as const, content: system }] : []),
      ...history.flatMap(({ prompt, reply }): LanguageModelV3Message[] =>
        // Anthropic refuses an empty message.
        prompt.trim() && reply.trim()
          ? [
              { role: "user", content: [say(prompt)] },
              { role: "assistant", content: [say(reply)] },
            ]
          : [],
      ),
      { role: "user", content: [...(await fileParts(opening.files ?? [], files)), say(prompt)] },
      ...turns.flatMap(messagesOf),
    ],
    tools: tools?.map(({ name, description, parameters }) => ({
      type: "function",
      name,
      description,
      inputSchema: schemaForSdk(parameters),
      // There it is on unless said otherwise, and makes every field required.
      ...(api === "openai-responses" && { strict: false }),
    })),
    responseFormat: formatOf(opening),
    temperature,
    maxOutputTokens: maxTokens,
    // Strict mode refuses most schemas as people write them. The step checks the reply itself.
    providerOptions: {
      openai: { store: false, strictJsonSchema: false },
      [CHAT_PROVIDER]: { strictJsonSchema: false },
    },
  };
}
