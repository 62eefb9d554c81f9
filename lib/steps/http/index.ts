import { Globe } from "lucide";
import { defineStep } from "../define-step";
import { checkHttp } from "./check";
import { httpConfig } from "./config";
import { buildRequest, sentRequest } from "./request";
import { assertSucceeded, readBody } from "./response";
import { httpReach } from "./reach";

export const http = defineStep({
  kind: "http",
  label: "HTTP request",
  description: "Call an API",
  icon: { shape: Globe, tone: "info" },
  keywords: ["fetch", "api", "rest", "get", "post", "url", "alert", "notify", "send"],
  config: httpConfig,
  readsSecrets: true,
  reach: httpReach,
  summary: ({ method, url }) => (url ? `${method} ${url.replace(/^https?:\/\//, "")}` : "No URL yet"),
  check: checkHttp,
  sends: sentRequest,
  async run({ config, scope, host, signal, report, info, place }) {
    const request = await buildRequest(config, scope, host);
    // The same for every try of this step in this run, so that the other side can spot a repeat.
    request.headers["idempotency-key"] ??= encodeURIComponent(
      [info.toolCallId ?? info.runId, place.key, ...place.passes].join("."),
    );
    report.stats.fetchCount++;
    const response = await host.http(request, signal);
    if (!config.fullResponse) assertSucceeded(response);
    const body = readBody(response, host.limits.jsonDepth);
    return { output: config.fullResponse ? { status: response.status, headers: response.headers, body } : body };
  },
});
