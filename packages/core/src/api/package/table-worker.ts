import { parentPort, workerData } from "node:worker_threads";
import { openCheckout } from "../../run/checkout.ts";
import { OutsideError } from "../../run/errors.ts";
import { exportTable } from "./read.ts";
import type { Errand } from "./read-ahead.ts";

const { releases, ...options } = workerData as Errand;
const checkout = openCheckout(options);
for (const { id, release } of releases) {
  const failure = await exportTable(id, release, checkout).then(
    () => undefined,
    (error) => (error instanceof OutsideError ? error.message : undefined),
  );
  parentPort?.postMessage(failure);
}
