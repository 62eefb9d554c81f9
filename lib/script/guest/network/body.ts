import host from "guest:host";
import type { WireBody } from "@/lib/script/network";
import { parseMarked } from "@/lib/flow/json-integers";
import { markBigIntegers } from "@/lib/script/values/big-integers";
import { fromByteText, toByteText } from "../../values/byte-text";
import type * as Text from "../../values/response-text";
import type * as Blobs from "../web/form-data";
import type { Content } from "../host";

export const fromWire = (body: WireBody): Content => ("text" in body ? body.text : fromByteText(atob(body.base64)));
export const toWire = (content: Content): WireBody =>
  typeof content === "string" ? { text: content } : { base64: btoa(toByteText(content)) };

/** Bytes are copied, so that the script may reuse its buffer at once. */
export function toContent(value: unknown): Content {
  if (value instanceof ArrayBuffer) return new Uint8Array(value.slice(0));
  return ArrayBuffer.isView(value)
    ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength).slice()
    : String(value);
}

/** The content type that a body implies when its headers give none. */
function impliedType(body: unknown): string | undefined {
  if (Object.prototype.toString.call(body) === "[object URLSearchParams]")
    return "application/x-www-form-urlencoded;charset=UTF-8";
  return typeof body === "string" ? "text/plain;charset=UTF-8" : undefined;
}

const blobs = () => host.require("blobs") as typeof Blobs;

const isBlobOrForm = (body: unknown): body is Blobs.Blob | Blobs.FormData =>
  /^\[object (Blob|File|FormData)\]$/.test(Object.prototype.toString.call(body));

/** Each is in the form that it came in, and is converted only when the script asks for the other. */
const contents = new WeakMap<Body, Content>();

export const contentOf = (body: Body): Content | undefined => contents.get(body);

/** What `Request` and `Response` share. Bodies are whole values here, not streams. */
export class Body {
  bodyUsed = false;

  constructor(
    body: unknown,
    readonly headers: Headers,
  ) {
    if (body == null) return;
    const { content, type } = isBlobOrForm(body)
      ? blobs().toBody(body)
      : { content: toContent(body), type: impliedType(body) };
    contents.set(this, content);
    if (type && !headers.has("content-type")) headers.set("content-type", type);
  }

  #take(): Content {
    if (this.bodyUsed) throw new TypeError("The body has already been read. Keep the result, or call clone() first.");
    this.bodyUsed = true;
    return contentOf(this) ?? "";
  }

  async text(): Promise<string> {
    const content = this.#take();
    if (typeof content === "string") return content;
    return (host.require("text") as typeof Text).readText(content, this.headers.get("content-type"));
  }

  async bytes(): Promise<Uint8Array<ArrayBuffer>> {
    const content = this.#take();
    return typeof content === "string" ? new TextEncoder().encode(content) : content.slice();
  }

  async arrayBuffer(): Promise<ArrayBuffer> {
    return (await this.bytes()).buffer;
  }

  async blob(): Promise<Blobs.Blob> {
    return new (blobs().Blob)([this.#take()], { type: this.headers.get("content-type") ?? "" });
  }

  async json(): Promise<unknown> {
    return parseMarked(markBigIntegers(await this.text()));
  }
}
