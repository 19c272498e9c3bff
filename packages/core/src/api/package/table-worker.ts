import { parentPort, workerData } from "node:worker_threads";
import { openCheckout } from "../../run/checkout.ts";
import { OutsideError } from "../../run/errors.ts";
import { type Delivery, exportTable } from "./read.ts";
import type { Errand } from "./read-ahead.ts";

const { releases, ...options } = workerData as Errand;
const checkout = openCheckout(options);
for (const { id, release } of releases) {
  const reply = await exportTable(id, release, checkout).then(
    (table): Delivery => ({ table }),
    (error): Delivery => (error instanceof OutsideError ? { failure: error.message } : {}),
  );
  parentPort?.postMessage(reply);
}
