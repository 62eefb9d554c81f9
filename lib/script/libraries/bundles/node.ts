// The modules of Node.js that scripts in the `n8n` style most often require.
import { Buffer } from "../node/buffer";
import { digests } from "../node/digests";

export const open = (specifier: string) => (specifier.endsWith("crypto") ? digests : { Buffer });
