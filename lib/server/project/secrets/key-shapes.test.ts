import { expect, test } from "vitest";
import { isCredentialField, keysIn, keysOfBasic } from "./key-shapes";

const KEY = "k3y-0123456789";

test.each([
  `Token ${KEY}`,
  `Zoho-oauthtoken ${KEY}`,
  `Unheard-Of ${KEY}`,
  `Token token="${KEY}", version="2"`,
  `theme=dark; a-rather-long-cookie-name=${KEY}`,
  `Key 7:${KEY}`,
  `Basic ${btoa(`${KEY}:X`)}`,
])("the key is found in %s", (credential) => {
  expect(keysIn(credential).filter((key) => key !== credential && !credential.endsWith(` ${key}=`))).toContain(KEY);
  expect(keysIn(credential)).not.toContain("a-rather-long-cookie-name");
});

test("the words of a phrase are no keys", () => {
  expect(keysIn("Acme Corporation")).toEqual(["Acme Corporation"]);
});

test.each([
  [KEY, "", [KEY]],
  [KEY, "X", [KEY]],
  [KEY, "api_token", [KEY, "api_token"]],
  ["jane.doe@example.com", KEY, [KEY]],
  ["AC0123456789abcdef", KEY, [KEY]],
  ["administrator", "pw", []],
])("of the user %s and the password %j, the keys are %j", (user, password, keys) => {
  expect(keysOfBasic(user, password)).toEqual(keys);
});

test("credentials are told from data by the field's name", () => {
  const names = ["Authorization", "cookie", "x-api-key", "apiKey", "x-gitlab-token", "access_token", "x-functions-key"];
  const others = ["idempotency-key", "page_token", "x-github-event", "author", "x-request-id", "token_type"];
  expect([...names, ...others].filter((name) => isCredentialField(name, KEY))).toEqual(names);
  expect(isCredentialField("key", "ORD-7")).toBe(false);
});
