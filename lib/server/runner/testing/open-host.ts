// A sandbox with no walls of its own: a job's code runs as the runner's own JavaScript. It stands for a script that has
// got out of its interpreter, so that the walls around the process are tested by themselves.
import { servePipes } from "@/lib/sandbox/deno/serve-pipes";
import { encodeFrame } from "@/lib/sandbox/frames";

const AsyncFunction = (async () => {}).constructor;

void servePipes((assets) => ({
  warm: async () => {},
  inspect: async () => "all",
  async run(job, link) {
    link.started();
    const send = (message) => Deno.stdout.writeSync(encodeFrame(message));
    const value = await AsyncFunction("link", "assets", "send", job.source.code)(link, assets, send);
    return { valueJson: JSON.stringify(value), warnings: [], cpuTimeMs: 0 };
  },
}));
