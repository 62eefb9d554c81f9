import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { root } from "../setup/shell.mjs";

const GUEST = "lib/server/runtimes/container/guest";
const OUTPUT = "dist/container";

const COPIES = {
  "init.sh": `${GUEST}/init.sh`,
  etc: `${GUEST}/etc`,
  "python.py": `${GUEST}/python.py`,
  runnel_container: `${GUEST}/runnel_container`,
  runnel: "lib/script/python/runnel",
  runnel_script: "lib/script/python/runnel_script",
  "typescript.js": "public/sandbox/javascript/typescript.js",
};

/** An everyday script, whose run shows V8 which parts of the guest program to keep compiled. */
const SAMPLE = {
  source: {
    language: "javascript",
    code: `import { join } from "node:path";
      async function total({ lines = [] }) { return lines.reduce((sum, line) => sum + line.price * 2, 0); }
      for (const name of Object.keys(input)) if (!name) throw new Error(\`No \${name}\`); else console.log(name, input);
      result = { total: await total(input), path: join("a", "b") };`,
    value: { variable: "result" },
  },
  features: {},
  tools: [],
  limits: { outputBytes: 1000, jsonDepth: 10 },
};

export const stage = {
  name: "container",
  label: "Building the containers' guest programs",
  after: ["javascript"],
  inputs: [GUEST, "lib/server/runtimes/container/wire.ts", "lib/flow", "lib/script", "lib/sandbox"],
  outputs: [OUTPUT],
  async run() {
    const { build } = await import("esbuild");
    const folder = join(root, OUTPUT);
    rmSync(folder, { recursive: true, force: true });
    await build({
      absWorkingDir: root,
      entryPoints: {
        node: `${GUEST}/node/start.ts`,
        main: `${GUEST}/node/main.ts`,
        command: `${GUEST}/node/command.ts`,
        luxon: `${GUEST}/node/luxon.ts`,
        undici: `${GUEST}/node/undici.ts`,
      },
      outdir: OUTPUT,
      outExtension: { ".js": ".cjs" },
      bundle: true,
      // Names stay, as undici's errors and events are known by their classes.
      minifyWhitespace: true,
      minifySyntax: true,
      platform: "node",
      format: "cjs",
      target: "node20",
      legalComments: "none",
      logLevel: "warning",
    });
    for (const [name, from] of Object.entries(COPIES))
      cpSync(join(root, from), join(folder, name), { recursive: true });
    if (process.platform !== "linux") return;
    execFileSync(process.execPath, [join(folder, "node.cjs"), "--write-cache"], {
      input: `${JSON.stringify(SAMPLE)}\n{"input": {"lines": [{"price": 1}]}}`,
      stdio: ["pipe", "inherit", "inherit", "pipe"],
      env: {},
    });
    // The jail cannot write bytecode here. Without it, as when there is no Python, the guest only starts more slowly.
    const python =
      process.env.RUNNEL_CONTAINER_PYTHON || (existsSync("/usr/bin/python3") ? "/usr/bin/python3" : "python3");
    spawnSync(python, ["-m", "compileall", "-q", "--invalidation-mode", "unchecked-hash", "-d", "/runnel", folder]);
  },
};
