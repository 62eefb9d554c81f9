import parseAddresses from "nodemailer/lib/addressparser";
import type { Mail } from "@/lib/actions/email";
import { stepError } from "@/lib/flow/step-error";

const ADDRESS = /^[^\s@<>(),;:"\\\p{Cc}]+@[^\s@<>(),;:"\\\p{Cc}]+$/u;

/** The library would mend or drop what it cannot read, and so send to someone else. */
export function readAddresses(field: string, given: Mail["to"]): { name: string; address: string }[] {
  return [given ?? []].flat().flatMap((whole) => {
    const text = whole.trim();
    const refuse = (why: string) => stepError("config", `${field}: ${JSON.stringify(text.slice(0, 100))} ${why}.`);
    if (/[\r\n]/.test(text)) throw refuse("holds a line break. Give one address, or a list of them");
    const found = parseAddresses(text, { flatten: true }).map(({ name, address = "" }) => ({ name, address }));
    const written = text.replace(/"(?:[^"\\]|\\.)*"/g, "").split("@").length - 1;
    if (found.length !== written || (text && written === 0) || !found.every(({ address }) => ADDRESS.test(address)))
      throw refuse("is not an email address, or addresses with commas between them");
    return found;
  });
}
