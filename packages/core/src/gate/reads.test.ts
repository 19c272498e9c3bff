import { sitesTable } from "./testing/typescript.ts";

sitesTable({
  "a read, beside a row and an item with the same name": `
    const subscription = await stripe.subscriptions.retrieve(id);
    const row = await prisma.subscription.findUnique({ where: { id } });
    use(subscription.«current_period_end», row.current_period_end, subscription.items.data[0].current_period_end);`,
});
