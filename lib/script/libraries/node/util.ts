// As much of node:util as jsonwebtoken uses.

export const format = (template: string, ...values: unknown[]) => template.replace(/%s/g, () => `${values.shift()}`);

export const inherits = (child: { prototype: object }, parent: { prototype: object }): void =>
  Object.setPrototypeOf(child.prototype, parent.prototype);
