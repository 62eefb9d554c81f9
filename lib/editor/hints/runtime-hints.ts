import { findLibrary, LIBRARY_NAMES } from "@/lib/script/library-catalog";
import { importsModule } from "@/lib/script/module-import";
import { requiresIn } from "@/lib/script/require-as-import";
import { STYLE_IDS, STYLES } from "@/lib/script/styles";
import { runtimeOf } from "@/lib/steps/code/config";
import { shortText } from "../shapes/describe";
import { codeFix, spanOf, type Hint, type HintRule, type Tested } from "./hint";
import { nearestName } from "./nearest";
import { REGISTRY_HOSTS, requirementsFor } from "./python-packages";
import { callsOf, undefinedName } from "./script-facts";

const SLOW_MS = 1000;
const USE_CONTAINER = { label: "Use Container", config: { runtime: "container" } };

function allowHosts({ config: { networkAccess } }: Tested, hosts: string[]) {
  const allowed = typeof networkAccess === "object" ? networkAccess.allowedHostnames : [];
  const allowedHostnames = [...new Set([...allowed, ...hosts])];
  if (hosts.length === 0) return { label: "Turn the network on", config: { networkAccess: "on" } };
  return {
    label: `Allow ${hosts.length === 1 ? hosts[0] : "these hosts"}`,
    config: { networkAccess: { allowedHostnames } },
  };
}

/** The hosts of the addresses that a script spells out. */
function hostsIn(script: Tested["script"]): string[] {
  const texts = ["String", "TemplateString", "FormatString"].flatMap((type) => script.all(type));
  const hosts = texts.flatMap(
    (node) => /^f?.(?:http|ws)s?:\/\/([\w.-]+)(?=[/:?"'`])/.exec(script.textOf(node))?.[1] ?? [],
  );
  return [...new Set(hosts)];
}

export const networkRefused: HintRule = (tested) => {
  const { script, config, record } = tested;
  const said = `${record.error?.message} ${shortText(record.output, 2000)}`;
  const unlisted = /Host '([\w.-]+)' is not in the sandbox networkAccess allowlist/.exec(said)?.[1];
  if (unlisted) return [{ message: `\`${unlisted}\` is not an allowed host.`, fix: allowHosts(tested, [unlisted]) }];

  const [call] = callsOf(script, "fetch");
  const wantsNetwork =
    (call && config.language !== "python" && !script.declares("fetch")) ||
    (call && importsModule(config.code, config.language)) ||
    said.includes("Network access is disabled") ||
    undefinedName(record.error?.message) === "WebSocket" ||
    said.includes("HTTP requests not allowed in isolated VM");
  if (config.networkAccess !== "off" || !wantsNetwork) return [];
  const span = call?.firstChild ? spanOf(call.firstChild) : undefined;
  return [{ message: "The network is off for this step.", span, fix: allowHosts(tested, hostsIn(script)) }];
};

export const collectionRefused: HintRule = ({ config, record }) => {
  const name = /This step may not use the collection "([\w-]+)"/.exec(record.error?.message ?? "")?.[1];
  if (!name) return [];
  const fix = { label: `Allow ${name}`, config: { collections: [...new Set([...(config.collections ?? []), name])] } };
  return [{ message: `\`${name}\` is not among this step's collections.`, fix }];
};

function unknownLibrary({ script }: Tested, specifier: string): Hint {
  const nearest = nearestName(specifier, LIBRARY_NAMES);
  if (nearest) {
    const quoted = script.all("String").filter((node) => script.textOf(node).slice(1, -1) === specifier);
    const edits = quoted.map(({ from, to }) => ({ from: from + 1, to: to - 1, text: nearest }));
    return { message: `The nearest library is \`${nearest}\`.`, fix: codeFix(`Import ${nearest}`, script, edits) };
  }
  // Listing a package installs it, and whether a name is the package meant is for the person to say.
  return {
    message: "Other packages, and Node's other modules, need the Container runtime. List packages in its Package.json.",
    fix: USE_CONTAINER,
  };
}

function requireUsed({ script }: Tested): Hint {
  const found = requiresIn(script.code);
  const isEach = found.length === callsOf(script, "require").length;
  if (isEach && found.length > 0 && found.every(({ specifier, isIndented }) => !isIndented && findLibrary(specifier)))
    return { message: "Here a library is loaded with `import`.", fix: codeFix("Use import", script, found) };
  const message = 'Load a library with `import`, as in `import _ from "lodash"`. Real Node.js has `require`.';
  return { message, fix: USE_CONTAINER };
}

function missingPackage(tested: Tested, module: string): Hint[] {
  const { config, record, script } = tested;
  const said = record.error?.message ?? "";
  const isMoving = runtimeOf(config) === "pyodide";
  if (said.includes("cannot reach JavaScript")) return [];
  if (said.includes("part of the standard library"))
    return [{ message: `Pyodide lacks \`${module}\`. The Container runtime is real Python.`, fix: USE_CONTAINER }];
  const { added, requirements } = requirementsFor(module, config);
  if (added.length === 0)
    return isMoving ? [{ message: "The Container runtime installs the step's Requirements.", fix: USE_CONTAINER }] : [];
  // Installing obeys the step's Network Access.
  const isOpen = config.networkAccess === "on";
  const hosts = [...REGISTRY_HOSTS, ...(/\b(requests|httpx|aiohttp)\b/.test(script.code) ? hostsIn(script) : [])];
  const names = added.join(", ");
  const allowing = isOpen ? "" : ` The step is then allowed to reach ${hosts.join(", ")}.`;
  const fix = {
    label: isMoving ? `Use Container with ${names}` : `Install ${names}`,
    config: { ...(isMoving && USE_CONTAINER.config), requirements, ...(!isOpen && allowHosts(tested, hosts).config) },
  };
  return [{ message: `\`${module}\` is not in the standard library. A container can install it.${allowing}`, fix }];
}

export const unknownModule: HintRule = (tested) => {
  const message = tested.record.error?.message ?? "";
  const module = /No module named '(\w+)'/.exec(message)?.[1];
  if (module) return missingPackage(tested, module);
  if (!["quickjs", "v8"].includes(runtimeOf(tested.config))) return [];
  const library = /Library "([^"]+)" is not allowed/.exec(message)?.[1];
  if (library) return [unknownLibrary(tested, library)];
  if (/The Container runtime has|^Library "(node:)?(crypto|url|buffer|querystring)" has no export/.test(message))
    return [{ message: "This runtime has only a part of that module.", fix: USE_CONTAINER }];
  return undefinedName(message) === "require" ? [requireUsed(tested)] : [];
};

