import { afterAll, beforeAll, onTestFinished } from "vitest";
import { createClient } from "@/lib/sdk";
import type { Environment } from "../base/settings";
import { spawnServer } from "./cli-process";
import { TEST_TOKEN } from "./people";
import { removeFolder, scratchFolder } from "./scratch";
import { startTestServer, type TestServer } from "./test-server";
import { startGate, startUpstream, type UpstreamHandler } from "./upstream";

const REACH_UPSTREAMS = { RUNNEL_ALLOW_PRIVATE_HOSTS: "127.0.0.1" };

/** One server for a file's tests. The object is filled in before the first of them. */
export function sharedServer(environment?: Environment): TestServer {
  const server = {} as TestServer;
  beforeAll(async () => void Object.assign(server, await startTestServer({ ...REACH_UPSTREAMS, ...environment })));
  afterAll(() => server.close());
  return server;
}

/** These last as long as the test that asks for them. */
export async function ownServer(environment?: Environment, roles?: { isWorker: boolean }): Promise<TestServer> {
  const server = await startTestServer({ ...REACH_UPSTREAMS, ...environment }, roles);
  onTestFinished(server.close);
  return server;
}

/** A server in a process of its own, for a test that kills it. */
export async function ownProcess(environment: Environment) {
  const server = await spawnServer({ ...REACH_UPSTREAMS, ...environment });
  onTestFinished(async () => void (await server.stop("SIGKILL")));
  return { ...server, api: createClient({ baseUrl: server.url, token: TEST_TOKEN }) };
}

export async function ownUpstream(handle: UpstreamHandler) {
  const upstream = await startUpstream(handle);
  onTestFinished(upstream.close);
  return upstream;
}

export async function ownGate() {
  const gate = await startGate();
  onTestFinished(gate.close);
  return gate;
}

export function ownFolder(): string {
  const folder = scratchFolder();
  onTestFinished(() => removeFolder(folder));
  return folder;
}

/** For `expect.poll`. It only catches a hang. */
export const PATIENTLY = { timeout: 60_000, interval: 10 };
