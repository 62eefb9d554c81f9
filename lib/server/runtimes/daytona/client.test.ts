import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { flowOf } from "../container/testing/containers";
import { spawnRunnel } from "../../testing/cli-process";
import { ownFolder } from "../../testing/use-server";
import { startDaytona } from "./testing/stand-in";

test("runnel run uses the operator's key, and the SDK heeds neither .env files nor a switch for tracing", async () => {
  const daytona = await startDaytona(["dtn_server"]);
  onTestFinished(daytona.close);
  daytona.startsAs = "error";
  const cwd = ownFolder();
  writeFileSync(join(cwd, ".env"), `DAYTONA_TARGET=from-file\nDAYTONA_API_URL=${daytona.url}/from-file\n`);
  writeFileSync(join(cwd, "flow.json"), JSON.stringify(flowOf({ runtime: "daytona", code: "1" })));
  const headers = [];
  daytona.intercept = (_request, given) => void headers.push(...Object.keys(given));
  const env = {
    DAYTONA_API_KEY: "dtn_server",
    DAYTONA_API_URL: `${daytona.url}/api`,
    DAYTONA_OTEL_ENABLED: "true",
    OTEL_EXPORTER_OTLP_ENDPOINT: daytona.url,
  };
  const { stderr } = await spawnRunnel(["run", "flow.json"], env, cwd).ended;
  expect(stderr).toContain("Daytona could not run the script");
  expect(stderr).not.toContain(".env");
  expect(daytona.created).toHaveLength(1);
  expect(daytona.created[0].asked).not.toHaveProperty("target");
  expect(headers).toContain("authorization");
  expect(headers).not.toContain("traceparent");
  expect(daytona.sandboxes.size).toBe(0);
});
