import { file, html, longText, oneOrMore, text } from "./app";

export const MAIL_CONTENT = {
  text: longText("The message, as plain text."),
  html: html("Shown in place of the text. A placeholder's value stays text."),
  attachments: oneOrMore(file(""), "A file or a list of files."),
};

const addresses = (description: string) => oneOrMore(text(), description);

export const MAIL = {
  "to!": addresses("Addresses, with commas between them."),
  "subject!": text(),
  ...MAIL_CONTENT,
  cc: addresses("Those who get a copy."),
  bcc: addresses("Those who get a copy that the others do not see."),
  replyTo: addresses("Where answers go."),
};
