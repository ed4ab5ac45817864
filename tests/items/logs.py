"""Generated logs whose structure is known."""

import csv

import numpy as np

TOPICS, PER_TOPIC = 8, 15


def write(path, headings, rows, **dialect):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, **dialect).writerows([headings, *rows] if headings else rows)
    return path


def topic_of(label):
    return int(label[1:].partition("-")[0])


def journeys(sessions=1200):
    """(Session, user, seconds, item). A session has three items of one topic and then two of the next."""
    random = np.random.default_rng(0)
    for session in range(sessions):
        first = session % TOPICS
        for step, topic in enumerate([first] * 3 + [(first + 1) % TOPICS] * 2):
            yield (
                f"s{session}",
                f"u{session % 40}",
                1_700_000_000 + 9000 * session + 60 * step,
                f"t{topic}-{random.integers(PER_TOPIC)}",
            )


def journeys_file(folder, sessions=1200):
    return write(folder / "log.csv", ["session_id", "user_id", "timestamp", "item_id"], journeys(sessions))


def catalogue_file(folder):
    """It has one item more in each topic than any log."""
    rows = [
        (f"t{topic}-{number}", f"Thing {number} of aisle {topic}", f"aisle {topic}", 10 * topic + number / 10)
        for topic in range(TOPICS)
        for number in range(PER_TOPIC + 1)
    ]
    return write(folder / "catalogue.csv", ["item_id", "title", "aisle", "price"], rows)
