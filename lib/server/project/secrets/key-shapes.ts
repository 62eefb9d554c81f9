// Tells a key from the ordinary words that travel with it, which masking must leave alone.

/** A shorter value turns up in ordinary data, so it is never searched for by itself. */
const LONG_FROM = 8;
export const isLong = (value: string): boolean => value.length >= LONG_FROM;

/** Too long to be a word, to turn up by chance, or to be guessed. */
export const looksLikeKey = (value: string): boolean => value.length >= (/\d/.test(value) ? 12 : 16);

const CREDENTIAL_NAME =
  /authori[sz]ation|authentication|cookie|token|secret|passw|credential|(api|access|app|private|license|subscription)[-_]?key|(^|[-_])(auth|jwt|pass|pwd|appid|session|sessionid)$/i;
const OTHER_NAME = /idempoten|websocket|page|next|cursor|continuation|sync|[-_](type|id)$/i;

/** Whether a header or a parameter of a query carries a credential. A bare `key` or `code` is as often data. */
export const isCredentialField = (name: string, value: string): boolean =>
  !OTHER_NAME.test(name) && (CREDENTIAL_NAME.test(name) || (/key$|^(code|sig)$/i.test(name) && looksLikeKey(value)));

const AFTER_SCHEME = /^(?:bearer|basic|bot|oauth|ssws|[\w-]*(?:token|key)) +(\S+)$/i;

/** The user and the password, of those two that are keys. A name is left out: answers often hold it, as data. */
export function keysOfBasic(user: string, password: string): string[] {
  const isFiller = password.length <= 1 || (!/\d/.test(password) && !looksLikeKey(password));
  const isKey = isFiller && !user.includes("@") && (password.length <= 1 || looksLikeKey(user));
  return [...(isKey ? [user] : []), password].filter(isLong);
}

/** A credential, and the keys inside it: a server that is sent `Token KEY` or `id=7; key=KEY` may repeat only the key. */
export function keysIn(credential: string): string[] {
  const afterScheme = AFTER_SCHEME.exec(credential)?.[1] ?? "";
  const basic = /^basic /i.test(credential) && /^([^:]*):(.*)$/.exec(Buffer.from(afterScheme, "base64").toString());
  // A word that "=" and a value follow is a name.
  const words = credential.match(/(?<![^\s=:,;"'])[^\s=:,;"'/][^\s=:,;"']*(?![^\s=:,;"']|=[^=\s,;])/g) ?? [];
  return [
    ...new Set([
      credential,
      afterScheme,
      ...(basic ? keysOfBasic(basic[1] ?? "", basic[2] ?? "") : []),
      ...words.filter(looksLikeKey),
    ]),
  ].filter(Boolean);
}
