import type { App } from "./app";

/** Google gives a refresh token only for offline access, and again only when it asks for consent. */
export const googleAccess = (api: string, scope: string): Pick<App, "auth" | "key"> => ({
  auth: {
    type: "oauth2-code",
    authorizeUrl: "https://accounts.google.com/o/oauth2/v2/auth",
    tokenUrl: "https://oauth2.googleapis.com/token",
    scope: `https://www.googleapis.com/auth/${scope}`,
    params: { access_type: "offline", prompt: "consent" },
  },
  key: {
    label: "Client secret",
    url: "https://console.cloud.google.com/apis/credentials",
    steps: `In Google Cloud, enable the ${api} and create an OAuth client of the type Web application, with the redirect address below. Make its consent screen internal or publish it: in testing, a sign-in lasts a week.`,
  },
});

export const DRIVE_LINK = /\/(?:d|folders)\/([\w-]{10,})/;
