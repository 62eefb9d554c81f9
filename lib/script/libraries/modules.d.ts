/** Within a bundle, this is the guest's host. */
declare module "guest:host" {
  const host: import("@/lib/script/guest/host").GuestHost;
  export default host;
}

declare module "core-js-pure/*" {
  const polyfill: unknown;
  export default polyfill;
}

declare module "event-target-shim" {
  export const { Event, EventTarget }: typeof globalThis;
  export function defineEventAttribute(prototype: EventTarget, type: string): void;
  export function setErrorHandler(handler: (error: Error) => void): void;
  export function setWarningHandler(handler: () => void): void;
}

declare module "jsonata:sync" {
  export default function jsonata(expression: string): { evaluate(data: unknown, bindings?: object): unknown };
}
