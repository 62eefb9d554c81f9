import { expect, test } from "vitest";
import { fileValue } from "@/lib/flow/file";
import { parseMultipart } from "./multipart";

const CONTENT = Buffer.from(
  "Long enough to be passed on in several pieces\r\n\r\n\r\r\n--edg\r\n-edge\r\n\0\xff--edge x",
  "latin1",
);
const BODY = Buffer.concat([
  Buffer.from('--edge\r\nContent-Disposition: form-data; name="note"\r\n\r\nCafé\r\n--edge\r\n'),
  Buffer.from('Content-Disposition: form-data; name="file"; filename="é.bin"\r\nContent-Type: a/b\r\n\r\n'),
  CONTENT,
  Buffer.from('\r\n--edge\r\nContent-Disposition: form-data; name="empty"\r\n\r\n\r\n--edge--\r\n'),
]);
const EXPECTED = { note: "Café", file: fileValue("é.bin", "a/b", CONTENT), empty: "" };
const parse = (pieces) => parseMultipart(pieces, { essence: "multipart/form-data", boundary: "edge" });

test("a body reads the same wherever the network cuts it", async () => {
  for (let at = 1; at < BODY.length; at++) {
    expect(await parse([BODY.subarray(0, at), BODY.subarray(at)]), `cut at ${at}`).toEqual(EXPECTED);
    const pieces = Array.from({ length: Math.ceil(BODY.length / at) }, (_, n) => BODY.subarray(n * at, (n + 1) * at));
    expect(await parse(pieces), `in pieces of ${at}`).toEqual(EXPECTED);
  }
});

test("one that is cut off is refused", async () => {
  for (let at = 0; at < BODY.length - 2; at++)
    await expect(parse([BODY.subarray(0, at)]), `${at} bytes`).rejects.toMatchObject({ status: 400 });
});
