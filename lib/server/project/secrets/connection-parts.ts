// A connection is stored in two parts: its settings, which editors read, and its credentials, which are encrypted.
import { unescape as decode } from "node:querystring";
import { ApiError } from "@/lib/sdk";
import type { HttpSettings as Settings, SettingsByKind } from "../../db/resource";
import { isCredentialField, isLong, looksLikeKey } from "./key-shapes";
import { MASKED } from "./mask";

/** As they were typed, so they may name secrets. */
export interface Credentials {
  /** The token, password, header value or client secret. */
  credential: string;
  user?: string;
  /** Empty for a database or a mail server. */
  baseUrl: string;
  tokenUrl?: string;
}

export const SECRET_REFERENCE = /\{\{\s*secrets\.(\w+)\s*\}\}/g;

export const secretsNamedBy = (text: string): string[] => [
  ...new Set([...text.matchAll(SECRET_REFERENCE)].map(([, name = ""]) => name)),
];

const onlyNamesSecrets = (text: string) => text.replace(SECRET_REFERENCE, "") === "";

/** Changes the values in an address's query, and leaves all else as it was typed. A lone value has the name "". */
function mapQuery(address: string, change: (value: string, name: string) => string): string {
  const changePair = (pair: string) => {
    const at = pair.indexOf("=") + 1;
    return pair.slice(0, at) + change(pair.slice(at), decode(pair.slice(0, Math.max(0, at - 1))));
  };
  return address.replace(/(?<=^[^?#]*\?)[^#]*/, (query) => query.split("&").map(changePair).join("&"));
}

function queryOf(address = ""): [name: string, value: string][] {
  const pairs: [string, string][] = [];
  mapQuery(address, (value, name) => (pairs.push([name, value]), value));
  return pairs;
}

const isKeyField = (name: string, value: string) => /key$/i.test(name) || isCredentialField(name, value);

/** Any value that could be a key is hidden. `v=2` and `format=json` stay. */
const hideQuery = (address: string) =>
  mapQuery(address, (value, name) =>
    !onlyNamesSecrets(value) && (isLong(value) || isKeyField(name, value)) ? MASKED : value,
  );

/** The values in an address's query that are surely keys. A version, a date or a time zone is data in an answer. */
export const keysInQuery = (address?: string): string[] =>
  queryOf(address).flatMap(([name, value]) => {
    const key = decode(value);
    const isOpaque = looksLikeKey(key) && /^(?!\d{4}-\d\d-\d\d)(?=.*\d)[\w+/=-]+$/.test(key) && !/id$/i.test(name);
    return isKeyField(name, key) || isOpaque ? key : [];
  });

/** Puts back what is hidden in an address that was read and then sent again. */
export function restoreQuery(address: string, stored: string | undefined): string {
  const left = queryOf(stored);
  return mapQuery(address, (value, name) => {
    const at = left.findIndex(([other]) => other === name);
    const [kept] = at < 0 ? [] : left.splice(at, 1);
    if (value !== MASKED) return value;
    if (kept) return kept[1];
    throw new ApiError(
      400,
      "BAD_REQUEST",
      `No value is stored for "${name}" in the address. Write it in place of ${MASKED}.`,
    );
  });
}

/** `baseUrl` and `auth` are whole, but for the credential. */
export function splitConnection({ baseUrl, auth }: Pick<Settings, "baseUrl" | "auth">, credential: string) {
  const credentials: Credentials = { credential, baseUrl };
  let shown = auth;
  if (auth.type === "basic") {
    credentials.user = auth.user;
    shown = { ...auth, user: onlyNamesSecrets(auth.user) ? auth.user : MASKED };
  } else if ("tokenUrl" in auth) {
    credentials.tokenUrl = auth.tokenUrl;
    shown = { ...auth, tokenUrl: hideQuery(auth.tokenUrl) };
  }
  const secrets = secretsNamedBy([...Object.values(credentials), ...Object.values(auth)].join("\n"));
  const settings: Settings = { type: "http", baseUrl: hideQuery(baseUrl), auth: shown, secrets };
  const hidesNothing = auth.type === "none" && settings.baseUrl === baseUrl;
  return { settings, toSeal: hidesNothing ? undefined : textToSeal(credentials) };
}

/** No lone credential, which is what 0.1.0 sealed, starts with a line break. */
const OPENING = "\n";

export const textToSeal = (credentials: Credentials): string => OPENING + JSON.stringify(credentials);

export const isSplit = (opened: string): boolean => opened.startsWith(OPENING);

/** `opened` is "" for a connection that hides nothing. */
export const credentialsIn = (opened: string, settings: SettingsByKind["connection"]): Credentials =>
  opened
    ? (JSON.parse(opened) as Credentials)
    : { credential: "", baseUrl: "baseUrl" in settings ? settings.baseUrl : "" };
