/**
 * What an OpenAPI document promises, as one sentence each. A version that only adds keeps them all, wherever it
 * puts its schemas.
 */
function promisesOf(document): Set<string> {
  const promises = new Set<string>();

  function describe(at: string, schema, isSent: boolean, within: string[] = []) {
    promises.add(at);
    if (schema.$ref) {
      if (within.includes(schema.$ref)) return;
      const named = document.components.schemas[schema.$ref.split("/").at(-1)];
      return describe(at, named, isSent, [...within, schema.$ref]);
    }
    for (const type of [schema.type ?? []].flat()) promises.add(`${at} may be of type ${type}`);
    for (const value of schema.enum ?? [schema.const ?? []].flat()) promises.add(`${at} may be ${value}`);
    for (const choice of schema.anyOf ?? schema.oneOf ?? schema.allOf ?? []) describe(at, choice, isSent, within);
    for (const each of [schema.items, schema.additionalProperties])
      if (each) describe(`${at}[*]`, each, isSent, within);
    for (const [name, field] of Object.entries(schema.properties ?? {})) {
      describe(`${at}.${name}`, field, isSent, within);
      const isRequired = schema.required?.includes(name);
      if (isSent && !isRequired) promises.add(`${at}.${name} may be left out`);
      if (!isSent && isRequired) promises.add(`${at}.${name} is always there`);
    }
  }

  function describeContent(at: string, { content = {} }, isSent: boolean) {
    for (const [type, { schema }] of Object.entries(content)) describe(`${at} ${type} body`, schema, isSent);
  }

  for (const [path, operations] of Object.entries(document.paths)) {
    for (const [method, { operationId, parameters, requestBody = {}, responses }] of Object.entries(operations)) {
      const route = `${method.toUpperCase()} ${path}`;
      promises.add(`${route} is named ${operationId}`);
      for (const { name, required, schema } of parameters) {
        describe(`${route} takes ${name}`, schema, true);
        if (!required) promises.add(`${route} takes ${name}, which may be left out`);
      }
      describeContent(`${route} takes`, requestBody, true);
      describeContent(`${route} gives`, responses["2XX"], false);
    }
  }
  describeContent("A refusal gives", document.components.responses.Refusal, false);
  return promises;
}

export function brokenPromises(before, now): string[] {
  const kept = promisesOf(now);
  return [...promisesOf(before)].filter((promise) => !kept.has(promise));
}
