import { randomBytes } from "node:crypto";
import PostalMime from "postal-mime";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { canJail } from "../runtimes/container/testing/containers";
import { makeCertificate } from "../testing/certificate";
import { code, manual, step } from "../testing/flows";
import { startMailServer } from "../testing/mail";
import { freePort } from "../testing/pgbouncer";
import { ownFolder, ownServer, ownUpstream, sharedServer } from "../testing/use-server";

const server = sharedServer();
const containers = (await canJail("mail in containers")) ? ["container"] : [];
let mail;

beforeAll(async () => {
  mail = await startMailServer();
  await server.api.connections.create({ name: "mail", ...mail.connection });
});
afterAll(() => mail.close());

/** Gives the run, and the message if one arrived. */
async function send(config, input = {}) {
  const count = mail.messages.length;
  const flow = manual(step("send", "email", { connection: "mail", to: "ada@shop.example", ...config }));
  return { ...(await server.api.runs.start({ flow, ctx: { input } })), ...mail.messages[count] };
}

test("a value is never a header or markup", async () => {
  const text = 'x\r\nBcc: <i@b.example> "';
  const config = {
    to: "{{input.text}} <ada@shop.example>",
    subject: "Re {{input.text}}",
    html: "<a title={{input.a}}>{{input.b}}</a>",
  };
  const { raw, recipients, output } = await send(config, { text, a: "a onclick=b", b: "<i>" });
  expect([recipients, output.accepted]).toEqual([["ada@shop.example"], ["ada@shop.example"]]);
  expect(raw).not.toMatch(/^Bcc/im);
  expect(raw).toContain("From: Shop <orders@shop.example>");
  expect(raw).toContain("<a title=a&#32;onclick=b>&lt;i&gt;</a>");
});

test("addresses may be lists, and blind copies stay blind", async () => {
  const config = {
    to: '"Lee, Bo" <bo@shop.example>; {{input.list}},',
    cc: "{{input.none}}",
    bcc: "{{input.team}}@shop.example",
  };
  const { raw, recipients } = await send(config, {
    list: ["a@shop.example", "b@shop.example"],
    none: null,
    team: "desk",
  });
  expect(recipients).toEqual(["bo", "a", "b", "desk"].map((name) => `${name}@shop.example`));
  expect(raw).not.toContain("desk@");
});

test.each([
  [{ to: "{{input.value}}" }, "a@shop.example\r\nBcc: b@shop.example", "line break"],
  [{ to: "{{input.value}}" }, "a@shop.example b@shop.example", "is not an email address"],
  [{ to: "{{input.value}}" }, "Ada", "is not an email address"],
  [{ to: "{{input.value}}" }, null, "no recipient"],
  [{ to: "{{input.value}}@shop.example" }, "a@b.example, c", "must give one address"],
  [{ to: "nobody@shop.example" }, null, "No such mailbox"],
  [{ attachments: "{{input.value}}" }, { filename: "a", path: "notes.txt" }, "Attachment 1 must be a file"],
  [{ attachments: "{{input.value}}" }, { contentType: "text/plain", id: `file_${"0".repeat(40)}` }, "is not stored"],
])("%j with %j sends nothing", async (config, value, cause) => {
  const { error, raw } = await send(config, { value });
  expect([error.message, raw]).toEqual([expect.stringContaining(cause), undefined]);
});

test("a message that some recipients got succeeds, with a warning", async () => {
  const { output, steps } = await send({ cc: "nobody@shop.example" });
  expect([output.rejected, steps.send.warnings]).toEqual([
    ["nobody@shop.example"],
    [expect.stringContaining("nobody@")],
  ]);
});

test("a stored file is attached whole", async () => {
  const bytes = randomBytes(1_200_000);
  const file = await server.api.files.upload(new Blob([bytes]), "Réçu 7.pdf");
  const { raw } = await send({ text: "Attached", attachments: "{{input.file}}" }, { file });
  const [{ filename, mimeType, content }] = (await PostalMime.parse(raw)).attachments;
  expect([filename, mimeType, bytes.equals(Buffer.from(content))]).toEqual(["Réçu 7.pdf", "application/pdf", true]);
});

