// Turns the texts of a command into templates, with a secret in the place of each credential.
import { freeName } from "../ids";
import { VARIABLE } from "./words";

export interface OfferedSecret {
  name: string;
  /** Empty where the command had a variable, or words such as YOUR_KEY. */
  value: string;
  hosts: string[];
}

const VARIABLES = new RegExp(`${VARIABLE}([^${VARIABLE}]*)${VARIABLE}`, "g");
const SOLE_VARIABLE = new RegExp(`^(?:${VARIABLE}|\\$\\{?)([A-Z_]\\w*)(?:${VARIABLE}|\\})?$`);
const TO_FILL_IN = /^[<{[].*[>}\]]$|^your[-_ ]|^[A-Z]+(_[A-Z]+)+$|^(TOKEN|KEY|x{3,})$|\.\.\.$/;
const CREDENTIAL_FIELD =
  /^((api|access|auth|app|client|private|refresh|secret|hapi)[-_]?(key|token|secret)|token|secret|password|appid)$/i;

export const isCredentialField = (name: string, value: string): boolean =>
  value !== "" &&
  (CREDENTIAL_FIELD.test(name) ||
    (name === "key" && (value.length >= 16 || SOLE_VARIABLE.test(value) || TO_FILL_IN.test(value))));

export const shown = (text: string): string => text.replace(VARIABLES, "$$$1");

/** `taken` are the names of the project's secrets. A variable of such a name stands for that secret. */
export function createTexts(host: string, taken: readonly string[]) {
  const secrets: OfferedSecret[] = [];
  const unfilled = new Set<string>();
  const site = /^[\d.]+$|:/.test(host)
    ? "API"
    : (host.split(".").findLast((part, at, all) => at < all.length - 1 && !/^(co|com|org)$/.test(part)) ?? host);

  return {
    secrets,
    /** The variables that were left as text. */
    unfilled,

    /** Braces that were pasted stay braces. */
    literal(text: string): string {
      for (const [found] of [...text.matchAll(VARIABLES), ...text.matchAll(/\{\{\w+\}\}/g)]) unfilled.add(shown(found));
      return shown(text).replaceAll("{{", '{{"{{"}}');
    },

    secret(kind: string, value: string): string {
      const [, variable] = SOLE_VARIABLE.exec(value) ?? [];
      const isOffered = (name: string) => secrets.some((secret) => secret.name === name);
      const wanted = `${site}_${kind.replace(/^x-/i, "")}`
        .toUpperCase()
        .replace(/\W+/g, "_")
        .replace(/^(?=\d)/, "_")
        .replace(/^(\w+?_)\1/, "$1");
      const name = variable ?? freeName(wanted, { has: (one) => taken.includes(one) || isOffered(one) });
      const isKnown = !variable && !value.includes(VARIABLE) && !TO_FILL_IN.test(value) && !/^YOUR/i.test(value);
      if (!taken.includes(name) && !isOffered(name))
        secrets.push({ name, value: isKnown ? value : "", hosts: host ? [host] : [] });
      return `{{secrets.${name}}}`;
    },
  };
}

export type Texts = ReturnType<typeof createTexts>;
