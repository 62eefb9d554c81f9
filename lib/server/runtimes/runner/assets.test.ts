import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createAssetReader } from "./assets";
import { scratchFolder } from "./testing/open-root";

const root = scratchFolder();
const wheelsDir = join(root, "data/wheels");
const WHEEL = "demo-1.0+local-py3-none-any.whl";
mkdirSync(wheelsDir, { recursive: true });
mkdirSync(join(root, "public/sandbox"), { recursive: true });
for (const path of [
  `data/wheels/${WHEEL}`,
  "data/wheels/notes.txt",
  "data/key.whl",
  "public/sandbox/a.js",
  "public/b.js",
])
  writeFileSync(join(root, path), path);

const read = async (path, folders = { root, wheelsDir }) => String(await createAssetReader(folders)(path));

test("reads the sandboxes' files and the operator's wheels", async () => {
  expect(await read("a.js")).toBe("public/sandbox/a.js");
  expect(await read("wheels/index.json")).toBe(`["${WHEEL}"]`);
  expect(await read(`wheels/${WHEEL}`)).toBe(`data/wheels/${WHEEL}`);
  expect(await read("wheels/index.json", { root, wheelsDir: join(root, "absent") })).toBe("[]");
});

test.each(["../b.js", "x/../../b.js", "..\\b.js", "/a.js", "wheels/../key.whl", "wheels/notes.txt", "absent.js", ""])(
  "refuses %j without showing the server's paths",
  async (path) => {
    const message = await read(path).then(
      () => "read",
      (error) => error.message,
    );
    expect(message).toMatch(/not the path|is missing/);
    expect(message).not.toContain(root);
  },
);
