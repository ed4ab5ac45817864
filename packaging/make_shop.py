"""Generates the shop sample in resources/samples, and embeds it: python packaging/make_shop.py"""

import random
from dataclasses import asdict
from pathlib import Path

import numpy as np

import explorer
from explorer.projection.settings import UmapSettings
from explorer.study import Layout

PATH = Path(__file__).parent.parent / "resources" / "samples" / "shop.explorer"
COLOURS = ("black", "white", "navy", "grey", "red", "green", "blue", "sand")
# Category: a usual price, what its products are called, and what may be said of any of them.
RANGES = {
    "running shoes": (
        85,
        "road running shoes, trail running shoes, marathon racing shoes",
        "cushioned soles, a breathable mesh upper, a light foam midsole, extra arch support",
    ),
    "formal shoes": (
        110,
        "leather Oxford shoes, suede loafers, court heels",
        "a stitched welt, a polished finish, a padded insole, a slim toe",
    ),
    "boots": (
        120,
        "hiking boots, rubber rain boots, winter snow boots",
        "a waterproof lining, a deep tread, ankle support, a warm fleece cuff",
    ),
    "jackets": (95, "rain jacket, down parka, denim jacket", "a hood, zipped pockets, taped seams, a quilted lining"),
    "knitwear": (
        55,
        "wool jumper, cashmere cardigan, knitted scarf",
        "ribbed edges, a cable pattern, a soft feel, a chunky stitch",
    ),
    "camping": (
        70,
        "two-person tent, sleeping bag, camping stove",
        "a carry sack, a small packed size, a repair kit, a two-year guarantee",
    ),
    "cycling": (
        40,
        "bicycle helmet, bike lights, cycling gloves",
        "reflective trim, a quick-release strap, a low weight, a spare fitting",
    ),
    "home gym": (
        35,
        "yoga mat, pair of dumbbells, set of resistance bands",
        "a non-slip grip, an exercise guide, a wipe-clean surface, a storage strap",
    ),
    "coffee and tea": (
        45,
        "espresso maker, ceramic teapot, coffee grinder",
        "a steel filter, a cool handle, a measuring spoon, an easy-pour spout",
    ),
    "cookware": (
        50,
        "frying pan, casserole dish, stock pot",
        "a glass lid, a non-stick coating, an induction base, oven-safe handles",
    ),
    "bedding": (
        45,
        "cotton duvet cover, feather pillow, linen sheet",
        "a high thread count, piped edges, a washable case, a soft finish",
    ),
    "audio": (
        80,
        "wireless headphones, portable speaker, pair of earbuds",
        "noise cancelling, a 30-hour battery, deep bass, a built-in microphone",
    ),
    "computing": (
        60,
        "mechanical keyboard, wireless mouse, laptop stand",
        "a USB-C cable, an aluminium body, an ergonomic shape, rubber feet",
    ),
    "stationery": (
        12,
        "lined notebook, fountain pen, desk diary",
        "a gift box, a slim profile, a brass clip, a name label",
    ),
    "toys": (
        25,
        "wooden train set, teddy bear, box of building blocks",
        "no small parts, a storage bag, child-safe dyes, a picture book",
    ),
    "baby": (
        130,
        "jogging stroller, baby car seat, travel cot",
        "a sun canopy, a five-point harness, a washable cover, one-hand folding",
    ),
    "garden": (
        22,
        "watering can, pair of pruning shears, plant pot",
        "a rustproof finish, a comfortable grip, a packet of seeds, a hanging loop",
    ),
    "pets": (
        24,
        "dog lead, cat bed, pet food bowl",
        "a chew-proof edge, a name tag, a machine-washable liner, a paw print",
    ),
}


def main():
    chance, products = random.Random(0), []
    for category, (price, names, features) in RANGES.items():
        for name in names.split(", "):
            for feature in features.split(", "):
                text = f"{name[0].upper()}{name[1:]} in {chance.choice(COLOURS)}, with {feature}"
                products.append(
                    (text, f"{len(products) + 1:04}", category, round(price * chance.uniform(0.6, 1.5)) - 0.01)
                )
    texts, ids, categories, prices = map(list, zip(*products, strict=True))
    made = explorer.embed(texts)
    study = made.study.after("generated", by="a script; the shop and its products do not exist")
    metadata = {"id": ids, "category": categories, "price": prices}
    shop = explorer.Space(made.vectors.astype(np.float16), texts, metadata, study=study)
    explorer.save(
        shop.with_study(study.with_layout("umap", Layout(explorer.project(shop), asdict(UmapSettings())))), PATH
    )


if __name__ == "__main__":
    main()
