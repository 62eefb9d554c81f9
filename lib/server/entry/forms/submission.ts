import { isFile, type FileValue } from "@/lib/flow/file";
import { readForm } from "@/lib/flow/form";
import type { Json, JsonObject } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import { FORM_TYPE, mediaTypeOf } from "@/lib/flow/media-type";
import { ApiError } from "@/lib/sdk";
import type { Body } from "../../base/http/bodies";
import { tooLarge, type Exchange } from "../../base/http/read-body";
import type { Services } from "../services";
import { parseUrlEncoded } from "../webhooks/form-fields";
import { parseMultipart } from "../webhooks/multipart";
import { createUploads } from "../webhooks/uploads";
import type { Hook } from "../webhooks/webhooks";
import { MAX_TEXT_BYTES, type Allowance } from "./allowance";
import { receiptName, type Filled } from "./fields";
import { TICKET } from "./form-pages";

/** Less than the day for which a file that no run has is kept. */
const RECEIPT_MS = 12 * 3_600_000;

/** `allowance` is for a visitor who is no member. */
type Post = { exchange: Exchange; body: Body; allowance?: Allowance };

/** Text and stored files, and nothing else: no sender can pass an object of its own off as a file. */
async function readFields({ exchange, body, allowance }: Post, hook: Hook, services: Services): Promise<JsonObject> {
  const type = mediaTypeOf(exchange.incoming.headers["content-type"]);
  if (type.essence === FORM_TYPE || type.essence === "")
    return (await body.parse((bytes) => parseUrlEncoded(bytes, type.charset))).value as JsonObject;
  if (type.essence !== "multipart/form-data")
    throw new ApiError(
      415,
      "UNSUPPORTED_MEDIA_TYPE",
      `A form takes ${FORM_TYPE} or multipart/form-data. A webhook takes JSON.`,
    );
  const uploads = createUploads(services, hook.projectId, body);
  const open = new Set(hook.config.fields.flatMap(({ name, type }) => (type === "file" ? name : [])));
  function create(name: string) {
    if (open.delete(name)) return allowance ? allowance(hook, uploads.create()) : uploads.create();
    throw new ApiError(
      422,
      "BAD_REQUEST",
      `The form takes no ${uploads.ids.length > 0 ? "further " : ""}file as "${name.slice(0, 100)}".`,
    );
  }
  return parseMultipart(uploads.pieces(true), type, { create, hold: uploads.hold });
}

/** What a visitor sent: its typed values, and what the page needs to show it again. */
export async function readSubmission(post: Post, hook: Hook, services: Services) {
  const { cipher } = services.vault;
  const place = `form ${hook.flowId}`;
  const sent = new Map(Object.entries<Json>(await readFields(post, hook, services)));
  if (post.allowance && Buffer.byteLength(stringifyJson([...sent])) > MAX_TEXT_BYTES)
    throw tooLarge("The form's text", MAX_TEXT_BYTES);
  const take = (name: string) => [sent.get(name), sent.delete(name)][0];
  const ticket = take(TICKET);

  const receipts = new Map<string, { filename: string; receipt: string }>();
  for (const { name } of hook.config.fields.filter(({ type }) => type === "file")) {
    let receipt = String(take(receiptName(name)) ?? "");
    const chosen = sent.get(name);
    if (isFile(chosen)) receipt = cipher.seal(JSON.stringify([chosen, Date.now() + RECEIPT_MS]), place);
    const [file, untilMs] = JSON.parse(cipher.open(receipt, place) ?? "[]") as [FileValue?, number?];
    if (!file || Number(untilMs) < Date.now()) continue;
    sent.set(name, file);
    receipts.set(name, { filename: file.filename ?? "A file", receipt });
  }

  const { values, faults } = readForm(hook.config.fields, Object.fromEntries(sent));
  const filled: Filled = { values: Object.fromEntries(sent), faults, receipts };
  return { values, filled, ticket: typeof ticket === "string" && ticket.length >= 16 ? ticket : undefined };
}
