// What can be asked of a call that has stopped at a site.
import type { Path } from "@/lib/flow/json";
import { describeThrown } from "@/lib/script/errors/thrown";
import { ROOM, type Evaluation, type Scope, type SeenValue, type Variable } from "@/lib/script/probe";
import type { Call, Calls } from "./calls";
import { ABSENT, GETTER, memberOf, type Link } from "./members";
import type { Origins } from "./origins";
import { see } from "./view";

export interface Pause {
  call: Call;
  site: number;
  scope: number;
  /** `eval`, at the site. */
  run(code: string): unknown;
}

const isName = (text: string) => /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u.test(text);

/** A variable whose declaration has not been reached is absent. */
function read(pause: Pause, name: string): unknown {
  try {
    return isName(name) ? pause.run(name) : ABSENT;
  } catch {
    return ABSENT;
  }
}

export const asExpression = (text: string): string => `(${text.trim().replace(/;+$/, "")}\n)`;

/** `globals` are listed with the variables of the top level. */
export function createInspector(
  scopes: Scope[],
  calls: Calls,
  given: ReadonlyMap<unknown, Link | undefined>,
  globals: string[],
) {
  /** Each frame sees the top level, which need be looked at only once. */
  const seen = new Map<unknown, SeenValue>();
  const seeWhole = (value: unknown) => ({ value: calls.looking(() => see(value, ROOM.asked, given)) });

  function chainOf(index: number): Scope[] {
    const scope = scopes[index];
    return scope ? [scope, ...chainOf(scope.parent)] : [];
  }

  return {
    variables(pause: Pause): Variable[] {
      const variables = new Map<string, Variable | undefined>();
      for (const { names, owner } of [...chainOf(pause.scope), { names: globals, owner: 0 }])
        for (const name of names) {
          if (variables.has(name)) continue;
          const value = read(pause, name);
          if (value !== ABSENT && !seen.has(value))
            seen.set(
              value,
              calls.looking(() => see(value, ROOM.listed, given)),
            );
          const scope = owner === 0 ? "script" : owner === scopes[pause.scope]?.owner ? "local" : "closure";
          const shown = seen.get(value);
          variables.set(name, shown && { name, scope, ...shown });
        }
      return [...variables.values()].filter((variable) => variable !== undefined);
    },

    evaluate(pause: Pause, expression: string): Evaluation {
      try {
        return seeWhole(calls.aside(() => pause.run(asExpression(expression))));
      } catch (thrown) {
        return { error: calls.aside(() => describeThrown(thrown).message) };
      }
    },

    look(pause: Pause, [name, ...keys]: Path): Evaluation {
      const value = keys.reduce(
        (holder, key) => (holder === GETTER ? holder : memberOf(holder, key)),
        read(pause, `${name}`),
      );
      return value === ABSENT ? { error: `${[name, ...keys].join(".")} has no value here.` } : seeWhole(value);
    },

    origin(pause: Pause, [first]: Path, origins: Origins): number | undefined {
      const name = `${first}`;
      const declaring = (scope: number) => chainOf(scope).find(({ names }) => names.includes(name));
      const home = declaring(pause.scope);
      const isAtHome = (scope: number) => scopes[scope]?.owner === home?.owner;
      return origins.find(
        read(pause, name),
        // Each call of a function has its own locals.
        ({ scope, call }) =>
          declaring(scope) === home && (call === pause.call || !isAtHome(scope) || !isAtHome(pause.scope)),
      );
    },
  };
}
