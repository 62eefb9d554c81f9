import type { JsonObject } from "@/lib/flow/json";
import { versions, type Converter } from "../converter";
import { call, code, Code, js } from "../source";
import { HTML_TYPE } from "./triggers";

const MODES = ["firstIncomingItem", "allIncomingItems", "json", "text", "binary", "redirect", "noData"] as const;

export const respondToWebhook: Converter = {
  label: "Respond to Webhook",
  types: ["respondToWebhook"],
  versions: versions(1, 1.5),
  becomes: "A Respond step",
  convert(parameters) {
    const { options } = parameters;
    parameters.only("enableResponseOutput", false);
    options.ignore("enableStreaming");
    const mode = parameters.choice("respondWith", MODES);
    const status = options.value("responseCode", mode === "redirect" ? 307 : 200);
    const given = options
      .list("responseHeaders.entries")
      .map((one) => [one.text("name").toLowerCase(), one.value("value", "")] as const);
    const headers = [
      ...given,
      ...(mode === "redirect" ? [["location", parameters.value("redirectURL", "")] as const] : []),
    ];
    const key = options.text("responseKey");
    const under = (value: string) => (key ? { [key]: code(value) } : code(value));
    const text = parameters.value("responseBody", mode === "json" ? '{"myField": "value"}' : "");
    const isNamed = parameters.choice("responseDataSource", ["automatically", "set"]) === "set";
    const body = {
      firstIncomingItem: under("$json"),
      allIncomingItems: under("$input.all().map(({ json }) => json)"),
      json: call("n8n.parseBody", text),
      text: text instanceof Code ? code(`${call("n8n.convert.string", text)} ?? ""`) : String(text),
      binary: call(
        "n8n.fileOf",
        code("$input.first()"),
        isNamed ? parameters.value("inputFieldName", "data") : code("Object.keys($binary)[0]"),
      ),
      redirect: "",
      noData: "",
    }[mode];
    const bodyType = mode === "binary" ? "file" : mode === "text" || body === "" ? "text" : "json";
    if (mode === "firstIncomingItem" && !key && headers.length === 0 && typeof status === "number")
      return { parts: [{ kind: "respond", config: { status, body: "{{last_output[0].json}}" } }] };

    const from = (path: string) => `{{last_output[0].json.${path}}}`;
    const named: JsonObject = Object.fromEntries(headers.map(([name], at) => [name, from(`headers[${at}]`)]));
    const config = {
      status: from("status"),
      headers: { ...(mode === "text" && HTML_TYPE), ...named },
      bodyType,
      body: from("body"),
    };
    const reply = { status, headers: headers.length > 0 ? headers.map(([, value]) => value) : undefined, body };
    const script = {
      summary: "Make the answer",
      code: `const reply = ${js(reply)};\nreturn [...$input.all(), { json: reply, port: "reply" }];`,
      outputs: ["out", "reply"],
    };
    return { parts: [{ script }], aside: { role: "send", kind: "respond", config } };
  },
};
