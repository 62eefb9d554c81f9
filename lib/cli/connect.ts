import { ApiError, createClient, type Client } from "@/lib/sdk";
import { UsageError } from "./exit";

/** A client for the server that `--server` or the environment names, once that server has accepted the token. */
export async function connect({ server }: { server?: string }): Promise<Client> {
  const address = (server ?? process.env.RUNNEL_URL)?.trim() || "http://127.0.0.1:3000";
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new UsageError(`"${address}" is not a server's address, which is like https://flows.example.com.`);
  const token = process.env.RUNNEL_TOKEN?.trim();
  if (!token) throw new UsageError("Set RUNNEL_TOKEN to an API token. You can make one under Settings, Tokens.");

  // The origin alone, so that an address copied from the editor works too.
  const client = createClient({ baseUrl: url.origin, token });
  await client.info().catch((error: unknown) => {
    const isRefused = error instanceof ApiError && error.status === 401;
    throw isRefused
      ? new ApiError(401, error.code, `The server at ${url.origin} does not accept RUNNEL_TOKEN.`)
      : error;
  });
  return client;
}
