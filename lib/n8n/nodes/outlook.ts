import type { Converter } from "../converter";
import { appScript, operation } from "./app";

export const outlook: Converter = {
  label: "Microsoft Outlook",
  types: ["microsoftOutlook"],
  versions: [2],
  becomes: "Sending a message",
  convert(parameters, context) {
    parameters.choice("resource", ["message"]);
    parameters.choice("operation", ["send"]);
    const more = parameters.group("additionalFields");
    const body = {
      to: parameters.value("toRecipients", ""),
      subject: parameters.value("subject", ""),
      [more.choice("bodyContentType", ["Text", "html"]).toLowerCase()]: parameters.value("bodyContent", ""),
      ...{ cc: more.optional("ccRecipients"), bcc: more.optional("bccRecipients"), replyTo: more.optional("replyTo") },
    };
    return appScript(
      "outlook",
      context,
      "Outlook: send a message",
      `${operation("sendMessage", { body })};\nreturn { success: true };`,
    );
  },
};
