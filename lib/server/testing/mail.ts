import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { SMTPServer, type SMTPServerOptions } from "smtp-server";

/** A mail server that keeps what it gets, and has no mailbox `nobody`. With `password`, it demands that one. */
export async function startMailServer({ password, ...options }: SMTPServerOptions & { password?: string } = {}) {
  const messages: { recipients: string[]; raw: string; isSecure: boolean }[] = [];
  const server = new SMTPServer({
    authOptional: !password,
    disableReverseLookup: true,
    closeTimeout: 1,
    hideSTARTTLS: !options.key,
    disabledCommands: options.key ? [] : ["STARTTLS"],
    onAuth: (given, _session, done) =>
      given.password === password ? done(null, { user: given.username }) : done(new Error("Wrong password")),
    onRcptTo: ({ address }, _session, done) =>
      done(address.startsWith("nobody@") ? new Error("No such mailbox") : null),
    async onData(stream, { envelope, secure }, done) {
      messages.push({
        recipients: envelope.rcptTo.map(({ address }) => address),
        raw: await text(stream),
        isSecure: secure,
      });
      done();
    },
    ...options,
  }).on("error", () => {});
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.server.address() as AddressInfo;
  const connection = { type: "smtp", host: "127.0.0.1", port, tls: "off", from: "Shop <orders@shop.example>" } as const;
  return { port, messages, connection, close: () => server.close() };
}
