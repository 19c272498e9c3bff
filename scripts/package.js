// Builds what `npm pack` ships into dist/package: the command and the library in one bundle, and the library's types.
import { chmodSync, copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import * as library from "../packages/core/dist/index.js";
import { bundleInto } from "./bundler.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const core = join(root, "packages/core/dist");
const out = join(root, "dist/package");

/** The declarations that the entry reaches, and no others: the rest name packages that are bundled away. */
function copyDeclarations(file, copied = new Set()) {
  if (copied.has(file)) return;
  copied.add(file);
  const target = join(out, "types", relative(core, file));
  mkdirSync(dirname(target), { recursive: true });
  copyFileSync(file, target);
  for (const [, path] of readFileSync(file, "utf8").matchAll(/(?:from |import\()"(\.[^"]+)\.[jt]s"/g)) {
    copyDeclarations(join(dirname(file), `${path}.d.ts`), copied);
  }
}

await bundleInto(out, [
  ["driftpatch", join(root, "packages/cli/dist/main.js")],
  ["library", join(core, "index.js")],
]);
const command = join(out, "driftpatch.js");
writeFileSync(command, `#!/usr/bin/env node\n${readFileSync(command, "utf8")}`);
chmodSync(command, 0o755);
writeFileSync(
  join(out, "library.js"),
  `import { entries } from "./entries.js";\nexport const { ${Object.keys(library).join(", ")} } = await entries.library();\n`,
);
copyDeclarations(join(core, "index.d.ts"));
