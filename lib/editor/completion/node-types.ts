// What QuickJS and V8 have of Node.js. Its own declarations would offer much that is not there.
import { YIELDING_GLOBALS } from "@/lib/script/library-catalog";
import type { ScriptEnvironment } from "./environment";

const INTEGERS = [
  "Int8",
  "UInt8",
  ...["Int16", "UInt16", "Int32", "UInt32", "Float", "Double"].flatMap((type) => [`${type}BE`, `${type}LE`]),
];

const BUFFER_TYPES = `
type BufferEncoding = "utf8" | "utf-8" | "base64" | "base64url" | "hex" | "latin1" | "binary" | "ascii" | "utf16le";
interface Buffer extends Uint8Array<ArrayBuffer> {
  toString(encoding?: BufferEncoding, start?: number, end?: number): string;
  slice(start?: number, end?: number): Buffer; subarray(start?: number, end?: number): Buffer;
  includes(value: string | number | Uint8Array, start?: number): boolean; indexOf(value: string | number | Uint8Array, start?: number): number;
  equals(other: Uint8Array): boolean; compare(other: Uint8Array): number;
  copy(target: Uint8Array, targetStart?: number, start?: number, end?: number): number;
  write(text: string, offset?: number | BufferEncoding, encoding?: BufferEncoding): number;
  ${INTEGERS.map((type) => `read${type}(offset?: number): number; write${type}(value: number, offset?: number): number;`).join(" ")}
  [method: string]: any;
}
interface BufferConstructor {
  from(data: string, encoding?: BufferEncoding): Buffer; from(data: any, offset?: any, length?: number): Buffer;
  concat(parts: readonly Uint8Array[], length?: number): Buffer; alloc(size: number, fill?: any): Buffer; allocUnsafe(size: number): Buffer;
  byteLength(data: any, encoding?: BufferEncoding): number; isBuffer(value: any): value is Buffer;
  compare(one: Uint8Array, other: Uint8Array): number; prototype: Buffer; new (size: number): Buffer;
}`;

const MODULES = {
  buffer: `export const Buffer: BufferConstructor, Blob: BlobConstructor, File: FileConstructor;
    export function atob(base64: string): string; export function btoa(bytes: string): string;`,
  crypto: `type Data = string | ArrayBufferView | ArrayBuffer;
    type Algorithm = "md5" | "sha1" | "sha256" | "sha384" | "sha512" | (string & {});
    export interface Hash { update(data: Data, encoding?: BufferEncoding): Hash; digest(): Buffer; digest(encoding: BufferEncoding): string }
    export function createHash(algorithm: Algorithm): Hash;
    export function createHmac(algorithm: Algorithm, key: Data): Hash;
    /** In hex, unless an encoding is given. */ export function hash(algorithm: Algorithm, data: Data, encoding?: BufferEncoding): string;
    export function getHashes(): string[];
    export function pbkdf2Sync(password: Data, salt: Data, iterations: number, length: number, digest: Algorithm): Buffer;
    export function pbkdf2(password: Data, salt: Data, iterations: number, length: number, digest: Algorithm, callback: (error: Error | null, key: Buffer) => void): void;
    export function randomBytes(size: number, callback?: (error: Error | null, bytes: Buffer) => void): Buffer;
    /** Below max. */ export function randomInt(max: number): number; export function randomInt(min: number, max: number): number;
    export function randomUUID(): string;
    export function getRandomValues<View extends ArrayBufferView>(array: View): View;
    export function timingSafeEqual(one: Uint8Array, other: Uint8Array): boolean;
    export const webcrypto: Crypto, subtle: SubtleCrypto;`,
  querystring: `export function parse(query: string): Record<string, string | string[]>;
    export function stringify(fields: object): string;
    export const decode: typeof parse, encode: typeof stringify;
    export function escape(text: string): string; export function unescape(text: string): string;`,
  url: `export const URL: typeof globalThis.URL, URLSearchParams: typeof globalThis.URLSearchParams;
    type Part = "href" | "protocol" | "auth" | "host" | "hostname" | "port" | "path" | "pathname" | "search" | "hash";
    export function parse(url: string, parseQuery?: boolean): Record<Part, string | null> & { query: any };
    export function format(url: object | string): string; export function resolve(from: string, to: string): string;`,
};

const NODE_MODULES = Object.entries(MODULES)
  .flatMap(([name, members]) =>
    [name, `node:${name}`].map((specifier) => `declare module "${specifier}" { ${members} }`),
  )
  .join("\n");

const CLASSES = `
interface BlobConstructor { prototype: Blob; new (parts?: BlobPart[], options?: { type?: string }): Blob }
interface FileConstructor { prototype: File; new (parts: BlobPart[], name: string, options?: { type?: string; lastModified?: number }): File }
interface FormDataConstructor { prototype: FormData; new (): FormData }`.replaceAll(
  "BlobPart",
  "(string | ArrayBuffer | ArrayBufferView | Blob)",
);

/** The modules, and the globals over which a variable wins. Real Node.js has more than these types would allow. */
export function declareNode({ names, features, native }: ScriptEnvironment): string {
  const lacking = [...names.map(({ name }) => name), ...(features?.withoutBuffer && !native ? ["Buffer"] : [])];
  const globals = YIELDING_GLOBALS.filter((name) => !lacking.includes(name)).map(
    (name) => `declare var ${name}: ${native ? "any" : `${name}Constructor`};`,
  );
  return [...(native ? [] : [BUFFER_TYPES, CLASSES, NODE_MODULES]), ...globals].join("\n");
}
