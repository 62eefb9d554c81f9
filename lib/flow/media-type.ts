import { MIMEType } from "whatwg-mimetype";

export interface MediaType {
  /** Such as `application/json`, in lower case. Empty when the header names none. */
  essence: string;
  charset?: string;
  boundary?: string;
}

/** Of a header that was sent more than once the last type counts, as in the Fetch Standard. */
export function mediaTypeOf(contentType: string | null | undefined): MediaType {
  let found: MediaType = { essence: "" };
  for (const value of contentType?.match(/(?:"[^"]*"|[^,])+/g) ?? []) {
    const { essence, parameters } = MIMEType.parse(value) ?? {};
    if (!essence || essence === "*/*") continue;
    const charset = parameters?.get("charset") ?? (essence === found.essence ? found.charset : undefined);
    found = { essence, charset, boundary: parameters?.get("boundary") };
  }
  return found;
}

export const JSON_TYPE = "application/json; charset=utf-8";
export const FORM_TYPE = "application/x-www-form-urlencoded";

export const isJsonType = (essence: string): boolean => /[/+]json$|\/x-json$|\/x-amz-json-/.test(essence);
export const isJsonLinesType = (essence: string): boolean => /[/+-](ndjson|jsonl|json-?lines|json-seq)$/.test(essence);
export const isMarkupType = (essence: string): boolean => /[/+](xml|html)$/.test(essence);

/** Whether a body of this type is text, if its bytes are. One with no type may be. */
export const isTextType = (essence: string): boolean =>
  /^$|^text\/|[/+-](xml|yaml|toml|javascript|graphql|sql|csv|jwt|urlencoded)$/.test(essence) ||
  isJsonType(essence) ||
  isJsonLinesType(essence);
