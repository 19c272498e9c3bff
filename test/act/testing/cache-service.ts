import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** The cache service that github.com has, on 127.0.0.1. act has only the older one of Enterprise Server. */
export async function startCacheService(): Promise<string> {
  const entries: { key: string; version: string; blob?: Buffer }[] = [];
  const server = createServer(async (request, response) => {
    const body = await buffer(request);
    const name = new URL(request.url, url).pathname.split("/").at(-1);
    if (request.method === "PUT") {
      entries[Number(name)].blob = body;
      return void response.writeHead(201).end();
    }
    if (request.method === "GET") return void response.end(entries[Number(name)].blob);
    const { key, version } = JSON.parse(body.toString());
    if (name === "CreateCacheEntry") entries.push({ key, version });
    const index = entries.findLastIndex((entry) => entry.version === version && entry.key.startsWith(key));
    const blob = `${url}account/container/${index}`;
    const found = { signed_upload_url: blob, signed_download_url: blob, matched_key: entries[index]?.key };
    response.end(JSON.stringify(index === -1 ? { ok: false } : { ok: true, entry_id: "1", ...found }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  return url;
}
