import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";

export type Registry = { url: string; requests: string[]; misses: string[]; close(): Promise<void> };

const HERE = "{registry}/";

/** An npm registry on 127.0.0.1 that answers from `store`. With `upstream`, it first stores what it lacks. */
export async function startRegistry(store: string, upstream?: string): Promise<Registry> {
  mkdirSync(store, { recursive: true });
  const server = createServer(async (request, response) => {
    const path = request.url.slice(1);
    const file = join(store, createHash("sha256").update(decodeURIComponent(path)).digest("hex"));
    const isTarball = path.endsWith(".tgz");
    registry.requests.push(path);
    if (upstream && request.method === "GET" && !existsSync(file)) {
      try {
        const reply = await fetch(upstream + path, {
          headers: { accept: "application/vnd.npm.install-v1+json" },
        });
        const body = Buffer.from(await reply.arrayBuffer());
        if (!reply.ok) throw new Error(reply.statusText);
        const draft = `${file}.${process.pid}`;
        writeFileSync(draft, isTarball ? body : body.toString().replaceAll(upstream, HERE));
        renameSync(draft, file);
      } catch {
        // It is reported as a miss.
      }
    }
    if (!existsSync(file)) {
      registry.misses.push(path);
      return void response.writeHead(404).end("{}");
    }
    response.writeHead(200, { "content-type": isTarball ? "application/octet-stream" : "application/json" });
    response.end(isTarball ? readFileSync(file) : readFileSync(file, "utf8").replaceAll(HERE, registry.url));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const registry: Registry = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    requests: [],
    misses: [],
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  return registry;
}
