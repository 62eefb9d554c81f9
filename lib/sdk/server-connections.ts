// Connections to a database or a mail server, which have a host and a port in place of a base URL.
import { z } from "zod";
import { resourceNameSchema, storedSchema } from "./resources";
import { credentialSchema } from "./secrets";

const isHost = (text: string) =>
  /^[^\s/@?#*{}\\]+$/.test(text) && URL.canParse(`http://${text.includes(":") ? `[${text}]` : text}`);

const host = z
  .string()
  .trim()
  .max(253)
  .overwrite((text) => text.replace(/^\[(.*)\]$/, "$1"))
  .refine(isHost, "Expected only a host's name or address, such as db.example.com. The port has its own field");
const port = z.int().min(1).max(65_535);
const line = z
  .string()
  .trim()
  .max(320)
  .regex(/^\P{Cc}*$/u, "Expected one line of text");
const password = z.union([credentialSchema, z.literal("")]);
const ca = z
  .string()
  .trim()
  .max(500_000)
  .regex(/^$|-----BEGIN CERTIFICATE-----/, "Expected a certificate in PEM form, from -----BEGIN CERTIFICATE----- on");

/** `require` encrypts, and `verify` also checks the certificate and its name. */
const sqlTls = z.enum(["off", "require", "verify"]);
const smtpTls = z.enum(["off", "starttls", "tls"]);

const sql = {
  type: z.enum(["postgres", "mysql"]),
  host,
  database: line.min(1, "Name the database"),
  user: line.min(1, "Name the user"),
  tls: sqlTls.default("verify"),
  /** The authority that signed the server's certificate, where that is not a public one. */
  ca: ca.optional(),
  readOnly: z.boolean().default(false),
};

const smtp = {
  type: z.literal("smtp"),
  host,
  user: line.default(""),
  from: line.regex(/@/, "Expected an address, such as Shop <orders@example.com>"),
  ca: ca.optional(),
};

/** Without `port`, it is the usual one for the type and its `tls`. */
const onCreation = { name: resourceNameSchema, port: port.optional(), password: password.default("") };
export const newSqlConnectionSchema = z.strictObject({ ...sql, ...onCreation });
export const newSmtpConnectionSchema = z.strictObject({ ...smtp, ...onCreation, tls: smtpTls.optional() });

export const serverChanges = {
  ...{ host, port, password, ca, database: line, user: line, from: line },
  tls: z.enum([...sqlTls.options, ...smtpTls.options]),
  readOnly: z.boolean(),
};

const stored = storedSchema.extend({
  name: z.string(),
  port,
  /** The secrets that its password names. */
  secrets: z.array(z.string()),
});
export const sqlConnectionSchema = stored.extend(sql);
export const smtpConnectionSchema = stored.extend({ ...smtp, tls: smtpTls });
export type SqlConnection = z.infer<typeof sqlConnectionSchema>;
export type SmtpConnection = z.infer<typeof smtpConnectionSchema>;

const tableSchema = z.object({
  /** `null` where the name alone finds the table. */
  schema: z.string().nullable(),
  name: z.string(),
  columns: z.array(z.object({ name: z.string(), type: z.string() })),
});
export type Table = z.infer<typeof tableSchema>;

/** `problem` says why the database could not be asked. */
export const tableListSchema = z.object({ tables: z.array(tableSchema), problem: z.string().nullable() });
export type TableList = z.infer<typeof tableListSchema>;

/** For a connection of any type. */
export const connectionTestSchema = z.object({ ok: z.boolean(), message: z.string() });
export type ConnectionTest = z.infer<typeof connectionTestSchema>;
