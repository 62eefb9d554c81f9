import { X } from "lucide-react";
import { api } from "@/components/account/api";
import { Setting, withNote } from "@/components/fields/setting";
import { Button, Input, Select, Switch, Textarea } from "@/components/ui";
import { hostAndPort, usualPort } from "@/lib/flow/connection-types";
import { CredentialInput } from "../credential-input";
import { useForm } from "../use-form";
import { SecretMenu } from "./auth-fields";
import { keptSecrets } from "./secret-hosts";
import { serverValuesOf, type ServerConnection, type ServerType, type ServerValues } from "./server-values";
import type { TypeForm } from "./type-form";

const SQL_TLS = [
  { value: "verify", label: "Verify", description: "Encrypts, and checks the server's certificate" },
  { value: "require", label: "Require", description: "Encrypts, and takes any certificate" },
  { value: "off", label: "Off", description: "Only for a network that you trust" },
] as const;

const SMTP_TLS = [
  { value: "starttls", label: "STARTTLS", description: "Encrypts before it signs in. Usually port 587" },
  { value: "tls", label: "TLS", description: "Encrypts from the start. Usually port 465" },
  { value: "off", label: "Off", description: "Only for a network that you trust" },
] as const;

/** For a database or a mail server. `takeAddress` is handed what was typed as the host. */
export function useServerForm(
  type: ServerType,
  connection: ServerConnection | undefined,
  takeAddress: (text: string) => unknown,
): TypeForm & { set(values: Partial<ServerValues>): void } {
  const { values, set, text, isChanged, settle } = useForm(serverValuesOf(connection));
  const { host, user, password, dropsPassword, database, readOnly, from, sqlTls, smtpTls } = values;
  const isMail = type === "smtp";
  const usual = usualPort(type, smtpTls);
  const port = Number(values.port.trim() || usual);
  const isChecked = isMail ? smtpTls !== "off" : sqlTls === "verify";

  function save(name: string) {
    const common = { host, port, user, ca: values.ca, password: password || (dropsPassword ? "" : undefined) };
    const [mail, sql] = [
      { ...common, from, tls: smtpTls },
      { ...common, database, readOnly, tls: sqlTls },
    ];
    if (connection) return api.connections.update(connection.id, isMail ? mail : sql);
    return api.connections.create(isMail ? { type, name, ...mail } : { type, name, ...sql });
  }

  const kept = dropsPassword ? "" : keptSecrets(connection);
  const whenEmpty = dropsPassword ? "No password" : `Leave empty to keep ${kept || "the stored one"}`;
  const passwordTools = (
    <>
      {connection && !dropsPassword && (
        <Button size="sm" variant="ghost" icon={<X />} onClick={() => set({ password: "", dropsPassword: true })}>
          Use none
        </Button>
      )}
      <SecretMenu onChoose={(next) => set({ password: next })} />
    </>
  );

  const isPort = Number.isInteger(port) && port > 0 && port < 65_536;
  const fields = (
    <>
      <Setting label="Host" width="long" help={`Or paste a whole ${type}:// address.`}>
        <Input
          mono
          required
          placeholder={`e.g. ${isMail ? "smtp" : "db"}.example.com`}
          {...text("host")}
          onBlur={() => takeAddress(host)}
        />
      </Setting>
      <Setting {...withNote({ label: "Port" }, "error", !isPort && "From 1 to 65535.")} width="short">
        <Input
          mono
          inputMode="numeric"
          placeholder={String(usual)}
          value={values.port}
          onChange={({ target }) =>
            set({ port: target.value, ...(isMail && target.value === "465" && { smtpTls: "tls" }) })
          }
        />
      </Setting>
      {isMail ? (
        <Setting label="From" width="long">
          <Input required placeholder="e.g. Shop <orders@example.com>" {...text("from")} />
        </Setting>
      ) : (
        <Setting label="Database" width="long">
          <Input mono required {...text("database")} />
        </Setting>
      )}
      <Setting label="TLS" width="short">
        {isMail ? (
          <Select options={SMTP_TLS} value={smtpTls} onChange={(next) => set({ smtpTls: next })} />
        ) : (
          <Select options={SQL_TLS} value={sqlTls} onChange={(next) => set({ sqlTls: next })} />
        )}
      </Setting>
      <Setting label="User">
        <Input
          mono
          autoComplete="off"
          required={!isMail}
          placeholder={isMail ? "Optional" : undefined}
          {...text("user")}
        />
      </Setting>
      <Setting label="Password" help="It is never shown again once it is saved." aside={passwordTools}>
        <CredentialInput placeholder={connection && whenEmpty} {...text("password")} />
      </Setting>
      {isChecked && (
        <Setting label="CA certificate" help="Only where the server's certificate is not signed by a public authority.">
          <Textarea mono rows={1} className="max-h-24 min-h-7 py-1.25" placeholder="Optional" {...text("ca")} />
        </Setting>
      )}
      {!isMail && (
        <Setting label="Read-only" inline help="Steps and scripts can then change nothing through it.">
          <Switch checked={readOnly} onChange={(next) => set({ readOnly: next })} />
        </Setting>
      )}
    </>
  );
  const sends = { to: `http://${hostAndPort(host.trim(), port)}`, texts: [password || kept] };
  return { fields, save, sends, set, isChanged, settle };
}
