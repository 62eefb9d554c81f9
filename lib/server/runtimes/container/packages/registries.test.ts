import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ownFolder } from "../../../testing/use-server";
import { readRegistries } from "./registries";

async function read(tool, text, variables = {}) {
  const folder = ownFolder();
  const file = join(folder, ".npmrc");
  writeFileSync(file, text);
  const all = { HOME: folder, PIP_CONFIG_FILE: file, ...variables };
  const registries = await readRegistries(tool, (name) => all[name], folder);
  return Object.fromEntries(
    [...registries].map(([scope, { url, authorization }]) => [scope, [url.href, authorization]]),
  );
}

test("npm's scopes each have their own registry and credentials", async () => {
  const text = `@shop:registry=https://packages.example.com/teams/shop
//packages.example.com/teams/:_authToken="abc=="
@old:registry=https://old.example.com
//old.example.com/:username=build
//old.example.com/:_password=${btoa("word")}`;
  expect(await read("npm", text)).toEqual({
    "": ["https://registry.npmjs.org/", undefined],
    "@shop": ["https://packages.example.com/teams/shop/", "Bearer abc=="],
    "@old": ["https://old.example.com/", `Basic ${btoa("build:word")}`],
  });
});

test("a variable comes before the file, and a password leaves the address", async () => {
  const text = "[global]\r\nindex-url = https://build:p%40ss@index.example.com/simple\r\n";
  expect(await read("pip", text)).toEqual({ "": ["https://index.example.com/simple/", `Basic ${btoa("build:p@ss")}`] });
  const variables = { PIP_INDEX_URL: "https://other.example.com/" };
  expect(await read("pip", text, variables)).toEqual({ "": ["https://other.example.com/", undefined] });
  await expect(read("npm", "registry=build:word@example.com")).rejects.toThrow(/^The registry in .* address\.$/);
});
