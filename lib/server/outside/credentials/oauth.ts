// The requests of OAuth 2. Only a server that makes one loads this file, and `openid-client` with it.
import * as openid from "openid-client";
import { valueAt } from "@/lib/flow/json";
import { parseJsonOrText } from "@/lib/flow/json-text";
import { mediaTypeOf } from "@/lib/flow/media-type";
import { decodeText } from "@/lib/flow/text";
import { createMask } from "../../project/secrets/mask";
import type { Egress } from "../egress";
import { basicHeader, TOKEN_TIMEOUT_MS, TokenRefusal, type OAuthClient, type Tokens } from "./oauth-client";

const SENT_SECRETS = ["code", "code_verifier", "refresh_token"];

/**
 * Sends the library's request through the egress, and hands it only the tokens. Providers refuse with status 200, name
 * token types of their own, and add an ID token whose issuer a connection does not know.
 */
const fetchTokens =
  (egress: Egress, { clientSecret }: OAuthClient): openid.CustomFetch =>
  async (url, { method, headers, body }) => {
    const form = body as URLSearchParams;
    const { status, ...response } = await egress.send(
      { method, url, headers: Object.entries(headers), body: form.toString(), redirect: "error", access: "on" },
      AbortSignal.timeout(TOKEN_TIMEOUT_MS),
    );
    const text = decodeText(response.body, mediaTypeOf(response.headers.get("content-type")).charset) ?? "";
    const answer = parseJsonOrText(text);
    const [token, renewal, life, error] = ["access_token", "refresh_token", "expires_in", "error"].map((name) =>
      valueAt(answer, [name]),
    );
    if (status < 400 && token) {
      const expires_in = life === undefined || life === null ? undefined : Math.max(0, Number(life) || 0);
      return Response.json({
        access_token: token,
        refresh_token: renewal || undefined,
        expires_in,
        token_type: "bearer",
      });
    }
    if (status < 400 && !error) throw new Error("The answer has no access_token.");
    const sent = [
      clientSecret,
      headers.authorization?.slice("Basic ".length),
      ...SENT_SECRETS.map((name) => form.get(name)),
    ];
    const said = createMask(sent.flatMap((one) => one || [])).text(text);
    throw new TokenRefusal(`${new URL(url).host} answered with status ${status}: ${said.slice(0, 300)}`, status, error);
  };

function authOf({ clientId, clientSecret, sendIn }: OAuthClient): openid.ClientAuth {
  if (!clientSecret) return openid.None();
  if (sendIn === "body") return openid.ClientSecretPost(clientSecret);
  // The library's own also escapes "-", "_" and ".", which many providers never undo.
  const header = basicHeader(encodeURIComponent(clientId), encodeURIComponent(clientSecret));
  return (_server, _client, _body, headers) => headers.set("authorization", header);
}

function configure(egress: Egress, client: OAuthClient, issuer = client.tokenUrl): openid.Configuration {
  const server = { issuer, token_endpoint: client.tokenUrl, authorization_endpoint: client.authorizeUrl };
  const config = new openid.Configuration(server, client.clientId, undefined, authOf(client));
  config[openid.customFetch] = fetchTokens(egress, client);
  // The owner chose the addresses, and the egress judges them.
  openid.allowInsecureRequests(config);
  return config;
}

async function tokensOf(asking: Promise<openid.TokenEndpointResponse>): Promise<Tokens> {
  try {
    const { access_token: accessToken, refresh_token: refreshToken, expires_in: lifeS } = await asking;
    return { accessToken, refreshToken, lifeS };
  } catch (error) {
    if (error instanceof openid.AuthorizationResponseError)
      throw new Error(`The provider answered ${[error.error, error.error_description].filter(Boolean).join(": ")}`, {
        cause: error,
      });
    // The library's own message is general, and the cause has the particulars.
    throw error instanceof openid.ClientError && error.cause instanceof Error ? error.cause : error;
  }
}

export const clientCredentials = (egress: Egress, client: OAuthClient): Promise<Tokens> => {
  const { scope, audience } = client;
  const parameters = { ...(scope && { scope }), ...(audience && { audience }) };
  return tokensOf(openid.clientCredentialsGrant(configure(egress, client), parameters));
};

export const refresh = (egress: Egress, client: OAuthClient, refreshToken: string): Promise<Tokens> =>
  tokensOf(openid.refreshTokenGrant(configure(egress, client), refreshToken));

export interface Attempt {
  redirectUri: string;
  state: string;
  verifier: string;
}

export const newVerifier = openid.randomPKCECodeVerifier;

/** Where the person signs in. The connection's own parameters cannot replace those that protect the attempt. */
export async function authorizationUrl(egress: Egress, client: OAuthClient, attempt: Attempt): Promise<string> {
  const address = new URL(client.authorizeUrl ?? "");
  const parameters = {
    ...Object.fromEntries(address.searchParams),
    ...client.params,
    ...(client.scope && { scope: client.scope }),
    client_id: client.clientId,
    response_type: "code",
    redirect_uri: attempt.redirectUri,
    state: attempt.state,
    code_challenge: await openid.calculatePKCECodeChallenge(attempt.verifier),
    code_challenge_method: "S256",
  };
  const config = configure(egress, { ...client, authorizeUrl: address.origin + address.pathname });
  return openid.buildAuthorizationUrl(config, parameters).href;
}

/** `answer` is the query with which the provider sent the person back. */
export function redeem(
  egress: Egress,
  client: OAuthClient,
  attempt: Attempt,
  answer: URLSearchParams,
): Promise<Tokens> {
  const originOf = (url = "") => URL.parse(url)?.origin;
  // A provider that names itself must be this connection's, or another's code would go to this token address.
  const named = answer.get("iss") ?? "";
  const issuer = [client.authorizeUrl, client.tokenUrl].map(originOf).includes(originOf(named)) ? named : undefined;
  const returned = Object.assign(new URL(attempt.redirectUri), { search: answer.toString() });
  const checks = { expectedState: attempt.state, pkceCodeVerifier: attempt.verifier };
  return tokensOf(openid.authorizationCodeGrant(configure(egress, client, issuer), returned, checks));
}
