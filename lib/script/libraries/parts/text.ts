export { mediaTypeOf } from "@/lib/flow/media-type";
export { decodeText } from "@/lib/flow/text";
