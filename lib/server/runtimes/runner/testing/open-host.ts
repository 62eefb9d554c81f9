import { servePipes } from "@/lib/sandbox/deno/serve-pipes";
import { encodeFrame } from "@/lib/sandbox/frames";
import { wallLess } from "@/lib/sandbox/testing/wall-less";

await servePipes(wallLess({ send: (message) => Deno.stdout.writeSync(encodeFrame(message)) }));
