import { execFileSync, spawnSync } from "node:child_process";
import { createHmac } from "node:crypto";
import { expect, test } from "vitest";
import { faultOfCaller } from "@/lib/server/entry/webhooks/check-caller";
import { triggerConfig } from "@/lib/steps/trigger/config";
import { curlLine } from "./curl";

const lineFor = (config: object) => curlLine("https://flows.example", "/hooks/orders/:id", triggerConfig.parse(config));

test.skipIf(process.platform === "win32")("sample data reaches curl as data", () => {
  const input = { note: `it's $(echo x) "so" \`echo y\`` };
  const line = lineFor({ sample: { input, event: { params: { id: "a/b" } } } });
  const words = execFileSync("sh", ["-c", `curl() { printf '%s\\n' "$@"; }; ${line}`], { encoding: "utf8" });
  expect(words.trim().split("\n")).toEqual([
    ...["-X", "POST", "https://flows.example/hooks/orders/a%2Fb"],
    ...["-H", "content-type: application/json", "-d", JSON.stringify(input)],
  ]);
});

test("a method without a body sends none", () =>
  expect(lineFor({ methods: ["GET"] })).toBe("curl -X GET 'https://flows.example/hooks/orders/ID'"));

const canSign = spawnSync("sh", ["-c", "command -v openssl"]).status === 0;

test.skipIf(!canSign).each(["hex", "base64"])("the command signs the body that it sends, in %s", (encoding) => {
  const input = { note: "it's" };
  const line = lineFor({ sample: { input }, auth: { type: "hmac", secret: "KEY", encoding, prefix: "v1=" } });
  const words = execFileSync("sh", ["-c", `SECRET='a key'; curl() { printf '%s\\n' "$@"; }; ${line}`]).toString();
  const signature = createHmac("sha256", "a key").update(JSON.stringify(input)).digest(encoding);
  expect(words.split("\n")).toContain(`x-signature: v1=${signature}`);
});

test.skipIf(!canSign).each(["stripe", "slack", "standard", "twilio"])(
  "the command passes the check of %s",
  async (type) => {
    const [auth, secret] = [{ type, secret: "KEY" }, `whsec_${btoa("a made-up key")}`];
    const line = lineFor({ sample: { input: { note: "it's" } }, auth });
    const words = `${execFileSync("sh", ["-c", `SECRET='${secret}'; curl() { printf '%s\\n' "$@"; }; ${line}`])}`
      .trim()
      .split("\n");
    const headers = Object.fromEntries(words.filter((_, at) => words[at - 1] === "-H").map((word) => word.split(": ")));
    const { origin, pathname, search } = new URL(words[2]);
    const call = { headers, target: pathname + search, publicUrl: origin, body: async () => Buffer.from(words.at(-1)) };
    expect(await faultOfCaller(auth, secret, call)).toBe(undefined);
  },
);
