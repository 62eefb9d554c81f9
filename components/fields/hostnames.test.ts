import { expect, test } from "vitest";
import { hostnameFault, hostnameOf } from "./hostnames";

test("a pasted URL becomes its host", () =>
  expect(hostnameOf("https://API.example.com:8443/v1?x=1")).toBe("api.example.com:8443"));

test.each(["example.com", "*", "*.example.com", "*:443", "bücher.example", "2001:db8::1", "https://example.com/a"])(
  "%s can be listed",
  (entry) => expect(hostnameFault(entry)).toBeUndefined(),
);

test.each(["api.*.com", "*example.com", "*.", "me@example.com", "example.com:port", "{{vars.host}}", "/v1"])(
  "%s is refused by name",
  (entry) => expect(hostnameFault(entry)).toContain(entry),
);
