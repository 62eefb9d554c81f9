// Names for the connections that stand for a workflow's credentials.
import type { Setup } from "@/lib/flow/import-report";
import type { Node } from "./workflow";

const slugOf = (text = "") =>
  text
    .match(/[\p{L}\p{N}]+/gu)
    ?.join("_")
    .toLowerCase()
    .slice(0, 45);

function credentialName({ credentials }: Node): string | undefined {
  const [given] = Object.values(credentials);
  const name = typeof given === "object" && given && "name" in given ? given.name : given;
  return typeof name === "string" ? name : undefined;
}

/** A credential may serve several hosts or apps, and a connection only one. So each of those gets its own name. */
export function createConnectionNames() {
  const purposes = new Map<string, string>();
  return (setup: Omit<Setup, "name">, owner: Node): Setup => {
    const { type, app, baseUrl = "" } = setup;
    const host = baseUrl.replace(/^\w+:\/\/(www\.)?|(?<!\/)\/(?!\/).*/g, "");
    const place = slugOf(app ?? host) ?? (type === "http" ? "api" : type);
    const wanted = slugOf(credentialName(owner)) ?? place;
    const purpose = JSON.stringify([type, app, baseUrl]);
    let name = wanted;
    for (let count = 1; (purposes.get(name) ?? purpose) !== purpose; count++)
      name = `${wanted}_${count === 1 && wanted !== place ? place : count + 1}`;
    purposes.set(name, purpose);
    return { ...setup, name };
  };
}
