import { expect, test } from "vitest";
import { readAddress } from "./server-values";

const SHOP = { host: "db.example.com", port: "", user: "app", password: "p@ss/#1", database: "shop" };

test.each([
  ["postgres://app:p%40ss%2F%231@db.example.com/shop", "postgres", SHOP],
  ["postgres://app:p@ss/#1@db.example.com/shop", "postgres", SHOP],
  [
    ' DATABASE_URL="postgresql://app:100%@db.example.com:6543/shop?sslmode=require"\r\n',
    "postgres",
    { password: "100%", port: "6543", sqlTls: "require" },
  ],
  [
    "psql 'postgresql://app@[2001:db8::1]/shop?sslmode=disable'",
    "postgres",
    { host: "2001:db8::1", password: "", sqlTls: "off" },
  ],
  ["jdbc:postgresql://db.example.com/shop?user=app&password=p%40ss%2F%231", "postgres", SHOP],
  [
    "mysql+pymysql://app:x@db.example.com/shop?ssl-mode=VERIFY_IDENTITY",
    "mysql",
    { database: "shop", sqlTls: "verify" },
  ],
  [
    "smtps://me@shop.example:x@mail.example.com",
    "smtp",
    { user: "me@shop.example", host: "mail.example.com", smtpTls: "tls" },
  ],
])("%j fills the form", (text, type, values) => expect(readAddress(text)).toMatchObject({ type, values }));

test("a host or an API's address is none", () => {
  expect(["postgres.example.com", "https://mysql.example.com"].map(readAddress)).toEqual([undefined, undefined]);
});
