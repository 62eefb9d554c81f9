import type { HttpConnection, ConnectionChanges } from "@/lib/sdk";

export const AUTH_TYPES = [
  { value: "none", label: "None", description: "Only a base URL" },
  { value: "bearer", label: "Bearer token", description: "In the Authorization header, as model providers expect" },
  { value: "basic", label: "Basic", description: "A user name and a password" },
  { value: "header", label: "Header", description: "A key in a header that you name" },
  { value: "query", label: "Query", description: "A key in a parameter of the URL that you name" },
  { value: "path", label: "Path", description: "A token inside the base URL, as Telegram has it" },
  {
    value: "oauth2-code",
    label: "Sign in with OAuth",
    description: "You sign in at the provider, and flows act as you",
  },
  {
    value: "oauth2",
    label: "OAuth client credentials",
    description: "With no person behind it. Tokens are fetched and renewed for you",
  },
] as const;

/** What the server gives in place of a stored credential. */
export const HIDDEN = "***";

export const paramsText = (params?: Record<string, string>): string => new URLSearchParams(params).toString();

/** Flat, so that what was typed for one type of authentication is still there after a look at another. */
export function valuesOf(connection?: HttpConnection) {
  const auth = connection?.auth;
  const oauth = auth && "tokenUrl" in auth ? auth : undefined;
  const code = auth?.type === "oauth2-code" ? auth : undefined;
  return {
    baseUrl: connection?.baseUrl ?? "",
    app: connection?.app ?? "",
    documentUrl: "",
    documentFile: null as { name: string; text: string } | null,
    dropsDocument: false,
    type: auth?.type ?? "bearer",
    credential: "",
    user: auth?.type === "basic" && auth.user !== HIDDEN ? auth.user : "",
    header: auth?.type === "header" ? auth.name : "",
    parameter: auth?.type === "query" ? auth.name : "",
    authorizeUrl: code?.authorizeUrl ?? "",
    params: paramsText(code?.params),
    tokenUrl: oauth?.tokenUrl ?? "",
    clientId: oauth?.clientId ?? "",
    scope: oauth?.scope ?? "",
    audience: (auth?.type === "oauth2" && auth.audience) || "",
    sendIn: oauth?.sendIn ?? "header",
  };
}
export type ConnectionValues = ReturnType<typeof valuesOf>;

export const hasHiddenUser = (stored?: HttpConnection) => stored?.auth.type === "basic" && stored.auth.user === HIDDEN;

/** With a `stored` connection of this type, an empty credential is left out, which keeps the stored one. */
export function authOf(values: ConnectionValues, stored?: HttpConnection): ConnectionChanges["auth"] {
  const { type, user, header, tokenUrl, clientId, scope, audience, sendIn } = values;
  const credential = stored && values.credential === "" ? undefined : values.credential;
  switch (type) {
    case "none":
      return { type };
    case "bearer":
      return { type, token: credential };
    case "basic":
      return { type, user: user === "" && hasHiddenUser(stored) ? undefined : user, password: credential };
    case "header":
      return { type, name: header, value: credential };
    case "query":
      return { type, name: values.parameter, value: credential };
    case "path":
      return { type, token: credential };
    case "oauth2-code": {
      const params = Object.fromEntries(new URLSearchParams(values.params.trim().replace(/\s*&\s*/g, "&")));
      const optional = { scope: scope || undefined, params: values.params.trim() ? params : undefined };
      return {
        type,
        authorizeUrl: values.authorizeUrl,
        tokenUrl,
        clientId,
        clientSecret: credential,
        sendIn,
        ...optional,
      };
    }
    case "oauth2": {
      const optional = { scope: scope || undefined, audience: audience || undefined };
      return { type, tokenUrl, clientId, clientSecret: credential, sendIn, ...optional };
    }
  }
}
