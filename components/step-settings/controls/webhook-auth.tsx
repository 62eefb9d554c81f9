import { useState } from "react";
import { Input, Select } from "@/components/ui";
import type { Json, JsonObject } from "@/lib/flow/json";
import { webhookAuthSchema, type WebhookAuth } from "@/lib/steps/trigger/config";
import { Setting } from "@/components/fields/setting";
import type { Changes } from "../config-form";
import type { ControlProps } from "./control";
import { SecretSelect } from "./credentials";

const signature = (header: string, encoding: string, prefix: string) =>
  ({ type: "hmac", header, algorithm: "sha256", encoding, prefix }) as JsonObject;

interface Choice {
  value: string;
  label: string;
  description: string;
  auth?: JsonObject;
  /** What the secret has to hold. */
  holds?: string;
  /** What names a delivery, for a sender that soon gives up waiting and may send again. */
  deliveryId?: string;
}

const SIGNED = "Checks its signature, answers at once and skips repeats";

const CHOICES: Choice[] = [
  { value: "none", label: "None", description: "Anyone who knows the address can call it" },
  {
    ...{ value: "bearer", label: "Bearer token", description: "In the Authorization header" },
    ...{ auth: { type: "bearer" }, holds: "Holds the token." },
  },
  {
    ...{ value: "basic", label: "Basic", description: "A user name and a password" },
    ...{ auth: { type: "basic", user: "" }, holds: "Holds the password." },
  },
  {
    ...{ value: "github", label: "GitHub", description: SIGNED },
    auth: signature("x-hub-signature-256", "hex", "sha256="),
    deliveryId: "event.headers.x-github-delivery",
    holds: "Holds what you enter as Secret in the webhook's settings on GitHub.",
  },
  {
    ...{ value: "shopify", label: "Shopify", description: SIGNED },
    auth: signature("x-shopify-hmac-sha256", "base64", ""),
    deliveryId: "event.headers.x-shopify-webhook-id",
    holds: "Holds the app's client secret, or the signing key on the store's Webhooks page.",
  },
  {
    ...{ value: "stripe", label: "Stripe", description: SIGNED, auth: { type: "stripe" } },
    deliveryId: "event.body.id",
    holds: "Holds the endpoint's signing secret, which starts with whsec_.",
  },
  {
    ...{ value: "slack", label: "Slack", description: SIGNED, auth: { type: "slack" } },
    deliveryId: "event.body.event_id",
    holds: "Holds the Signing Secret on the app's Basic Information page.",
  },
  {
    ...{ value: "twilio", label: "Twilio", description: SIGNED, auth: { type: "twilio" } },
    deliveryId: "event.headers.i-twilio-idempotency-token",
    holds: "Holds the account's auth token.",
  },
  {
    ...{ value: "standard", label: "Standard Webhooks", auth: { type: "standard" } },
    description: "Also Svix, and the services that send through it",
    deliveryId: "event.headers.webhook-id ?? event.headers.svix-id",
    holds: "Holds the endpoint's signing secret, which mostly starts with whsec_.",
  },
  {
    ...{ value: "hmac", label: "Other signature", description: "An HMAC of the body, in a header that you name" },
    ...{ auth: signature("x-signature", "hex", ""), holds: "Holds the key that the body is signed with." },
  },
];

const optionsOf = (values: readonly string[]) => values.map((value) => ({ value, label: value }));
const { algorithm, encoding } = webhookAuthSchema.options[2].shape;

function presetOf(auth: WebhookAuth | undefined): string {
  if (auth?.type !== "hmac") return auth?.type ?? "none";
  const own: JsonObject = { ...auth, header: auth.header.toLowerCase() };
  const fits = (preset?: JsonObject) => preset && Object.entries(preset).every(([name, value]) => own[name] === value);
  return CHOICES.find((choice) => fits(choice.auth))?.value ?? "hmac";
}

function dedupeKeyFor(auth: Json | undefined): string | undefined {
  const preset = presetOf(webhookAuthSchema.safeParse(auth).data);
  const id = CHOICES.find(({ value }) => value === preset)?.deliveryId;
  return id && `{{${id} ?? null}}`;
}

/**
 * Senders wait only seconds for an answer, so their presets bring more settings, which leave with them.
 * A key of one's own stays.
 */
export function authChanges(auth: Json | undefined, config: JsonObject): Changes {
  const [before, dedupeKey] = [dedupeKeyFor(config.auth), dedupeKeyFor(auth)];
  if (before === dedupeKey) return { auth };
  const isOwnKey = Boolean(config.dedupeKey) && config.dedupeKey !== before;
  return { auth, respond: dedupeKey && "accepted", ...(!isOwnKey && { dedupeKey }) };
}

export function WebhookAuthControl({ frame, value, onChange }: ControlProps) {
  const auth = webhookAuthSchema.safeParse(value).data;
  // Fields that come to match a preset must not vanish while they are typed in.
  const [isCustom, setCustom] = useState(presetOf(auth) === "hmac");
  const chosen = isCustom && auth?.type === "hmac" ? "hmac" : presetOf(auth);
  const change = (changes: JsonObject) => onChange({ ...auth, ...changes });

  function choose(next: string) {
    setCustom(next === "hmac");
    // Other signature starts from the preset that was chosen.
    if (next === "hmac" && auth?.type === "hmac") return;
    const preset = CHOICES.find((choice) => choice.value === next)?.auth;
    onChange(preset && { ...preset, secret: auth?.secret ?? "" });
  }

  const text = (label: string, name: string, typed: string, placeholder?: string) => (
    <Setting label={label} width="short">
      <Input mono placeholder={placeholder} value={typed} onChange={({ target }) => change({ [name]: target.value })} />
    </Setting>
  );
  return (
    <div className="flex basis-full flex-wrap items-start gap-x-3 gap-y-4">
      <Setting
        {...frame}
        notes={auth ? [] : frame.notes}
        width="long"
        help={auth ? "A call that fails it gets 401, and starts no run." : "Anyone who knows the address can call it."}
      >
        <Select options={CHOICES} value={chosen} onChange={choose} />
      </Setting>
      {auth && (
        <SecretSelect
          frame={{ label: "Secret", notes: frame.notes, help: CHOICES.find((one) => one.value === chosen)?.holds }}
          value={auth.secret}
          onChange={(secret = "") => change({ secret })}
        />
      )}
      {auth?.type === "basic" && text("User", "user", auth.user)}
      {auth?.type === "hmac" && chosen === "hmac" && (
        <div className="flex basis-full flex-wrap gap-x-3 gap-y-4">
          {text("Header", "header", auth.header)}
          {text("Prefix", "prefix", auth.prefix, "e.g. sha256=")}
          <Setting label="Algorithm" width="short">
            <Select
              options={optionsOf(algorithm.unwrap().options)}
              value={auth.algorithm}
              onChange={(next) => change({ algorithm: next })}
            />
          </Setting>
          <Setting label="Encoding" width="short">
            <Select
              options={optionsOf(encoding.unwrap().options)}
              value={auth.encoding}
              onChange={(next) => change({ encoding: next })}
            />
          </Setting>
        </div>
      )}
    </div>
  );
}
