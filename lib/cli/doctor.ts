import { formatBytes } from "@/lib/flow/limits";
import { messageOf } from "@/lib/flow/step-error";
import { loadFlow } from "@/lib/engine/load-flow";
import type { Language, Runtime } from "@/lib/script/job";
import { DEFAULT_PROJECT_ID, runUserOf } from "@/lib/server/base/actor";
import { probeSystem } from "@/lib/server/runtimes/container/jail/probe";
import { readRegistries } from "@/lib/server/runtimes/container/packages/registries";
import type { Tool } from "@/lib/server/runtimes/container/packages/manifest";
import { createExecutor, type Executor } from "@/lib/server/runs/executor";
import { listAgents } from "@/lib/server/runtimes/agents";
import { PACKAGE_ROOT, VERSION } from "@/lib/server/base/installation";
import { findBubblewrap } from "@/lib/server/runtimes/runner/bubblewrap";
import { findDeno } from "@/lib/server/runtimes/runner/launch";
import { readSettings, type Settings } from "@/lib/server/base/settings";
import { EXIT } from "./exit";

/** `look` gives a detail, or throws what is wrong. Runnel is of use without what is not `needed`. */
interface Check {
  name: string;
  needed?: boolean;
  look(): Promise<string>;
}

const fail = (message: string) => Promise.reject(new Error(message));

function checksOf(settings: Settings, executor: Executor): Check[] {
  const system = probeSystem(settings);
  // Each check that awaits it reports its failure.
  system.catch(() => {});
  const withContainers = () => system.catch(() => fail("It needs containers."));

  async function run(runtime: Runtime, language: Language, code: string): Promise<string> {
    const steps = [
      { key: "start", kind: "trigger", config: {} },
      { key: "check", kind: "code", config: { runtime, language, code } },
    ];
    const user = runUserOf({ projectId: DEFAULT_PROJECT_ID, role: "owner", userId: null });
    const { output, error } = await executor.run({
      flow: loadFlow({ runnel: 1, name: "Doctor", steps, edges: [{ from: "start", to: "check" }] }, settings.limits),
      info: { runId: "doctor", flowId: null, version: null, environment: "test", startedAt: "", user },
    });
    return error ? fail(error.message) : String(output);
  }

  const runsPython = 'import platform\nresult = "Python " + platform.python_version()';
  async function installer(tool: Tool, language: Language, code: string): Promise<string> {
    const { node } = await withContainers();
    await run("container", language, code).catch(() => fail(`Containers have no ${tool}. Install it on this machine.`));
    const registries = await readRegistries(tool, settings.containers.variable, node.prefix);
    return `From ${[...new Set([...registries.values()].map(({ url }) => url.host))].join(", ")}`;
  }

  return [
    { name: "quickjs", needed: true, look: () => run("quickjs", "javascript", 'result = "Ran a script"') },
    { name: "v8", needed: true, look: () => run("v8", "javascript", 'result = "Ran a script"') },
    { name: "pyodide", needed: true, look: () => run("pyodide", "python", runsPython) },
    {
      name: "runners in bubblewrap",
      look: async () =>
        (await findBubblewrap(await findDeno(PACKAGE_ROOT))) ??
        fail("Deno alone confines those three. On Linux, bubblewrap adds a second wall."),
    },
    {
      name: "container, JavaScript",
      look: () => run("container", "javascript", "result = `Node.js ${process.versions.node}`"),
    },
    { name: "container, Python", look: () => run("container", "python", runsPython) },
    {
      name: "container limits",
      async look() {
        await withContainers();
        const { atOnce, diskBytes, processes } = settings.containers;
        return `${atOnce} at once, each with ${formatBytes(diskBytes)} of files and ${processes} processes`;
      },
    },
    {
      name: "npm packages",
      look: () => installer("npm", "javascript", 'require("child_process").execSync("npm --version")'),
    },
    { name: "Python packages", look: () => installer("pip", "python", "import pip") },
    {
      name: "coding agents",
      async look() {
        const installed = (await listAgents(settings.agentsDir)).filter(({ version }) => version);
        const list = installed.map(({ name, version }) => `${name} ${version}`).join(", ");
        return list || fail('None is installed. See "runnel agents".');
      },
    },
    {
      name: "daytona",
      look: async () =>
        settings.daytona.apiKey
          ? "DAYTONA_API_KEY is set, and has not been tried"
          : fail("DAYTONA_API_KEY is not set. A project can have its own key under Settings, Integrations."),
    },
  ];
}

/** Tries each runtime with a real script, as the user who runs this. It contacts no other host. */
export async function doctor(): Promise<void> {
  const settings = readSettings(process.env);
  const executor = createExecutor(settings);
  console.log(`Runnel ${VERSION}, Node.js ${process.versions.node}, ${process.platform} ${process.arch}\n`);
  try {
    for (const { name, needed, look } of checksOf(settings, executor)) {
      const [mark, detail] = await look().then(
        (found) => ["ok", found],
        (error: unknown) => [needed ? "FAILED" : "no", messageOf(error)],
      );
      if (mark === "FAILED") process.exitCode = EXIT.failed;
      console.log(`${String(mark).padEnd(8)}${name.padEnd(24)}${detail}`);
    }
  } finally {
    await executor.close();
  }
}
