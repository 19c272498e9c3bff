import { posix } from "node:path";
import { jsonString } from "./json-place.ts";
import { exactRelease, literally, type ManifestReader, named } from "./requirement.ts";

export const composer: ManifestReader = {
  requirements: (checkout, name) =>
    named(checkout, /^composer\.json$/).flatMap((manifest) => {
      const scope = posix.dirname(manifest);
      const lock = posix.join(scope, "composer.lock");
      const entry = new RegExp(`"name":\\s*"${literally(name)}",\\s*"version":\\s*"v?(\\d[^"]*)"`, "i");
      const locked = entry.exec(checkout.read(lock))?.[1];
      const asked = jsonString(checkout, manifest, [
        ["require", name],
        ["require-dev", name],
      ]);
      // Billing packages bring the SDK with them, and then only the lockfile names it.
      if (!asked && !locked) return [];
      const range = asked?.range ?? "";
      const lockfile = checkout.read(lock) === "" ? undefined : lock;
      return [
        { manifest, scope, range, written: asked?.written, lockfile, release: locked ?? exactRelease(range) },
      ];
    }),
};
