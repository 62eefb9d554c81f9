// A sign-in has a window of its own, so that the step being edited stays open.
import { api } from "@/components/account/api";
import { OAUTH_CALLBACK_PATH } from "@/lib/flow/connection-types";

const NAME = "runnel.sign-in";

/** The person's session is with this origin, so the provider has to send them back to it. */
export const redirectUri = (): string => location.origin + OAUTH_CALLBACK_PATH;

/** Call it straight from a click, or the browser blocks the window. `prepare` gives the connection's id. */
export async function openSignIn(prepare: () => Promise<string>): Promise<void> {
  const opened = window.open("", "_blank", "popup,width=560,height=720");
  try {
    const { url } = await api.signIns.start(await prepare(), { redirectUri: redirectUri() });
    if (!opened) return location.assign(url);
    opened.sessionStorage.setItem(NAME, "true");
    // The provider's page gets no hold on the editor.
    opened.opener = null;
    opened.location.replace(url);
  } catch (error) {
    opened?.close();
    throw error;
  }
}

export const isSignInWindow = (): boolean => sessionStorage.getItem(NAME) !== null;

export const announceSignIn = (): void => new BroadcastChannel(NAME).postMessage(null);

/** Gives the function that stops listening. */
export function onSignIn(listener: () => void): () => void {
  const channel = new BroadcastChannel(NAME);
  channel.onmessage = listener;
  return () => channel.close();
}
