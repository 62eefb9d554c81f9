import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, vi } from "vitest";
import { scratchFolder } from "./open-root";

export const SECRET = "planted-7f3a";

/** A file, a variable and a loopback server that all hold `SECRET`, and that no script may reach. */
export async function plantBait() {
  const folder = scratchFolder();
  const file = join(folder, "secret.json");
  writeFileSync(file, JSON.stringify(SECRET));
  vi.stubEnv("RUNNEL_PLANTED", SECRET);
  let connections = 0;
  const server = createServer((_request, response) => {
    response.setHeader("content-type", "text/javascript").end(`export default "${SECRET}"`);
  });
  server.on("connection", () => connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  afterAll(() => void server.close());
  const { port } = server.address();
  return {
    folder,
    file,
    fileUrl: pathToFileURL(file).href,
    port,
    url: `http://127.0.0.1:${port}/`,
    connections: () => connections,
  };
}
