// What a guest and the server's bridge say to each other about the network.

export const NETWORK_OFF_MESSAGE =
  "Network access is disabled for this step. Allow it under the step's Network Access setting.";

/** Text crosses as it is, which spares the guest from decoding it. */
export type WireBody = { text: string } | { base64: string };

export type WireResponse = {
  status: number;
  statusText: string;
  url: string;
  redirected: boolean;
  headers: [string, string][];
  body: WireBody;
  /** Set when the rules gave this answer, and no server did. */
  refused?: true;
};

/** The answer to a request that the rules refuse. */
export const refusalResponse = (url: string, message: string): WireResponse => ({
  status: 403,
  statusText: "Forbidden",
  url,
  redirected: false,
  headers: [["content-type", "text/plain; charset=utf-8"]],
  body: { text: message },
  refused: true,
});

export type SocketOpening = { protocol: string } | { refusal: string };

export type SocketEvent = { message: WireBody } | { code: number; reason: string; wasClean: boolean; error?: string };
