// Builders for cases about bytes on the wire.
import { readFileSync } from "node:fs";
import { chain, check, equal, js, step, webhook } from "./kit.mjs";

export const hex = (text) => Buffer.from(text, "hex");
/** A header value whose bytes on the wire are UTF-8. */
export const rawUtf8 = (text) => Buffer.from(text).toString("latin1");
export const typed = (type, body, headers) => ({
  headers: { ...(type && { "content-type": type }), ...headers },
  body,
});
/** Either the right text, or a file that still has these bytes. */
export const textOrBytes = (part, bytes) => (found) =>
  found?.includes?.(part) || found?.base64 === bytes.toString("base64");

export const MULTIPART = "multipart/form-data; boundary=B";
export const part = (head, bytes) =>
  Buffer.concat([
    Buffer.from(`--B\r\nContent-Disposition: form-data; ${head}\r\n\r\n`),
    Buffer.from(bytes),
    Buffer.from("\r\n--B--\r\n"),
  ]);

/** An HTTP step gets this answer, and its output has these parts. Addresses beside it answer `{url, cookie, authorization}`. */
export const answeredBy =
  (open) =>
  (name, answer, wanted, { userinfo = "", path = "/start", ...config } = {}) => ({
    name,
    async play({ run }) {
      const { url } = open.route(({ url, headers: { cookie, authorization } }) =>
        url.endsWith("/start") ? answer : { json: { url: url.slice(url.lastIndexOf("/")), cookie, authorization } },
      );
      const { output } = await run({
        flow: chain(step("h", "http", { url: url.replace("//", `//${userinfo}`) + path, ...config })),
      });
      check(output, wanted, "answer");
    },
  });

/** A webhook gets these bytes, and sees this body. */
export const posted = (name, type, body, wanted) => ({
  name,
  async play({ publish }) {
    const { post } = await publish(webhook(chain(js("result = event.body"))));
    equal((await post(body, type)).json, wanted, "body");
  },
});

/** examples/clean-csv.json gets this file, and the rows under its answer's header are these. */
export const cleaned = (name, bytes, wanted) => ({
  name,
  async play({ publish }) {
    const { post } = await publish(webhook(JSON.parse(readFileSync("examples/clean-csv.json", "utf8"))));
    const { status, text } = await post(part('name="file"; filename="a.csv"', bytes), MULTIPART);
    equal(status, 200, "status");
    equal(text.trimEnd().split(/\r?\n/).slice(1), wanted, "rows");
  },
});

/** The schedule can be published, and its next time passes this test. */
export const scheduled = (name, cron, test) => ({
  name,
  async play({ data, api }) {
    const flow = chain(js("result = 1"));
    flow.steps[0] = step("start", "trigger", { type: "schedule", cron });
    const { id } = await data("POST", "/flows", { flow });
    try {
      equal(test(new Date((await data("POST", `/flows/${id}/publish`, {})).nextRunAt)), true, "next time fits");
    } finally {
      await api("DELETE", `/flows/${id}`);
    }
  },
});

/** A webhook is called, its draft is edited, and replay must not call that the same. */
export const replayNotices = (name, flowFor, edit, suffix = "") => ({
  name,
  async play({ publish, api, send }) {
    const flow = flowFor();
    const { id, webhookPath } = await publish(flow);
    equal(
      (
        await send(webhookPath.replace("/:id", "") + suffix, {
          method: "POST",
          headers: { "content-type": "application/json" },
          body: '{"n":5}',
        })
      ).status,
      200,
      "status",
    );
    const verdict = async (draft) =>
      /"verdict":"(\w+)"/.exec((await api("POST", `/flows/${id}/replay`, { flow: draft })).text)?.[1];
    equal(await verdict(flow), "same", "verdict before the edit");
    edit(flow);
    equal(await verdict(flow), "changed", "verdict");
  },
});

export const jsonata = (expression) => step("e", "expression", { expression });

/** The run gives the right value, or it fails. A warning beside a wrong value is not enough. */
export async function rightOrRefused({ data }, flow, input, wanted) {
  const { status, output } = await data("POST", "/runs", { flow, ctx: { input } });
  if (status !== "failed") equal(output, wanted, "output of a run that succeeded");
}

/** A script on a collection with these records is right, or fails. */
export const stored = (name, collection, records, code, wanted) => ({
  name,
  async play(client) {
    await client.data("POST", "/collections", collection);
    for (const record of records) await client.data("POST", `/collections/${collection.name}/records`, record);
    await rightOrRefused(client, chain(js(code, { style: "script" })), {}, wanted);
  },
});

/** Validation has something to say about this flow. */
export const flagged = (name, flow) => ({
  name,
  async play({ data }) {
    const { errors, warnings } = await data("POST", "/flows/validate", { flow });
    equal(errors.length + warnings.length > 0, true, "flagged");
  },
});

/** The requests of an HTTP step, each as "METHOD /path body", are these. `configFor` gets the address to call. */
export const sentBy = (open) => (name, configFor, input, wanted, answer) => ({
  name,
  async play({ data }) {
    const api = open.route(answer);
    await data("POST", "/runs", { flow: chain(step("h", "http", configFor(api.url))), ctx: { input } });
    equal(
      api.calls.map(({ method, url, text }) => `${method} ${url.slice(url.indexOf("/", 1))} ${text}`.trim()),
      wanted,
      "requests",
    );
  },
});
