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

/** A variable such as NODE_EXTRA_CA_CERTS would slow it. */
const startBare =
  ([command, ...args]) =>
  () =>
    promisify(execFile)(command, args, { env: { PATH: process.env.PATH } });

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
    for (const [name, config, command] of LANGUAGES) {
      const bare = startBare(command);
      const keeping = { runtime: "container", ...config, persistSandbox: true };
      const { path } = await server.deploy([keeping, { code: "result = state._sandboxId" }]);
      const reuseSandboxId = JSON.parse(await server.send("POST", path, '{"n":1}'));
      for (const [work, more] of [
        [name, {}],
        [`${name}, in a kept sandbox`, { reuseSandboxId }],
      ])
        rows.push(await compare(work, await publish({ ...config, ...more }), bare, "The bare interpreter", 50));
    }
    const [[, plain, node]] = LANGUAGES;
    // Each memory limit needs a spare of its own, and these are more than the server keeps.
    const unlike = await Promise.all([101, 102, 103, 104, 105, 106].map((memoryMb) => publish({ ...plain, memoryMb })));
    let turn = 0;
    const first = () => unlike[turn++ % unlike.length]();
    rows.push(await compare("JavaScript, with no spare", first, startBare(node), "The bare interpreter", 50));
    const [installing, without] = await Promise.all([{ ...plain, packageJson: PACKAGE_JSON }, plain].map(publish));
    return [...rows, await compare("A cached install", installing, without, "No packages", 20)];
  },
};
