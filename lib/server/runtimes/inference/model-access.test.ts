import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { reachOf } from "@/lib/engine/reach";
import { canJail, flowOf, js, py, runStep } from "../container/testing/containers";
import { spawnRunnel } from "../../testing/cli-process";
import { startUpstream } from "../../testing/upstream";
import { ownFolder, sharedServer } from "../../testing/use-server";
import { AGENT_NAMES } from "../agents";

const KEY = "sk-provider-key";
const MODELS = { connection: "provider", api: "openai-chat", names: ["small", "large"], default: "small" };

const server = sharedServer();
const usage = { prompt_tokens: 9, completion_tokens: 4 };
/** Both the model provider and an npm registry, whose "opencode-ai" only prints its arguments. */
const upstream = await startUpstream(({ path, headers }) => {
  if (path === "/v1/chat/completions") return { json: { said: headers.authorization, usage } };
  if (path === "/agent.tgz") return { body: packAgent() };
  const version = { ...AGENT, hasInstallScript: true, dist: { tarball: `${upstream.url}/agent.tgz` } };
  const json = { name: AGENT.name, "dist-tags": { latest: "1.2.3" }, versions: { "1.2.3": version } };
  return path === "/opencode-ai" ? { json } : { status: 404 };
});
afterAll(upstream.close);

const postinstall = `printf '#!/bin/sh\\necho "$*"; touch "$0" 2>/dev/null || echo read-only' >bin`;
const AGENT = { name: "opencode-ai", version: "1.2.3", bin: { opencode: "bin" }, scripts: { postinstall } };

function packAgent() {
  const folder = join(ownFolder(), "package");
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), JSON.stringify(AGENT));
  writeFileSync(join(folder, "bin"), "exit 1");
  return execFileSync("tar", ["-cz", "-C", dirname(folder), "package"]);
}

test("the models need a connection that exists, and a default from the list", async () => {
  const save = (changes) => server.api.integrations.update({ models: { ...MODELS, ...changes } });
  await expect(save({})).rejects.toThrow('no connection "provider"');
  await server.api.connections.create({
    name: "provider",
    baseUrl: upstream.url,
    auth: { type: "bearer", token: KEY },
  });
  await expect(save({ default: "huge" })).rejects.toThrow("The default must be one of the listed models");
  await expect(save({ names: ["small", 'a "b"'] })).rejects.toThrow("no spaces or quotes");
  expect((await save({ names: [" small", "large "] })).models).toEqual(MODELS);
  expect((await server.api.integrations.update({ daytonaKey: "dtn_key" })).models).toEqual(MODELS);
  await expect(server.api.connections.delete("provider")).rejects.toThrow('used by the integration "Models"');
});

test("the publish review lists the models for a step that can reach them", () => {
  const flow = flowOf(js("", { inference: true }), js(""), js("", { inference: true, runtime: "v8" }));
  expect([...reachOf(flow).values()]).toEqual([{ kind: "model", name: "*", steps: ["s0"] }]);
});

describe.runIf(await canJail("model access"))("in a container", () => {
  const ASK = `const ask = (token) => fetch(process.env.OPENAI_BASE_URL + "/chat/completions", {
    method: "POST", headers: { authorization: "Bearer " + token }, body: "{}" });
    const own = process.env.OPENAI_API_KEY;`;

  test("the gateway answers with the network off, hides the key, counts tokens, and ends the token", async () => {
    const config = { style: "parameters", inference: true };
    const first = js(`${ASK} return { env: process.env, answer: await (await ask(own)).json() }`, config);
    const { id, output } = await server.api.runs.start({ flow: flowOf(first) });
    expect(output.answer.usage).toEqual(usage);
    expect(upstream.requests.at(-1).headers.authorization).toBe(`Bearer ${KEY}`);
    expect(JSON.stringify(output)).not.toContain(KEY);
    expect((await server.api.usage({ runId: id })).models).toEqual([
      { model: "small", inputTokens: 9, outputTokens: 4 },
    ]);

    const second = js(`${ASK} return [(await ask(parameters.old)).status, (await ask(own)).status]`, config);
    expect((await runStep(server, second, { old: output.env.OPENAI_API_KEY })).output).toEqual([401, 200]);
    const without = js(`return fetch("${output.env.OPENAI_BASE_URL}/models").catch(() => "closed")`, {
      style: "parameters",
    });
    expect((await runStep(server, without)).output).toBe("closed");
  });

  test("the operator's command installs an agent, which a step runs read-only with the model that it names", async () => {
    const env = { RUNNEL_DATA_DIR: server.dataDir, npm_config_registry: upstream.url, npm_config_cache: ownFolder() };
    const agents = (...args) => spawnRunnel(["agents", ...args], env).ended;
    const shell = (line) => py(`import os\nos.system("${line} 2>&1")`, { style: "print", inference: true });
    expect(readdirSync("dist/agents").sort()).toEqual(AGENT_NAMES.toSorted());
    expect((await runStep(server, shell("opencode"))).output).toContain("runnel agents install opencode");

    expect(await agents("install", "fx")).toMatchObject({ code: 2, stderr: expect.stringContaining("JSON viewer") });
    expect((await agents("install", "OpenCode")).stdout).toMatch(/^opencode +1\.2\.3/);
    expect((await agents("install", "opencode@9")).code).toBe(1);
    expect((await server.api.integrations.get()).agents[0]).toMatchObject({ name: "opencode", version: "1.2.3" });
    const { output } = await runStep(server, shell("opencode run --model large 'a task'"));
    expect(output).toBe("run --model runnel/large a task\nread-only");

    await agents("remove", "opencode");
    expect(existsSync(join(server.dataDir, "agents/opencode"))).toBe(false);
  });

  test("a project with no models fails the step before it starts", async () => {
    await server.api.integrations.update({ models: null });
    const { error } = await runStep(server, js("1", { inference: true }));
    expect(error).toMatchObject({ reason: "config", message: expect.stringContaining("Settings, Integrations") });
  });
});
