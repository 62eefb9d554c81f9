// A load generator in Node.js takes so much of the processors that it holds a quick server back.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

/** Posts the input for this long, and gives the answers a second. Each has to have a status of success. */
export async function rateByWrk(url, input, { connections, seconds }) {
  const folder = mkdtempSync(join(tmpdir(), "runnel-wrk-"));
  const script = join(folder, "post.lua");
  const lines = ['wrk.method = "POST"', 'wrk.headers["content-type"] = "application/json"'];
  writeFileSync(script, [...lines, `wrk.body = [==[${JSON.stringify(input)}]==]`].join("\n"));
  try {
    const args = ["--threads=1", `--connections=${connections}`, `--duration=${seconds}s`, `--script=${script}`, url];
    const { stdout } = await promisify(execFile)("wrk", args);
    assert.doesNotMatch(stdout, /Non-2xx|Socket errors/);
    return Number(/Requests\/sec:\s*([\d.]+)/.exec(stdout)[1]);
  } catch (error) {
    throw error.code === "ENOENT" ? new Error("Rates are taken with wrk: install it, and put it on the PATH.") : error;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
