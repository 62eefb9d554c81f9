import { setTimeout as sleep } from "node:timers/promises";
import { startUpstream } from "@/lib/server/testing/upstream";
import containers from "./cases/containers.mjs";
import core from "./cases/core.mjs";
import flows from "./cases/flows.mjs";
import network from "./cases/network.mjs";
import project from "./cases/project.mjs";
import styles from "./cases/styles.mjs";
import values from "./cases/values.mjs";

export const GROUPS = { containers, core, values, styles, network, flows, project };

/** The server's environment that the cases expect. */
export const environmentFor = ({ open }) => ({
  RUNNEL_ALLOW_PRIVATE_HOSTS: open.host,
  AUTOMATE_PUBLIC_REGION: "north",
  AUTOMATE_PUBLIC_UNLISTED: "unlisted",
  PRIVATE_MARKER: "must-stay-on-the-server",
});

const withHits = (upstream) => ({
  ...upstream,
  hits: (path) => upstream.requests.filter((request) => path === undefined || request.path === path).length,
});

/** Two servers for the cases to call. The operator exempts `open`, and nothing may ever reach `closed`. */
export async function startMocks() {
  const closed = withHits(await startUpstream(() => ({ body: "reached" })));
  const open = withHits(
    await startUpstream(async ({ method, path, query, headers, text }) => {
      const page = Number(query.page);
      if (path === "/pages") return { json: { rows: [page * 10, page * 10 + 1], next: page < 3 ? page + 1 : null } };
      if (path === "/missing") return { status: 404, json: { problem: "gone" } };
      if (path === "/to-closed") return { status: 302, headers: { location: closed.url } };
      if (path.startsWith("/flaky") && open.hits(path) < 3) return { status: 503, json: {} };
      if (path === "/slow") await sleep(Number(query.ms), undefined, { ref: false });
      const token = headers["x-token"] ?? null;
      return { json: { method, query, token, tokenLength: token?.length ?? 0, text } };
    }),
  );
  return { open, closed, close: () => [open, closed].forEach((upstream) => upstream.close()) };
}
