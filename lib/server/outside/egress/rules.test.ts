import { expect, test } from "vitest";
import { Refusal } from "@/lib/actions/network-access";
import { assertHttpPort, isPublicAddress, permittedAddresses } from "./rules";
import { matchesHost } from "@/lib/actions/host-patterns";

test.each([
  ["*.shop.test", "api.shop.test", true],
  ["*.shop.test", "a.b.shop.test", true],
  ["*.shop.test", "shop.test", false],
  ["*.shop.test", "evilshop.test", false],
  ["shop.test", "api.shop.test", false],
  ["*", "any.test", true],
  [" HTTPS://Shop.Test/orders ", "shop.test.", true],
  ["bücher.test", "xn--bcher-kva.test", true],
  ["shop.test:443", "shop.test", true],
  ["shop.test:80", "shop.test", false],
  ["::1", "[::1]", true],
  ["", "shop.test", false],
])("the pattern %j and %s on port 443: %s", (pattern, host, matches) =>
  expect(matchesHost([pattern], host, 443)).toBe(matches),
);

test("only global unicast addresses are public", () => {
  const closed = [
    ...[
      "127.0.0.1",
      "0.0.0.0",
      "10.1.2.3",
      "172.16.0.1",
      "192.168.0.1",
      "169.254.169.254",
      "100.100.100.200",
      "168.63.129.16",
      "224.0.0.1",
      "255.255.255.255",
    ],
    ...[
      "::",
      "::1",
      "fe80::1",
      "fd00:ec2::254",
      "::ffff:10.0.0.1",
      "::a00:1",
      "64:ff9b::a00:1",
      "2002:a00:1::",
      "fec0::1",
    ],
  ];
  const open = ["93.184.216.34", "172.32.0.1", "2606:4700::1", "::ffff:93.184.216.34", "64:ff9b::5db8:d822"];
  expect([...closed, ...open].filter(isPublicAddress)).toEqual(open);
});

const resolve = async (host) =>
  ({ "mixed.test": ["10.0.0.1", "93.184.216.34"], "db.internal": ["93.184.216.34"] })[host] ?? ["10.0.0.1"];

test("a name is dialled only at its public addresses", async () => {
  expect(await permittedAddresses("mixed.test", 443, [], resolve)).toEqual(["93.184.216.34"]);
  for (const host of ["inside.test", "db.internal", "DB.Internal.", "[::1]", "2130706433"]) {
    await expect(permittedAddresses(host, 443, [], resolve), host).rejects.toThrow(Refusal);
  }
});

test("the operator exempts by name or by address, and a port narrows it", async () => {
  for (const entry of ["inside.test", "inside.test:8080", "10.0.0.1:8080"]) {
    expect(await permittedAddresses("inside.test", 8080, [entry], resolve)).toEqual(["10.0.0.1"]);
  }
  await expect(permittedAddresses("inside.test", 8081, ["inside.test:8080"], resolve)).rejects.toThrow(Refusal);
});

test("a port of another protocol is refused, unless the operator named it with the host", () => {
  const check = (url, exempt) => () => assertHttpPort(new URL(url), exempt);
  for (const url of ["http://shop.test", "https://shop.test", "http://shop.test:8080"])
    expect(check(url, [])).not.toThrow();
  for (const url of ["http://shop.test:25", "https://shop.test:6000/a", "http://[2001:db8::1]:10080"])
    expect(check(url, [])).toThrow(/^Port \d+ belongs to another protocol/);
  expect(check("http://shop.test:25", ["shop.test", "*", "shop.test:26", "other.test:25"])).toThrow(Refusal);
  expect(check("http://Shop.Test:6000", ["shop.test:6000"])).not.toThrow();
});
