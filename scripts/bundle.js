// Bundles the actions, from the packages' built JavaScript: `node scripts/bundle.js [folder]`.
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { bundleInto, root, withStage } from "./bundler.js";

const tsc = join(dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin/tsc");

await withStage(async (stage) => {
  // ncc cannot read TypeScript 7 itself.
  execFileSync(process.execPath, [tsc, "-p", join(root, "actions"), "--outDir", stage, "--noCheck"], {
    stdio: "inherit",
  });
  const entries = readdirSync(stage).map((name) => [name, join(stage, name, "src/main.js")]);
  await bundleInto(resolve(process.argv[2] ?? join(root, "dist/actions")), entries);
});
