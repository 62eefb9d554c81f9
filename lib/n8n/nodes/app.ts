import { LONGEST, script, type Context, type Conversion } from "../converter";
import { call, js } from "../source";

export const operation = (id: string, input: { params?: object; body?: unknown }): string =>
  `await ${call("app.call", id, input)}`;

/** A script for each item, in which `app` is the connection. */
export function appScript(app: string, { connect }: Context, summary: string, code: string, each = true): Conversion {
  const name = connect({ type: "http", app });
  return script({
    ...{ summary, each },
    code: `import { connection } from "runnel";\n\nconst app = connection(${js(name)});\n${code}`,
    config: { connections: [name], ...LONGEST },
  });
}
