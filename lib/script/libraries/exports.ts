export type Exports = Record<string, unknown>;

/** A module that can be imported both by name and by default. */
export const withDefault = (names: object, fallback: unknown = names): Exports => ({ ...names, default: fallback });

/** The last part of a subpath, such as `groupBy` in `lodash/groupBy.js`. */
export const lastName = (specifier: string): string =>
  specifier.slice(specifier.lastIndexOf("/") + 1).replace(/\.js$/, "");

/** The module of one function, which a library's main module also exports by that name. */
export const pick = (library: object, name: string): Exports | undefined =>
  Object.hasOwn(library, name)
    ? withDefault({ [name]: (library as Exports)[name] }, (library as Exports)[name])
    : undefined;
