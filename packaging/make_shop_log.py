"""Generates the shop's event log and catalogue in resources/samples: python packaging/make_shop_log.py"""

import csv
import gzip
import io
import random
from collections import defaultdict
from datetime import datetime, timedelta
from pathlib import Path

import explorer

SAMPLES = Path(__file__).parent.parent / "resources" / "samples"
USERS, VISITS = 900, 5000
# A visit starts in one of these and tends to move along it.
ERRANDS = (
    ("running shoes", "home gym", "audio"),
    ("boots", "jackets", "camping"),
    ("formal shoes", "knitwear", "jackets"),
    ("cycling", "jackets", "camping"),
    ("cookware", "coffee and tea", "bedding"),
    ("computing", "audio", "stationery"),
    ("baby", "toys", "bedding"),
    ("garden", "pets", "boots"),
)


def visit(chance, errand, ranges, appeal):
    """(Kind, id) pairs. A search brings up an advert for what was sought, which may lead to a product."""
    for category in errand[chance.randrange(2) :]:
        sought = chance.choice(sorted(ranges[category]))
        if chance.random() < 0.5:
            yield "query", sought
            if chance.random() < 0.6:
                yield "advert", f"ad-{sought.replace(' ', '-')}"
        for _ in range(chance.randint(1, 3)):
            ids = ranges[category][sought if chance.random() < 0.7 else chance.choice(sorted(ranges[category]))]
            yield "product", chance.choices(ids, [appeal[each] for each in ids])[0]
        if chance.random() < 0.4:
            return


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def main():
    chance, shop = random.Random(0), explorer.load(SAMPLES / "shop.explorer")
    products = [
        (row["id"], name, row["category"], row["price"])
        for name, row in zip(shop.labels, shop.metadata.to_pylist(), strict=True)
    ]
    # Every seventeenth product is new, and in no visit.
    appeal = {each[0]: chance.lognormvariate(0, 0.6) * (at % 17 != 16) for at, each in enumerate(products)}
    ranges, adverts = defaultdict(lambda: defaultdict(list)), {}
    for number, name, category, _ in products:
        sought = name.partition(" in ")[0].lower()
        ranges[category][sought].append(number)
        adverts[sought] = f"ad-{sought.replace(' ', '-')}", f"Advert: {sought}", category, ""
    habits, events = [chance.sample(ERRANDS, 2) for _ in range(USERS)], []
    for number in range(VISITS):
        user, moment = chance.randrange(USERS), datetime(2026, 3, 1) + timedelta(minutes=17 * number)
        for kind, item in visit(chance, chance.choice(habits[user]), ranges, appeal):
            moment += timedelta(seconds=chance.randint(5, 90))
            events.append((f"s{number + 1}", f"u{user + 1}", moment, kind, item))
    log = as_csv([("session", "user", "time", "kind", "item"), *events])
    (SAMPLES / "shop-log.csv.gz").write_bytes(gzip.compress(log, mtime=0))
    catalogue = [("id", "name", "category", "price"), *products, *adverts.values()]
    (SAMPLES / "shop-catalogue.csv").write_bytes(as_csv(catalogue))


if __name__ == "__main__":
    main()
