// The registry as an install sees it. The server adds the operator's credentials outside the jail, and only to read a
// package's listing or a file that a listing named.
import type { IncomingMessage, RequestListener } from "node:http";
import pLimit from "p-limit";
import { MEGABYTE } from "@/lib/flow/limits";
import { messageOf } from "@/lib/flow/step-error";
import { createEgress } from "../../../outside/egress";
import { Refusal } from "@/lib/actions/network-access";
import { portOfUrl } from "@/lib/actions/host-patterns";
import type { ContainerStep } from "../step";
import { OWN_HOST } from "../wire";
import type { Tool } from "./manifest";
import type { Registries } from "./registries";

export const MIRROR_PORT = 4873;
export const MIRROR_URL = `http://${OWN_HOST}:${MIRROR_PORT}/`;

/** Each answer is held whole, so these two bound the server's memory. */
const REQUESTS_AT_ONCE = 8;
const MAX_FILE_BYTES = 256 * MEGABYTE;

const FILE_PATH = /^\/-\/(\d+)\/([^/?]*?)(\.metadata)?$/;

interface Protocol {
  /** The path of a listing, with the package's scope as its first group. */
  listing: RegExp;
  accept: string;
  relink(listing: string, link: (address: string) => string): string;
}

const PROTOCOLS: Record<Tool, Protocol> = {
  npm: {
    listing: /^\/(?:(@\w[\w.-]*)%2f)?\w[\w.-]*$/i,
    accept: "application/vnd.npm.install-v1+json, application/json; q=0.8",
    relink: (listing, link) =>
      listing.replace(/"tarball"\s*:\s*("[^"]*")/g, (_whole, text: string) => `"tarball":"${link(JSON.parse(text))}"`),
  },
  pip: {
    listing: /^\/\w[\w.-]*\/$/,
    accept: "text/html",
    relink: (listing, link) =>
      listing.replace(
        /\bhref\s*=\s*(["'])(.*?)\1/gi,
        (_whole, _quote, text: string) => `href="${link(text.replaceAll("&amp;", "&"))}"`,
      ),
  },
};

/** `problems` gathers why requests failed, which pip does not pass on. */
export function createMirror(step: ContainerStep, tool: Tool, registries: Registries) {
  const { allowPrivateHosts, limits, proxy } = step.settings;
  const { listing, accept, relink } = PROTOCOLS[tool];
  // The operator named these, so they may be private addresses.
  const named = [...registries.values()].map(({ url }) => `${url.hostname}:${portOfUrl(url)}`);
  const egress = createEgress({
    allowPrivateHosts: [...allowPrivateHosts, ...named],
    limits: { ...limits, responseBytes: MAX_FILE_BYTES },
    proxy,
  });
  const inTurn = pLimit(REQUESTS_AT_ONCE);
  const files: { url: URL; scope: string }[] = [];
  const problems = new Set<string>();
  let downloads = 0;

  function get(url: URL, scope: string, accepted: string) {
    const { url: home, authorization } = registries.get(scope) ?? {};
    const beforeHop = ({ origin }: URL) => (authorization && origin === home?.origin ? { authorization } : undefined);
    const access = step.job.grants.network;
    return egress.send(
      { method: "GET", url: url.href, headers: [["accept", accepted]], access, beforeHop },
      step.call.signal,
    );
  }

  async function answer({ method, url: path = "" }: IncomingMessage): Promise<[number, string | Buffer]> {
    const [, index, name, suffix = ""] = FILE_PATH.exec(path) ?? [];
    const file = files[Number(index)];
    if (method === "GET" && file) {
      const url = new URL(file.url);
      url.pathname += suffix;
      const { status, body } = await get(url, file.scope, "*/*");
      step.call.progress(`Installing packages with ${tool}: ${++downloads} downloaded, last ${name?.slice(0, 80)}`);
      return [status, status === 200 ? body : ""];
    }
    const asked = listing.exec(path);
    if (method !== "GET" || !asked) return [404, ""];
    const scope = asked[1] && registries.has(asked[1]) ? asked[1] : "";
    const { status, body, url: base } = await get(new URL(`.${path}`, registries.get(scope)?.url), scope, accept);
    if (status === 401) problems.add("The registry refused the server's credentials.");
    if (status !== 200) return [status, ""];
    const link = (address: string) => {
      const url = new URL(address, base);
      return `${MIRROR_URL}-/${files.push({ url, scope }) - 1}/${url.pathname.split("/").at(-1)}${url.hash}`;
    };
    return [200, relink(body.toString(), link)];
  }

  const listener: RequestListener = (request, response) =>
    void inTurn(async () => {
      if (response.destroyed) return;
      const closed = new Promise((resolve) => response.once("close", resolve));
      const [status, body] = await answer(request).catch((error: unknown): [number, string] => {
        if (problems.size < 3) problems.add(messageOf(error));
        return [error instanceof Refusal ? 403 : 502, ""];
      });
      const type = typeof body === "string" ? accept.split(",")[0] : "application/octet-stream";
      response.writeHead(status, { "content-type": type, "cache-control": "no-store" }).end(body);
      await closed;
    });

  return { listener, problems, close: egress.close };
}
