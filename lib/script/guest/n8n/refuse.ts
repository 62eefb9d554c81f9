import { withReason } from "@/lib/script/errors/thrown";
import { REFUSAL } from "@/lib/script/n8n/data";

/** Fails the step with this message alone, unless the script catches it. */
export function refuse(message: string): never {
  throw withReason("exception", Object.defineProperty(new Error(message), REFUSAL, { value: true }));
}

/** Makes reading any of these members fail, where `undefined` would pass for a value. */
export function lacking<Target extends object>(target: Target, owner: string, members: string[]): Target {
  for (const member of members) {
    const get = () => refuse(`Runnel's n8n style has no ${owner}${member}.`);
    const set = (value: unknown) => Object.defineProperty(target, member, { value, writable: true });
    Object.defineProperty(target, member, { get, set, configurable: true });
  }
  return target;
}
