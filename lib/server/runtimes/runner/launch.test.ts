import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "vitest";
import { killProcess } from "./launch";

test.runIf(process.platform !== "win32")("a killed runner leaves no child of its own holding its pipes", async () => {
  const child = spawn("/bin/sh", ["-c", "(sleep 5; echo left) & echo forked; wait"], { detached: true });
  let printed = "";
  await once(
    child.stdout.on("data", (chunk) => (printed += chunk)),
    "data",
  );
  killProcess(child);
  await once(child, "close");
  expect(printed).toBe("forked\n");
  expect(() => killProcess(child)).not.toThrow();
});