function longerLimit({ config, record }: Tested): Hint[] {
  const { time } = STYLES[config.style];
  const limitMs = record.limits?.timeoutMs ?? time.capMs;
  // A preview stops a script early, and then the step's own limit is not what ended it.
  if (record.stats.wallTimeMs < limitMs * 0.9) return [];
  if (time.obeysQuota && limitMs < Math.min(config.timeoutMs ?? time.defaultMs, time.capMs))
    return [{ message: "That is the project's script quota. An owner can raise it in Settings, Project." }];
  if (limitMs < time.capMs) {
    const timeoutMs = Math.min(limitMs * 4, time.capMs);
    const fix = { label: `Allow ${timeoutMs / 1000} s`, config: { timeoutMs } };
    return [
      {
        message: `This style allows up to ${time.capMs / 1000} s${time.obeysQuota ? ", within the project's script quota" : ""}.`,
        fix,
      },
    ];
  }
  const longer = STYLE_IDS.map((id) => STYLES[id]).filter(
    (style) => style.time.capMs > time.capMs && style.languages.includes(config.language),
  );
  const labels = longer.map(({ label }) => label).join(", ");
  return labels ? [{ message: `That is the most that this style allows. These styles allow longer: ${labels}.` }] : [];
}

export const slowStep: HintRule = (tested) => {
  const { config, record } = tested;
  const { cpuTimeMs, wallTimeMs } = record.stats;
  const timedOut = record.error?.reason === "timeout";
  const wasComputing = cpuTimeMs > SLOW_MS || (timedOut && cpuTimeMs > wallTimeMs / 2);
  const faster = {
    message: "This step computes for a long time. V8 does that many times faster than QuickJS.",
    fix: { label: "Use V8", config: { runtime: "v8" } },
  };
  return [
    ...(wasComputing && runtimeOf(config) === "quickjs" ? [faster] : []),
    ...(timedOut ? longerLimit(tested) : []),
  ];
};