const IN_JS = `import { connection } from "runnel"
result = await connection("mail").send({ to: ["a@shop.example"], replyTo: "b@shop.example", text: "Hi",
  attachments: [{ filename: "a.bin", content: new Uint8Array([0, 255, 7]) }, { filename: "b.csv", content: "n,é" }] })`;
const IN_PYTHON = `from runnel import connection
result = connection("mail").send({"to": ["a@shop.example"]}, reply_to="b@shop.example", text="Hi",
  attachments=[{"filename": "a.bin", "content": bytes([0, 255, 7])}, {"filename": "b.csv", "content": "n,é"}])`;

test.each([
  ...["quickjs", "v8", ...containers].map((runtime) => [runtime, "javascript", IN_JS]),
  ...["pyodide", ...containers].map((runtime) => [runtime, "python", IN_PYTHON]),
])("a script sends files on %s, in %s", async (runtime, language, source) => {
  const ran = await server.api.runs.start({ flow: manual(code(source, { runtime, language, connections: ["mail"] })) });
  expect(ran).toMatchObject({ error: null, output: { accepted: ["a@shop.example"] } });
  expect(mail.messages.at(-1).raw).toMatch(/Reply-To: b@shop[^]*filename=a.bin\s+AP8H[^]*text\/csv[^]*bizDqQ==/);
});

test("a test names the cause, and sends nothing", async () => {
  const { key, cert } = makeCertificate(ownFolder());
  const password = "an-uncommon-password";
  const [upgrading, secure] = await Promise.all(
    [false, true].map((secure) => startMailServer({ key, cert, password, secure })),
  );
  onTestFinished(() => [upgrading, secure].forEach(({ close }) => close()));
  const good = { ...upgrading.connection, tls: "starttls", user: "shop", password, ca: String(cert) };
  const cases = [
    [{}, "took the password"],
    [{ tls: "tls", port: secure.port }, "took the password"],
    [{ password: "not-the-password" }, "refused the user or the password"],
    [{ ca: undefined }, "Paste that authority's certificate"],
    [{ ca: undefined, tls: "tls", port: secure.port }, "Paste that authority's certificate"],
    [{ tls: "tls" }, "Choose STARTTLS"],
    [{ tls: "off" }, "Turn the connection's TLS on"],
    [{ port: mail.port }, "does not offer TLS"],
    [{ port: await freePort() }, "nothing listens on that port"],
  ];
  for (const [at, [changes, cause]] of cases.entries()) {
    const made = await server.api.connections.create({ name: `mail-${at}`, ...good, ...changes });
    expect(JSON.stringify(made)).not.toContain("-password");
    expect
      .soft(await server.api.connections.test(made.id))
      .toEqual({ ok: at < 2, message: expect.stringContaining(cause) });
  }
  expect(upgrading.messages).toEqual([]);
  await server.api.connections.update("mail-0", { from: "other@shop.example" });
  await send({ connection: "mail-0" });
  expect(upgrading.messages).toMatchObject([{ isSecure: true, raw: expect.stringContaining("From: other@") }]);
});

test("the address rule holds for mail and APIs, whose tests give the entry", async () => {
  const upstream = await ownUpstream(({ headers }) => ({
    status: headers.authorization === "Bearer right" ? 200 : 401,
  }));
  const http = (token) => ({ name: token, baseUrl: upstream.url, auth: { type: "bearer", token } });
  const tried = async ({ connections }, fields) => connections.test((await connections.create(fields)).id);
  const { api } = await ownServer({ RUNNEL_ALLOW_PRIVATE_HOSTS: "" });
  expect((await tried(api, { name: "mail", ...mail.connection })).message).toContain(
    `entry for it is 127.0.0.1:${mail.port}.`,
  );
  expect(await tried(api, http("right"))).toEqual({
    ok: false,
    message: expect.stringContaining(`entry for it is ${upstream.host}.`),
  });
  expect([(await tried(server.api, http("right"))).ok, (await tried(server.api, http("wrong"))).ok]).toEqual([
    true,
    false,
  ]);
});
