import type { FileValue } from "@/lib/flow/file";
import { FILE_PIECE_BYTES } from "../file-pieces";
import type { Content, GuestHost } from "./host";

const toBytes = (content: Content = "") => (typeof content === "string" ? new TextEncoder().encode(content) : content);

/** Bytes are not copied here: each piece is, as it is sent. */
function contentOf(data: unknown): string | Uint8Array {
  if (typeof data === "string") return data.length > FILE_PIECE_BYTES ? toBytes(data) : data;
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (Object.prototype.toString.call(data) === "[object ArrayBuffer]") return new Uint8Array(data as ArrayBuffer);
  throw new TypeError("files.write takes a name, and then text, bytes or a Blob. For JSON, use JSON.stringify.");
}

const isBlob = (data: unknown): data is Blob => typeof (data as Blob | null)?.arrayBuffer === "function";

/** The script's end of lib/engine/file-calls.ts. */
export function createFiles({ call }: Pick<GuestHost, "call">) {
  let lastUpload = 0;
  return {
    async read(file: unknown): Promise<Uint8Array<ArrayBuffer>> {
      const first = await call("files.read", { file });
      const [{ size }, head] = [first.value as { size: number }, toBytes(first.content)];
      if (head.length === size) return head;
      const whole = new Uint8Array(size);
      whole.set(head);
      for (let start = head.length; start < size; start += FILE_PIECE_BYTES)
        whole.set(toBytes((await call("files.read", { file, start })).content), start);
      return whole;
    },

    text: async (file: unknown, encoding?: unknown) => (await call("files.text", { file, encoding })).value as string,

    async write(filename: unknown, data: unknown, type?: unknown): Promise<FileValue> {
      const contentType = type ?? (isBlob(data) ? data.type : undefined);
      const whole = contentOf(isBlob(data) ? await data.arrayBuffer() : data);
      const upload = ++lastUpload;
      for (let start = 0; ; start += FILE_PIECE_BYTES) {
        const isLast = start + FILE_PIECE_BYTES >= whole.length;
        const content = whole.slice(start, start + FILE_PIECE_BYTES) as Content;
        const { value } = await call("files.write", { upload, isLast, filename, contentType }, { content });
        if (isLast) return value as FileValue;
      }
    },
  };
}
