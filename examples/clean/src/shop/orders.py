ORDERS = [{"id": 1, "total_cents": 1250}, {"id": 2, "total_cents": 400}]


def list_orders():
    return sorted(ORDERS, key=lambda order: order["id"])
