// Requests that go out, and the answers that come back.
import { gzipSync } from "node:zlib";
import { answeredBy, hex, rawUtf8, rightOrRefused, sentBy, textOrBytes, typed } from "../exchanges.mjs";
import { chain, js, latin1, step, utf16 } from "../kit.mjs";

const PNG = hex("89504e470d0a1a0a00ff80fe");
const file = { base64: PNG.toString("base64") };
const RSS = latin1('<?xml version="1.0" encoding="ISO-8859-1"?><t>Grüße</t>');
const PAGE = latin1('<meta charset="windows-1251"><p>\xcf\xe8\xf0');
const ROWS = Array.from({ length: 3000 }, (_, n) => `${n},${(n * 7919) % 10007}`).join("\n");

export default ({ open }, answered = answeredBy(open), sent = sentBy(open)) => [
  answered("charset in the XML declaration", typed("application/rss+xml", RSS), textOrBytes("Grüße", RSS)),
  answered("charset in an HTML meta tag", typed("text/html", PAGE), textOrBytes("Пир", PAGE)),
  answered("an unlabelled Windows CSV", typed("text/csv", latin1("José")), textOrBytes("José", latin1("José"))),
  answered("UTF-16 CSV with a byte-order mark", typed("text/csv", utf16("a\tb")), "a\tb"),
  answered("UTF-16 JSON with a byte-order mark", typed("application/json", utf16('{"a":1}')), { a: 1 }),
  answered("a download with no Content-Type", typed(null, PNG), file),
  answered("a download whose type has an unquoted name", typed("application/pdf; name=My Report.pdf", PNG), file),
  answered("a download with Content-Type twice", typed(["image/png", "image/png"], PNG), file),
  answered(
    "fullResponse on an error page labelled JSON",
    { status: 502, ...typed("application/json", "<html>Bad gateway</html>") },
    { status: 502 },
    { fullResponse: true },
  ),
  answered("a JSON answer of one line break", typed("application/json", "\n"), null),
  answered("an unknown charset label", typed("application/json; charset=utf8mb4", '{"a":1}'), { a: 1 }),
  answered("CSV as application/csv is text", typed("application/csv", "a,b"), "a,b"),
  answered("JSON as application/x-amz-json-1.1", typed("application/x-amz-json-1.1", '{"a":1}'), { a: 1 }),
  answered(
    "a redirect to a UTF-8 path",
    { status: 302, headers: { location: rawUtf8("café") } },
    { url: "/caf%C3%A9" },
  ),
  answered(
    "a download's name in UTF-8",
    typed("application/pdf", PNG, { "content-disposition": rawUtf8('attachment; filename="résumé.pdf"') }),
    { filename: "résumé.pdf" },
  ),
  answered(
    "a percent sign in a URL's password",
    {},
    { authorization: `Basic ${btoa("u:50%off")}` },
    { userinfo: "u:50%off@", path: "/me" },
  ),
  {
    name: "XML with an XML Content-Type is not quoted",
    flow: chain(
      step("h", "http", {
        method: "POST",
        url: `${open.url}/echo`,
        headers: { "content-type": "application/xml" },
        body: "<a>1</a>",
      }),
      js("result = last_output.text"),
    ),
    expect: { output: "<a>1</a>" },
  },
  answered("fullResponse on a 407", { status: 407, json: {} }, { status: 407 }, { fullResponse: true }),
  sent(
    "an empty id does not send DELETE to the whole list",
    (url) => ({ method: "DELETE", url: `${url}/orders/{{input.id}}` }),
    { id: "" },
    [],
  ),
  sent(
    "a 301 keeps a POST and its body",
    (url) => ({ method: "POST", url: `${url}/orders`, body: [1] }),
    {},
    ["POST /orders [1]", "POST /orders/ [1]"],
    ({ url }) => (url.endsWith("/orders") ? { status: 301, headers: { location: "orders/" } } : undefined),
  ),
  sent(
    "the step's query replaces a name in the URL",
    (url) => ({ url: `${url}/rows?after=k9&size=20`, query: { size: 50 } }),
    {},
    ["GET /rows?after=k9&size=50"],
  ),
  sent(
    "numbers in a body written as text are sent as written",
    (url) => ({ method: "POST", url: `${url}/a`, body: '{"rate":2.0,"amount":0.123456789012345678}' }),
    {},
    ['POST /a {"rate":2.0,"amount":0.123456789012345678}'],
  ),
  sent(
    "text in an XML body stays text",
    (url) => ({
      method: "POST",
      url: `${url}/a`,
      bodyType: "text",
      headers: { "content-type": "text/xml" },
      body: "<n>{{input.n}}</n>",
    }),
    { n: "A&B <x" },
    ["POST /a <n>A&amp;B &lt;x</n>"],
  ),
  {
    name: "a gzip answer that is cut off fails the step",
    play(client) {
      const packed = gzipSync(ROWS);
      const { url } = open.route(() =>
        typed("text/csv", packed.subarray(0, packed.length >> 1), { "content-encoding": "gzip" }),
      );
      return rightOrRefused(
        client,
        chain(step("h", "http", { url }), js("result = last_output.split('\\n').length")),
        {},
        3000,
      );
    },
  },
];
