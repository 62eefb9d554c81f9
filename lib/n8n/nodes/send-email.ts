import { LONGEST, script, type Converter } from "../converter";
import { call, ITEM, js } from "../source";

export const sendEmail: Converter = {
  label: "Send Email",
  types: ["emailSend"],
  versions: [1, 2, 2.1],
  becomes: "A message through an SMTP connection",
  convert(parameters, { version, connect, remark }) {
    const { options } = parameters;
    parameters.choice("operation", ["send"]);
    options.ignore("appendAttribution");
    options.only("allowUnauthorizedCerts", false);
    const format =
      version < 2
        ? "both"
        : parameters.choice("emailFormat", ["text", "html", "both"], version < 2.1 ? "text" : "html");
    const [text, html] = [parameters.optional("text"), parameters.optional("html")];
    const extras = version < 2 ? parameters : options;
    const files = extras.optional("attachments");
    const message = {
      to: parameters.value("toEmail", ""),
      cc: extras.optional("ccEmail"),
      bcc: extras.optional("bccEmail"),
      replyTo: options.optional("replyTo"),
      subject: parameters.value("subject", ""),
      text: format === "html" ? undefined : text,
      html: format === "text" ? undefined : html,
      attachments: files && call("n8n.attachments", ITEM, files),
    };
    remark(
      `The sender is the connection's. In n8n it was ${String(parameters.raw("fromEmail") ?? "not set").replace(/^=/, "")}.`,
    );
    const name = connect({ type: "smtp" });
    return script({
      summary: "Send an email",
      code: `import { connection } from "runnel";\n\nreturn await ${call(`connection(${js(name)}).send`, message)};`,
      each: true,
      config: { connections: [name], ...LONGEST },
    });
  },
};
