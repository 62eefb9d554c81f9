const SHORTEST_BASE64 = 4;

const HTML_ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/** Base64 spells a value in three ways, by how many bytes come before it. The letters at its edges vary, and are left out. */
const base64Forms = (bytes: Buffer): string[] =>
  [0, 1, 2].map((before) =>
    Buffer.concat([Buffer.alloc(before), bytes])
      .toString("base64")
      .slice(Math.ceil((before * 4) / 3), Math.floor(((before + bytes.length) * 4) / 3)),
  );

function percentForms(value: string): string[] {
  const usual = encodeURIComponent(value);
  const strict = usual.replace(/[!'()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`);
  const asForm = new URLSearchParams({ "": value }).toString().slice(1);
  const inQuery = usual.replaceAll("'", "%27");
  return [
    usual,
    strict,
    asForm,
    inQuery,
    strict.replaceAll("%2F", "/"),
    encodeURI(value),
    encodeURIComponent(usual),
  ].flatMap((form) => [form, form.replace(/%../g, (escape) => escape.toLowerCase())]);
}

/** The ways in which a server is likely to repeat a value that it was sent, each also as its bytes read. */
export function formsOf(secret: string): string[] {
  const bytes = Buffer.from(secret);
  const value = bytes.toString();
  const json = JSON.stringify(value).slice(1, -1);
  const html = value.replace(/[&<>"]/g, (sign) => HTML_ENTITIES[sign] ?? sign);
  const base64 = [bytes.toString("base64"), ...base64Forms(bytes)].filter(({ length }) => length >= SHORTEST_BASE64);
  const hex = bytes.toString("hex");
  return [
    ...[value, value.toLowerCase(), value.toUpperCase(), hex, hex.toUpperCase()],
    ...[json, json.replaceAll("/", "\\/"), JSON.stringify(json).slice(1, -1)],
    ...["'", "&#39;", "&#x27;"].map((apostrophe) => html.replaceAll("'", apostrophe)),
    ...percentForms(value),
    ...base64.flatMap((form) => [form, form.replaceAll("+", "-").replaceAll("/", "_")]),
  ].flatMap((form) => [form, Buffer.from(form).toString("latin1")]);
}
