import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { promisify } from "node:util";
import { formatMs } from "../table.mjs";
import { median, sampleInTurn } from "../timing.mjs";

const PYTHON = existsSync("/usr/bin/python3") ? "/usr/bin/python3" : "python3";
const LANGUAGES = [
  ["JavaScript", { code: "result = input.n + 1" }, [process.execPath, "-e", "0"]],
  ["TypeScript", { language: "typescript", code: "result = (input.n as number) + 1" }, [process.execPath, "-e", "0"]],
  ["Python", { language: "python", code: 'result = input["n"] + 1' }, [PYTHON, "-c", "0"]],
];
/** The project's own folder as a dependency, so that the install needs no registry. */
const PACKAGE_JSON = { name: "benchmark", dependencies: { own: "file:." } };

/** Long enough for the server to have a spare jail ready. */
const PAUSE_MS = 250;

async function compare(work, step, base, against, targetMs) {
  await sampleInTurn([step, base], { rounds: 3 });
  const [stepMs, baseMs] = (await sampleInTurn([step, base], { rounds: 15, pauseMs: PAUSE_MS })).map(median);
  return {
    Work: work,
    Runnel: formatMs(stepMs),
    Against: `${against}: ${formatMs(baseMs)}`,
    Adds: formatMs(stepMs - baseMs),
    Target: `at most ${targetMs} ms`,
    Met: stepMs - baseMs <= targetMs ? "yes" : "no",
  };
}

export const containers = {
  about: "median time of a whole webhook call with one container step",
  async measure(server) {
    const { container } = (await server.api("GET", "/info")).runtimes;
    if (!container.available) return [{ "Not measured": container.reason }];
    async function publish(config) {
      const call = await server.publish([{ runtime: "container", ...config }]);
      return () => call({ n: 1 }, 2);
    }

    const rows = [];
    for (const [name, config, [command, ...args]] of LANGUAGES) {
      // A variable such as NODE_EXTRA_CA_CERTS would slow the bare start.
      const bare = () => promisify(execFile)(command, args, { env: { PATH: process.env.PATH } });
      rows.push(await compare(name, await publish(config), bare, "The bare interpreter", 50));
      const cold = await publish({ ...config, persistSandbox: true });
      rows.push(await compare(`${name}, kept, so with no spare`, cold, bare, "The bare interpreter", 50));
    }
    const [[, plain]] = LANGUAGES;
    const [installing, without] = await Promise.all([{ ...plain, packageJson: PACKAGE_JSON }, plain].map(publish));
    return [...rows, await compare("A cached install", installing, without, "No packages", 20)];
  },
};
