import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { manual, step } from "@/lib/server/testing/flows";
import { ownUpstream, sharedServer } from "@/lib/server/testing/use-server";
import { isCurl } from "./is-curl";
import { readCurl } from "./read-curl";

const URL = "https://api.shop.example/orders";
const TOKEN = { Authorization: "Bearer {{secrets.SHOP_TOKEN}}" };
const posted = (body, more) => ({ method: "POST", url: URL, body, ...more });

test.each([
  [
    "a browser, for bash",
    String.raw`curl '${URL}?page=2&q=a%20b' \
  -H 'accept: */*' \
  -H 'content-type: application/json' \
  -b 'sid=abc; theme=dark' \
  -H 'if-none-match: W/"1"' \
  -H 'sec-ch-ua: "Chromium";v="156"' \
  --data-raw $'{"note":"it\'s\u0021\\n$5"}' --compressed`,
    posted(
      { note: "it's!\n$5" },
      { query: { page: "2", q: "a b" }, headers: { accept: "*/*", Cookie: "{{secrets.SHOP_COOKIE}}" } },
    ),
    { SHOP_COOKIE: "sid=abc; theme=dark" },
  ],
  [
    "a browser, for cmd",
    `curl ^"${URL}?a=1^&b=^%^41^" ^\r\n  -H ^"Authorization: Bearer t0k^" ^\r\n  --data-raw ^"^{^\\^"n^\\^":^\\^"^$5^\\^"^}^"`,
    posted({ n: "$5" }, { query: { a: "1", b: "A" }, headers: TOKEN }),
    { SHOP_TOKEN: "t0k" },
  ],
  [
    "a manual, with a prompt, a fence and a pipe",
    `\`\`\`sh\n$ curl -sSL -XPOST \\ \n  -H "Authorization: Bearer <YOUR-TOKEN>" \\\n  ${URL} \\\n  -d '{\n  "n": 1\n}' | jq .\n\`\`\``,
    posted({ n: 1 }, { headers: TOKEN }),
    { SHOP_TOKEN: "" },
  ],
  [
    "a key as the user, and a form",
    `curl ${URL} -u "sk_test_123:" -d amount=2000 -d "metadata[order]"=7 --data-urlencode "note=a&b" -d customer={{ID}}`,
    posted(
      { amount: "2000", "metadata[order]": "7", note: "a&b", customer: '{{"{{"}}ID}}' },
      { url: "https://{{secrets.SHOP_KEY}}:@api.shop.example/orders", bodyType: "form" },
    ),
    { SHOP_KEY: "sk_test_123" },
  ],
  [
    "variables, one of them a secret already",
    `curl.exe ${URL}/$ID \`\n -H "x-api-key: $KNOWN" \`\n -H "Authorization: Bearer \${OTHER_KEY}"`,
    { url: `${URL}/$ID`, headers: { "x-api-key": "{{secrets.KNOWN}}", Authorization: "Bearer {{secrets.OTHER_KEY}}" } },
    { OTHER_KEY: "" },
  ],
  [
    "a URL with no quotes",
    `curl ${URL}?a=1&api_key=k1&a=2 -m 2.5`,
    { url: `${URL}?a=1&api_key={{secrets.SHOP_API_KEY_2}}&a=2`, timeoutMs: 2500 },
    { SHOP_API_KEY_2: "k1" },
  ],
  ["curled quotes", `curl -G “${URL}” -d ‘q=a b’`, { url: URL, query: { q: "a b" } }, {}],
  [
    "a number that keeps its zero",
    `curl --request PUT --url ${URL} --json @- <<'EOF'\n{"price": 10.50, "token": "t1"}\nEOF`,
    posted('{"price": 10.50, "token": "{{secrets.SHOP_TOKEN}}"}', {
      method: "PUT",
      headers: { Accept: "application/json" },
    }),
    { SHOP_TOKEN: "t1" },
  ],
  [
    "an upload",
    `curl ${URL} -H "Content-Type: multipart/form-data" -F file=@a.pdf --form 'name="a b"'`,
    posted({ file: "{{last_output}}", name: "a b" }, { bodyType: "multipart" }),
    {},
  ],
  [
    "a token in the path",
    "curl https://api.telegram.org/bot12:abc/getMe",
    { url: "https://api.telegram.org/bot{{secrets.TELEGRAM_TOKEN}}/getMe" },
    { TELEGRAM_TOKEN: "12:abc" },
  ],
])("reads %s", (_name, command, config, secrets) => {
  expect(isCurl(command)).toBe(true);
  const read = readCurl(command, ["KNOWN", "SHOP_API_KEY"]);
  expect(read.config).toEqual(config);
  expect(Object.fromEntries(read.secrets.map(({ name, value }) => [name, value]))).toEqual(secrets);
});

test.each([
  ["curl -s", "has no URL"],
  [`curl ${URL} -H`, "needs a value"],
  [`curl ${URL} --digest -u a:b`, "--digest"],
  [`curl ${URL} -H Accept: text/csv`, "second URL"],
  [`curl ${URL}/<id>`, "fill it in first"],
  [`curl ${URL} -d "{\\"a\\": 1}`, "never closed"],
  [`curl ${URL} -d '{"a":1}`, "never closed"],
  [`curl '${URL}/1' ;\ncurl '${URL}/2'`, "one at a time"],
  ["curl ftp://shop.example/a", "ftp://"],
])("%s is refused", (command, words) => expect(() => readCurl(command)).toThrow(words));

test("what could not be taken over is said, and code is not taken for a command", () => {
  expect(readCurl(`curl -k "${URL}/$ID"`).remarks).toEqual([expect.stringContaining("--insecure"), "Fill in $ID."]);
  expect(["curl = 1", "curl (x)", "curls up"].filter(isCurl)).toEqual([]);
});

const server = sharedServer();
const shell = (line) => promisify(execFile)("sh", ["-c", line], { env: { PATH: process.env.PATH } });
const hasCurl = await shell("command -v curl").catch(() => false);

test
  .skipIf(!hasCurl)
  .each([
    `-u 'jane@shop.example:p@ss word' -d a=1 -d a=2 --data-urlencode 'b={{input}} é&'`,
    `-X PATCH -H 'X-Api-Key: made-up-key-0001' -H 'Content-Type: application/json' -d '{"t":"{{secrets.A}}","p":1.0}'`,
    `-G --url-query 'q=a+b' -H 'Content-Type: text/xml' -b 'a=1'`,
    `-H 'Content-Type: text/xml' --data-binary '<a>{{"x"}} &amp;</a>'`,
  ])("the step sends what curl %s sends", async (options) => {
  const api = await ownUpstream(() => ({ json: {} }));
  const command = `curl -s '${api.url}/a%20b?x=1' ${options}`;
  await shell(command);
  const { config, secrets } = readCurl(
    command,
    (await server.api.secrets.list()).data.map(({ name }) => name),
  );
  for (const secret of secrets) await server.api.secrets.create(secret);
  expect((await server.api.runs.start({ flow: manual(step("call", "http", config)) })).error).toBe(null);
  const [real, ours] = api.requests.map(({ method, path, query, text, headers }) => ({
    ...{ method, path, query, text: headers["content-type"]?.includes("form") ? [...new URLSearchParams(text)] : text },
    headers: ["authorization", "x-api-key", "cookie", "content-type"].map((name) => headers[name]),
  }));
  expect(ours).toEqual(real);
});
