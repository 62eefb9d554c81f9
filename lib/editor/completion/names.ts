import type { RunInfo } from "@/lib/flow/run-info";
import { isIdentifier, isJsonObject, type JsonObject } from "@/lib/flow/json";
import type { Flow } from "@/lib/flow/schema";
import { commonNames, stepDetails, stepOutputs, variableMap, type Scope } from "@/lib/flow/scope";
import { fillValue } from "@/lib/flow/template";
import { RUNTIME_DEFINITIONS } from "@/lib/script/runtimes";
import { namesFor, STYLES } from "@/lib/script/styles";
import { runtimeOf, type CodeConfig } from "@/lib/steps/code/config";
import { itemValues, withEachItem } from "./n8n-names";
import type { ScriptEnvironment } from "./environment";
import { fieldsOf, shapeOf, type ScopeName } from "../shapes/shape";

const PASS_NAMES: Record<string, string> = {
  $links: "The address that answers each Approval or Callback step",
  item: "The item of this pass",
  index: "The number of this pass, from 0",
};

// Those of JavaScript and Python. A variable with such a name is reached only through the variable map.
const KEYWORDS = new Set(
  `await break case catch class const continue debugger default delete do else enum export extends false finally for
  function if import in instanceof let new null return super switch this throw true try typeof var void while with yield
  and as assert async def del elif except from global is lambda nonlocal not or pass raise`.split(/\s+/),
);

export const isKeyword = (name: string): boolean => KEYWORDS.has(name);

/** The names of several tables as one list. Earlier tables give the first samples. */
function toNames(
  tables: JsonObject[],
  described: Record<string, { description: string }> = {},
  real: JsonObject[] = [],
): ScopeName[] {
  const descriptions = new Map([
    ...Object.entries(PASS_NAMES),
    ...Object.entries(described).map(([name, { description }]) => [name, description] as const),
  ]);
  const all = { ...shapeOf(...tables, ...real), ...(real.length > 0 && { real: shapeOf(...real) }) };
  return [...fieldsOf(all)].map(([name, shape]) => ({
    name,
    shape,
    description: descriptions.get(name),
  }));
}

/** In the order in which people reach for them. */
export const commonValues = (scope: Scope): JsonObject => ({
  ...Object.fromEntries(Object.keys(STYLES.transform.names).map((name) => [name, null])),
  ...commonNames(scope),
});

/** What conditions and JSONata read. */
export const expressionNames = (scopes: Scope[]): ScopeName[] =>
  toNames(scopes.map(commonValues), STYLES.transform.names);

/** What can open a template's path. */
export function templateNames(scopes: Scope[]): ScopeName[] {
  const tables = scopes.map((scope) => {
    const roots = commonValues(scope);
    const bare = Object.entries({ ...stepOutputs(scope), ...variableMap(scope) }).filter(([name]) =>
      isIdentifier(name),
    );
    return { ...roots, ...Object.fromEntries(bare), ...roots, $trigger: scope.event, $steps: stepDetails(scope) };
  });
  return toNames(tables, STYLES.transform.names);
}

export const SECRET_MASK = "••••••";

/** The name to add to those where a template may read secrets, once the project's are known. */
export function secretsName(secrets: readonly { name: string }[] | undefined): ScopeName[] {
  if (!secrets) return [];
  const shape = shapeOf(Object.fromEntries(secrets.map(({ name }) => [name, SECRET_MASK])));
  return [{ name: "secrets", description: "The project's secrets. Each is sent only to its own hosts", shape }];
}

const SAMPLE_RUN: RunInfo = {
  runId: "preview",
  flowId: "flow",
  version: 1,
  environment: "test",
  startedAt: new Date(0).toISOString(),
  user: { id: null, email: null, name: null, role: "editor", projectId: "project" },
};

function filledOrNull(templates: JsonObject, scope: Scope): JsonObject {
  return Object.fromEntries(
    Object.entries(templates).map(([name, template]) => {
      try {
        return [name, fillValue(template, scope)];
      } catch {
        return [name, null];
      }
    }),
  );
}

/** A code step, but for its source. */
export interface ScriptSetting {
  flow: Flow;
  stepKey: string;
  config: Omit<CodeConfig, "code">;
}

/** The values of the names that the step's style gives its script. */
export function scriptValues({ flow, stepKey, config }: ScriptSetting, scope: Scope): JsonObject {
  return {
    ...namesFor(STYLES[config.style], {
      scope,
      flow,
      stepKey,
      info: SAMPLE_RUN,
      extraInput: filledOrNull(config.input, scope),
      env: Object.fromEntries(config.allowedEnvVars.map((name) => [name, ""])),
      connections: (flow.connections ?? []).map((name) => ({ id: name, name, baseUrl: "" })),
    }),
  };
}

/** `realScopes` are those of real runs, which also tell how often a field is absent. */
export function scriptEnvironment(
  setting: ScriptSetting,
  scopes: Scope[],
  realScopes: Scope[] = [],
): ScriptEnvironment {
  const { config } = setting;
  const style = STYLES[config.style];
  const hasItems = config.style === "n8n";
  function tableOf(scope: Scope): JsonObject {
    const values = { ...scriptValues(setting, scope) };
    const spread = style.spread && values[style.spread];
    const entries = isJsonObject(spread) ? Object.entries(spread) : [];
    const usable = entries.filter(([name]) => isIdentifier(name) && !isKeyword(name));
    // `context` has each earlier step under its key too.
    const { context } = values;
    if (style.features?.context && isJsonObject(context)) {
      const steps = (context.steps as JsonObject[]).map((step) => [String(step.reference), step] as const);
      values.context = { ...Object.fromEntries(steps), ...context };
    }
    if (hasItems) Object.assign(values, itemValues(setting.flow, setting.stepKey, scope));
    return { ...values, ...Object.fromEntries(usable), ...values };
  }
  const native = RUNTIME_DEFINITIONS[runtimeOf(config)].isMachine;
  const names = toNames(scopes.map(tableOf), style.names, realScopes.map(tableOf));
  return {
    names: hasItems && config.each ? withEachItem(names) : names,
    ...(hasItems && { hasItems }),
    valueVariable: style.gives(config.language).rule.variable,
    features: {
      ...style.features,
      ...(config.networkAccess !== "off" && { fetch: true }),
      links: scopes[0]?.links as Record<string, string> | undefined,
    },
    native,
    ...(runtimeOf(config) !== "daytona" && {
      tools: config.tools,
      connections: config.connections,
      collections: config.collections ?? style.defaultCollections,
    }),
  };
}
