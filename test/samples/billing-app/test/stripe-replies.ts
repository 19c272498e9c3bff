import { vi } from "vitest";

export function replyWith(resource: { retrieve: unknown }, reply: object): void {
  Object.assign(resource, { retrieve: vi.fn().mockResolvedValue(reply) });
}
