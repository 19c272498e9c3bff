import json
import os

from billing import expanded, handle, invoice, period, preview, renewals, subscribe

deliveries = json.loads(os.environ["DELIVERIES"])
results = {
    "period": period("sub_1"),
    "renewals": renewals(),
    "invoices": [invoice("in_renewal"), invoice("in_one_off")],
    "expanded": [expanded("in_renewal"), expanded("in_one_off")],
    "subscribed": [subscribe("SPRING"), subscribe()],
    "preview": preview("price_team"),
    "webhooks": [handle(body, signature) for body, signature in deliveries],
}
print(json.dumps(results))
