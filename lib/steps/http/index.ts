import { Globe } from "lucide";
import { httpRequest } from "@/lib/actions/http";
import { stepError } from "@/lib/flow/step-error";
import { defineStep } from "../define-step";
import { checkHttp } from "./check";
import { httpConfig } from "./config";
import { buildRequest, requestByName, sentRequest } from "./request";
import { assertSucceeded, readAnswer } from "./response";
import { httpReach } from "./reach";

export const http = defineStep({
  kind: "http",
  label: "HTTP request",
  description: "Call an API",
  icon: { shape: Globe, tone: "info" },
  group: "Connect",
  keywords: ["fetch", "api", "rest", "get", "post", "url", "alert", "notify", "send", "sms", "download", "upload"],
  config: httpConfig,
  initial: { files: "stored" },
  readsSecrets: true,
  reach: httpReach,
  summary: ({ method, url }) => (url ? `${method} ${url.replace(/^https?:\/\//, "")}` : "No URL yet"),
  check: checkHttp,
  sends: sentRequest,
  async run({ config, scope, host, call }) {
    const real = await buildRequest(config, scope, host);
    const named = real.secrets.length === 0 ? real : requestByName(config, scope, host.limits);
    const fullResponse = config.fullResponse || undefined;
    const answer = await call(httpRequest, { ...named, fullResponse }, { ...real, fullResponse });
    if ("refusal" in answer) throw stepError("network", answer.refusal);
    const response = { ...answer, headers: Object.fromEntries(answer.headers) };
    if (!config.fullResponse) assertSucceeded(response);
    const body = await readAnswer(response, config, host);
    return { output: config.fullResponse ? { status: response.status, headers: response.headers, body } : body };
  },
});
