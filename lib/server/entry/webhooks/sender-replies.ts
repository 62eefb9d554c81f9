// The answers that particular senders need in place of the usual ones.
import { valueAt, type JsonObject } from "@/lib/flow/json";
import { FORM_TYPE, mediaTypeOf } from "@/lib/flow/media-type";
import type { WebhookAuth } from "@/lib/steps/trigger/config";
import { jsonReply, type Reply } from "../../base/http/reply";

/** Slack asks this of an address before it sends events there. */
export function challengeReply(auth: WebhookAuth | undefined, event: () => JsonObject): Reply | undefined {
  if (auth?.type !== "slack") return undefined;
  const { body } = event();
  const challenge = valueAt(body, ["challenge"]);
  const isAsked = valueAt(body, ["type"]) === "url_verification" && typeof challenge === "string";
  return isAsked ? jsonReply(200, { challenge }) : undefined;
}

/** For a call that is only acknowledged. Slack would show JSON to whoever typed a command, and Twilio logs it as an error. */
export function quietReply(auth: WebhookAuth | undefined, event: JsonObject | undefined): Reply | undefined {
  if (auth?.type !== "slack" && auth?.type !== "twilio") return undefined;
  if (mediaTypeOf(String(valueAt(event, ["headers", "content-type"]))).essence !== FORM_TYPE) return undefined;
  return auth.type === "slack"
    ? { status: 200, headers: {}, body: "" }
    : { status: 202, headers: { "content-type": "text/xml" }, body: "<Response/>" };
}
