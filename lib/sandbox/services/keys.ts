// Reads RSA and elliptic-curve keys from PEM text and JSON Web Keys.
import { DER } from "@noble/curves/abstract/der.js";
import { p256, p384, p521 } from "@noble/curves/nist.js";
import { bytesToHex, bytesToNumberBE, concatBytes } from "@noble/curves/utils.js";
import type { KeySource } from "@/lib/script/guest/web/ask";
import { fromByteText } from "@/lib/script/values/byte-text";

const CURVES = [
  { name: "prime256v1", jwkName: "P-256", oid: "2a8648ce3d030107", ecdsa: p256 },
  { name: "secp384r1", jwkName: "P-384", oid: "2b81040022", ecdsa: p384 },
  { name: "secp521r1", jwkName: "P-521", oid: "2b81040023", ecdsa: p521 },
];
type Curve = (typeof CURVES)[number];

export type Key =
  | { type: "rsa"; n: bigint; e: bigint; d?: bigint }
  | { type: "ec"; curve: Curve; point: Uint8Array; secret?: Uint8Array };

const RSA_OID = "2a864886f70d010101";
const [SEQUENCE, FIRST_OPTIONAL_FIELD] = [0x30, 0xa0];
// The sandbox cannot interrupt a service, so the work that a key can cause is bounded.
const MAX_RSA_BITS = 8192;
const MAX_DER_FIELDS = 16;

interface Field {
  tag: number;
  content: Uint8Array;
}

function fieldsOf(content: Uint8Array): Field[] {
  const fields: Field[] = [];
  for (let rest = content; rest.length > 0 && fields.length < MAX_DER_FIELDS;) {
    const tag = rest[0] ?? 0;
    const { v, l } = DER._tlv.decode(tag, rest);
    fields.push({ tag, content: v });
    rest = l;
  }
  return fields;
}

function contentAt(fields: Field[], at: number): Uint8Array {
  const field = fields[at];
  if (!field) throw new TypeError("The key is incomplete");
  return field.content;
}

const openSequence = (der: Uint8Array) => fieldsOf(DER._tlv.decode(SEQUENCE, der).v);

function rsaKey(n: Uint8Array, e: Uint8Array, d?: Uint8Array): Key {
  if ([n, e, d].some((number) => number && number.length > MAX_RSA_BITS / 8 + 1))
    throw new RangeError(`An RSA key may have at most ${MAX_RSA_BITS} bits`);
  return { type: "rsa", n: bytesToNumberBE(n), e: bytesToNumberBE(e), d: d && bytesToNumberBE(d) };
}

function findCurve(id: unknown): Curve {
  const curve = CURVES.find(({ oid, jwkName }) => id === oid || id === jwkName);
  if (!curve) throw new TypeError("The key must be RSA, or on the curve P-256, P-384 or P-521");
  return curve;
}

const ecPrivateKey = (curve: Curve, secret: Uint8Array): Key => ({
  type: "ec",
  curve,
  secret,
  get point() {
    return curve.ecdsa.getPublicKey(secret);
  },
});

/** The curve that an AlgorithmIdentifier names, or nothing for RSA. */
function readAlgorithm(content: Uint8Array): Curve | undefined {
  const [algorithm, parameter] = fieldsOf(content).map((field) => bytesToHex(field.content));
  return algorithm === RSA_OID ? undefined : findCurve(parameter);
}

const readRsaPublic = (fields: Field[]) => rsaKey(contentAt(fields, 0), contentAt(fields, 1));
const readRsaPrivate = (fields: Field[]) => rsaKey(contentAt(fields, 1), contentAt(fields, 2), contentAt(fields, 3));

function readPublic(fields: Field[]): Key {
  const curve = readAlgorithm(contentAt(fields, 0));
  // A bit string opens with its count of unused bits.
  const bits = contentAt(fields, 1).subarray(1);
  return curve ? { type: "ec", curve, point: bits } : readRsaPublic(openSequence(bits));
}

/** By PEM label. The layouts are those of PKCS #1, PKCS #8, SEC 1 and X.509. */
const READERS: Record<string, (fields: Field[]) => Key> = {
  "RSA PUBLIC KEY": readRsaPublic,
  "RSA PRIVATE KEY": readRsaPrivate,
  "PUBLIC KEY": readPublic,
  "PRIVATE KEY"(fields) {
    const curve = readAlgorithm(contentAt(fields, 1));
    const inner = openSequence(contentAt(fields, 2));
    return curve ? ecPrivateKey(curve, contentAt(inner, 1)) : readRsaPrivate(inner);
  },
  "EC PRIVATE KEY": (fields) =>
    ecPrivateKey(findCurve(bytesToHex(contentAt(fieldsOf(contentAt(fields, 2)), 0))), contentAt(fields, 1)),
  CERTIFICATE(fields) {
    const signed = fieldsOf(contentAt(fields, 0));
    return readPublic(fieldsOf(contentAt(signed, signed[0]?.tag === FIRST_OPTIONAL_FIELD ? 6 : 5)));
  },
};

const fromBase64 = (text: unknown) => fromByteText(atob(`${text}`.replaceAll("-", "+").replaceAll("_", "/")));

function readPem(text: string): Key {
  // Keys kept in variables often have their line breaks written as \n.
  const blocks = [...text.replace(/\\[rn]/g, "\n").matchAll(/-----BEGIN ([A-Z ]+)-----([^-]*)/g)];
  const [, label = "", body] = blocks.find(([, name]) => name?.endsWith("PRIVATE KEY")) ?? blocks[0] ?? [];
  if (text.includes("ENCRYPTED")) throw new TypeError("The key is encrypted. Export it without a passphrase.");
  const read = READERS[label];
  if (!read) throw new TypeError("The text holds no PEM key or certificate");
  return read(openSequence(fromBase64(body)));
}

function readJwk({ kty, n, e, d, crv, x, y }: Record<string, unknown>): Key {
  const secret = d === undefined ? undefined : fromBase64(d);
  if (kty === "RSA") return rsaKey(fromBase64(n), fromBase64(e), secret);
  const curve = findCurve(crv);
  const uncompressed = Uint8Array.of(4);
  return { type: "ec", curve, secret, point: concatBytes(uncompressed, fromBase64(x), fromBase64(y)) };
}

export const readKey = (source: KeySource): Key => (typeof source === "string" ? readPem(source) : readJwk(source));
