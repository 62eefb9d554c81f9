import { versions, type Converter } from "../converter";
import type { Parameters } from "../parameters";
import { call, code, ITEM } from "../source";
import { appScript, operation } from "./app";

function contentOf(parameters: Parameters, usualType: string) {
  const { options } = parameters;
  options.ignore("appendAttribution");
  const files = options
    .list("attachmentsUi.attachmentsBinary")
    .map((one) => code(`...${call("n8n.attachments", ITEM, one.value("property", "data"))}`));
  return {
    [parameters.choice("emailType", ["html", "text"], usualType)]: parameters.value("message", ""),
    attachments: files.length > 0 ? files : undefined,
  };
}

const headOf = ({ options }: Parameters, to: unknown, subject: unknown) => ({
  ...{ to, subject },
  cc: options.optional("ccList"),
  bcc: options.optional("bccList"),
  replyTo: options.optional("replyTo"),
});

function callOf(parameters: Parameters): [summary: string, call: string] {
  if (parameters.choice("resource", ["message", "draft"]) === "draft") {
    parameters.choice("operation", ["create"]);
    const head = headOf(parameters, parameters.options.value("sendTo", ""), parameters.value("subject", ""));
    return ["create a draft", operation("createDraft", { body: { ...head, ...contentOf(parameters, "text") } })];
  }
  const chosen = parameters.choice("operation", [
    "send",
    "reply",
    "markAsRead",
    "markAsUnread",
    "addLabels",
    "removeLabels",
  ]);
  if (chosen === "send") {
    const head = headOf(parameters, parameters.value("sendTo", ""), parameters.value("subject", ""));
    return ["send a message", operation("sendMessage", { body: { ...head, ...contentOf(parameters, "html") } })];
  }
  const params = { id: parameters.value("messageId", "") };
  if (chosen === "reply")
    return ["reply to the sender", operation("replyToMessage", { params, body: contentOf(parameters, "html") })];
  const labels = chosen.startsWith("mark") ? ["UNREAD"] : parameters.value("labelIds", []);
  const body = { [["addLabels", "markAsUnread"].includes(chosen) ? "addLabelIds" : "removeLabelIds"]: labels };
  return ["change labels", operation("changeLabels", { params, body })];
}

export const gmail: Converter = {
  label: "Gmail",
  types: ["gmail"],
  versions: versions(2, 2.2),
  becomes: "Sending, replying, drafts and labels",
  convert(parameters, context) {
    parameters.ignore("authentication");
    const [summary, work] = callOf(parameters);
    if (summary.startsWith("reply") && !parameters.options.flag("replyToSenderOnly"))
      context.remark("The reply goes to the sender alone.");
    return appScript("gmail", context, `Gmail: ${summary}`, `return ${work};`);
  },
};
