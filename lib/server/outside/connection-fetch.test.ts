import { afterAll, beforeAll, expect, test } from "vitest";
import { canJail } from "../runtimes/container/testing/containers";
import { code, manual } from "../testing/flows";
import { startUpstream } from "../testing/upstream";
import { sharedServer } from "../testing/use-server";

const TOKEN = "a-token-of-the-shop";
const server = sharedServer();
const containers = (await canJail("connections in containers")) ? ["container"] : [];
let shop, other;

beforeAll(async () => {
  shop = await startUpstream(({ path, headers }) => ({ json: { path, saw: headers.authorization } }));
  other = await startUpstream(() => ({ json: {} }));
  await server.api.connections.create({
    name: "shop",
    baseUrl: `${shop.url}/v1`,
    auth: { type: "bearer", token: TOKEN },
  });
});
afterAll(() => [shop, other].forEach((upstream) => upstream.close()));

const IN_JS = `import { connection } from "runnel"
const { path, saw } = await (await connection("shop").fetch("me")).json()
result = [path, [...saw].reverse().join(""), await connection("shop").fetch(input).catch((error) => error.message)]`;
const IN_PYTHON = `from runnel import connection
answer = connection("shop").fetch("me").json()
try: connection("shop").fetch(input)
except Exception as error: result = [answer["path"], answer["saw"][::-1], str(error)]`;

test.each([
  ...["quickjs", "v8", ...containers].map((runtime) => [runtime, "javascript", IN_JS]),
  ...["pyodide", ...containers].map((runtime) => [runtime, "python", IN_PYTHON]),
])("on %s, %s uses a credential at its own origin, and never holds it", async (runtime, language, source) => {
  const flow = manual(code(source, { runtime, language, connections: ["shop"] }));
  // Reversed, the token would get past the masking of outputs.
  expect(await server.api.runs.start({ flow, ctx: { input: other.url } })).toMatchObject({
    error: null,
    output: ["/v1/me", "*** reraeB", expect.stringContaining("leads elsewhere")],
  });
  expect([shop.requests.at(-1).headers.authorization, other.requests]).toEqual([`Bearer ${TOKEN}`, []]);
});
