// What the nodes that ask a model send, and make of its reply.
import { attachments, bytesOf, fileOf } from "./files";
import { isObject, namesIn, type Fields, type Item } from "./values";

export const images = (item: Item) =>
  attachments(item, Object.keys(item.binary ?? {})).filter(({ contentType }) => contentType.startsWith("image/"));

export const dataUrls = (item: Item, names: unknown): Promise<string[]> =>
  Promise.all(
    namesIn(names).map(async (name) => {
      const bytes = await bytesOf(name);
      return `data:${fileOf(item, name).contentType};base64,${bytes.toString("base64")}`;
    }),
  );

export const inlineData = (item: Item, names: unknown): Promise<object[]> =>
  Promise.all(
    namesIn(names).map(async (name) => ({
      inlineData: { mimeType: fileOf(item, name).contentType, data: (await bytesOf(name)).toString("base64") },
    })),
  );

export const textsIn = (given: unknown): string[] =>
  typeof given === "string" ? [given] : typeof given === "object" ? Object.values(given ?? {}).flatMap(textsIn) : [];

function parsedIfJson(text: unknown): unknown {
  try {
    return typeof text === "string" ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

/** A choice of a chat completion, or an output of a response. */
export function withParsedContent(part: Fields): Fields {
  const { message, content } = part;
  if (isObject(message)) return { ...part, message: { ...message, content: parsedIfJson(message.content) } };
  if (!Array.isArray(content)) return part;
  return { ...part, content: content.map((one: Fields) => ({ ...one, text: parsedIfJson(one.text) })) };
}
