import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import Provider from "oidc-provider";

const CLIENT = { clientId: "runnel-app", clientSecret: "a-made-up_client.secret" };
const DAY_S = 86_400;

/**
 * A real OAuth server on loopback. It demands PKCE, rotates refresh tokens, and revokes a grant whose old one comes
 * again. `/me` takes its access tokens. Its one page has a link to allow and a link to deny.
 */
export async function startProvider(redirectUri: string) {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const state = { lifeS: 3600, refreshes: 0, isDown: false, grantId: "", beforeToken: async () => {} };
  const provider = new Provider(url, {
    clients: [
      {
        client_id: CLIENT.clientId,
        client_secret: CLIENT.clientSecret,
        redirect_uris: [redirectUri],
        grant_types: ["authorization_code", "refresh_token", "client_credentials"],
      },
    ],
    features: { devInteractions: { enabled: false }, clientCredentials: { enabled: true } },
    pkce: { required: () => true },
    rotateRefreshToken: true,
    cookies: { keys: ["a made-up key"] },
    findAccount: (_ctx, sub) => ({ accountId: sub, claims: () => ({ sub }) }),
    ttl: {
      AccessToken: () => state.lifeS,
      ...Object.fromEntries(
        ["ClientCredentials", "Grant", "IdToken", "Interaction", "RefreshToken", "Session"].map((name) => [
          name,
          DAY_S,
        ]),
      ),
    },
  });
  const issued: string[] = [];
  provider.on("grant.success", ({ body }) => {
    const { access_token, refresh_token } = body as Record<string, string>;
    issued.push(...[access_token, refresh_token].flatMap((token) => token ?? []));
  });
  provider.use(async (ctx, next) => {
    if (ctx.path === "/token") await state.beforeToken();
    if (ctx.path === "/token" && state.isDown) return void (ctx.status = 503);
    if (!ctx.path.startsWith("/interaction/")) {
      await next();
      if (ctx.oidc?.params?.grant_type === "refresh_token") state.refreshes++;
      return;
    }
    if (!ctx.querystring)
      return void (ctx.body = '<title>Provider</title><a href="?allow">Allow</a> <a href="?deny">Deny</a>');
    const grant = new provider.Grant({ accountId: "someone", clientId: CLIENT.clientId });
    grant.addOIDCScope("openid offline_access");
    const allowed = { login: { accountId: "someone" }, consent: { grantId: (state.grantId = await grant.save()) } };
    const result = ctx.querystring === "allow" ? allowed : { error: "access_denied" };
    ctx.redirect(await provider.interactionResult(ctx.req, ctx.res, result));
  });
  server.on("request", provider.callback());

  return Object.assign(state, {
    url,
    /** Every token that it has given. */
    issued,
    auth: {
      type: "oauth2-code" as const,
      authorizeUrl: `${url}/auth`,
      tokenUrl: `${url}/token`,
      scope: "openid offline_access",
      params: { prompt: "consent" },
      ...CLIENT,
    },

    /** Does what a person does in a browser, and gives the query that they come back with. */
    async visit(start: string, choice = "allow"): Promise<string> {
      const cookies: string[] = [];
      let address = new URL(start);
      while (address.origin === url) {
        if (address.pathname.startsWith("/interaction/")) address.search = choice;
        const response = await fetch(address, { redirect: "manual", headers: { cookie: cookies.join("; ") } });
        cookies.unshift(...response.headers.getSetCookie().map((cookie) => cookie.replace(/;.*/, "")));
        const location = response.headers.get("location");
        if (!location) throw new Error(await response.text());
        address = new URL(location, address);
      }
      return address.search;
    },

    revoke: async () => (await provider.Grant.find(state.grantId))?.destroy(),
    dropAccessTokens: () =>
      Promise.all(issued.map(async (token) => (await provider.AccessToken.find(token))?.destroy())),
    close() {
      server.close();
      server.closeAllConnections();
    },
  });
}
