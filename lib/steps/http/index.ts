import { Globe } from "lucide";
import { httpRequest } from "@/lib/actions/http";
import { stepError } from "@/lib/flow/step-error";
import { defineStep } from "../define-step";
import { checkHttp } from "./check";
import { httpConfig } from "./config";
import { paginate, type Requests } from "./paginate";
import type { Page } from "./read-page";
import { buildRequest, requestByName, sentRequest } from "./request";
import { assertSucceeded, readAnswer } from "./response";
import { httpReach } from "./reach";
import { idWarnings } from "./upload";

export const http = defineStep({
  kind: "http",
  label: "HTTP request",
  description: "Call an API",
  icon: { shape: Globe, tone: "info" },
  group: "Connect",
  keywords: [
    "fetch",
    "api",
    "rest",
    "get",
    "post",
    "url",
    "alert",
    "notify",
    "send",
    "sms",
    "download",
    "upload",
    "curl",
  ],
  config: httpConfig,
  initial: () => ({ files: "stored" }),
  readsSecrets: true,
  reach: httpReach,
  summary: ({ method, url }) => (url ? `${method} ${url.replace(/^https?:\/\//, "")}` : "No URL yet"),
  check: checkHttp,
  sends: sentRequest,
  async run(context) {
    const { config, scope, host, call, report } = context;
    const fullResponse = config.fullResponse || undefined;
    async function get({ named, real }: Requests): Promise<Page> {
      const answer = await call(httpRequest, { ...named, fullResponse }, { ...real, fullResponse });
      if ("refusal" in answer) throw stepError("network", answer.refusal);
      const response = { ...answer, headers: Object.fromEntries(answer.headers) };
      // Without one of its pages, the list would be wrong.
      if (config.paginate) assertSucceeded(response, 300);
      else if (!fullResponse) assertSucceeded(response);
      return { ...response, body: await readAnswer(response, config, host) };
    }
    const real = await buildRequest(config, scope, host);
    report.warnings.push(...idWarnings(real).filter((text) => !report.warnings.includes(text)));
    const first = { real, named: real.secrets.length === 0 ? real : requestByName(config, scope, host.limits) };
    const { status, headers, body } = await (config.paginate
      ? paginate(config.paginate, first, get, context)
      : get(first));
    return { output: fullResponse ? { status, headers, body } : body };
  },
});
