import { LockKeyhole } from "lucide-react";
import { CredentialInput } from "../credential-input";
import { useResources } from "../kinds";
import type { Form } from "../use-form";
import { Setting } from "@/components/fields/setting";
import { Button, Input, Menu, MenuItem, Segmented } from "@/components/ui";
import type { HttpConnection } from "@/lib/sdk";
import { hasHiddenUser, type ConnectionValues } from "./connection-form";
import { RedirectAddress } from "./sign-in";

const CREDENTIAL_LABELS = {
  bearer: "Token",
  basic: "Password",
  header: "Header value",
  query: "Parameter value",
  path: "Token",
  oauth2: "Client secret",
  "oauth2-code": "Client secret",
};

const SEND_IN = [
  { value: "header", label: "In a Basic header" },
  { value: "body", label: "In the body" },
] as const;

export function SecretMenu({ onChoose }: { onChoose(template: string): void }) {
  const { items: secrets = [] } = useResources("secrets");
  if (secrets.length === 0) return null;
  const trigger = (
    <Button size="sm" variant="ghost" icon={<LockKeyhole />}>
      Use a secret
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      {secrets.map(({ name, hosts }) => (
        <MenuItem
          key={name}
          description={hosts.join(", ") || "It may be sent to no host"}
          onSelect={() => onChoose(`{{secrets.${name}}}`)}
        >
          {name}
        </MenuItem>
      ))}
    </Menu>
  );
}

interface AuthFieldsProps {
  form: Form<ConnectionValues>;
  /** The saved connection, when it has a credential of the chosen type. */
  stored?: HttpConnection;
  /** An app knows the settings, so its form shows the two apart. */
  only?: "credentials" | "settings";
  credentialLabel?: string;
}

export function AuthFields({ form, stored, only, credentialLabel }: AuthFieldsProps) {
  const [hasCredentials, hasSettings] = [only !== "settings", only !== "credentials"];
  const { values, set, text } = form;
  const { type } = values;
  if (type === "none") return null;
  const isOAuth = type === "oauth2" || type === "oauth2-code";
  const field = (label: string, key: Parameters<typeof text>[0], required: boolean, placeholder?: string) => (
    <Setting label={label} width={key.endsWith("Url") ? "line" : "long"}>
      <Input mono {...{ required, placeholder }} {...text(key)} />
    </Setting>
  );
  // Those that no other field names are the credential's.
  const named = stored?.secrets.filter((name) => !JSON.stringify(stored).includes(`secrets.${name}`));
  const kept = named?.length ? `the secret ${named.join(", ")}` : "the stored one";
  return (
    <>
      {hasCredentials && type === "basic" && (
        <Setting
          label="User"
          help="It may be a key, so it is hidden once it is saved."
          aside={<SecretMenu onChoose={(user) => set({ user })} />}
        >
          <Input
            mono
            autoComplete="off"
            placeholder={hasHiddenUser(stored) ? "Leave empty to keep the stored one" : undefined}
            {...text("user")}
          />
        </Setting>
      )}
      {hasSettings && type === "header" && field("Header name", "header", true, "e.g. x-api-key")}
      {hasSettings && type === "query" && field("Parameter name", "parameter", true, "e.g. api_key")}
      {hasCredentials && type === "oauth2-code" && <RedirectAddress />}
      {hasSettings &&
        type === "oauth2-code" &&
        field("Authorize URL", "authorizeUrl", true, "e.g. https://auth.example.com/oauth/authorize")}
      {hasSettings && isOAuth && field("Token URL", "tokenUrl", true, "e.g. https://auth.example.com/oauth/token")}
      {hasCredentials && isOAuth && field("Client ID", "clientId", true)}
      {hasCredentials && (
        <Setting
          label={credentialLabel ?? CREDENTIAL_LABELS[type]}
          help={`${type === "path" && !only ? "It takes the place of {token} in the base URL. " : ""}It is never shown again once it is saved.`}
          aside={<SecretMenu onChoose={(credential) => set({ credential })} />}
        >
          <CredentialInput
            required={!stored && type !== "basic" && type !== "oauth2-code"}
            placeholder={stored && `Leave empty to keep ${kept}`}
            {...text("credential")}
          />
        </Setting>
      )}
      {hasSettings && isOAuth && (
        <>
          {field("Scope", "scope", false, "Optional")}
          {type === "oauth2"
            ? field("Audience", "audience", false, "Optional")
            : field("More parameters", "params", false, "e.g. access_type=offline&prompt=consent")}
          <Setting label="Send the client's ID and secret" group>
            <Segmented
              label="Send the client's ID and secret"
              className="self-start"
              options={SEND_IN}
              value={values.sendIn}
              onChange={(sendIn) => set({ sendIn })}
            />
          </Setting>
        </>
      )}
    </>
  );
}
