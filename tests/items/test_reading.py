import codecs
from datetime import datetime, timedelta

import pyarrow as pa
import pytest
from pyarrow import parquet

import explorer
from explorer import streams
from explorer.formats.events.catalogue import read_catalogue
from explorer.formats.events.log import read_log
from explorer.formats.events.opening import is_log
from explorer.formats.events.roles import LogOptions
from explorer.formats.reading import Reading
from tests.items.logs import journeys_file, write

START = datetime(2024, 1, 31, 11, 50)
# Out of order in the file. The steps are minutes, and cross noon, midnight and a month's end.
EVENTS = [("a", 20, "café"), ("a", 0, "007"), ("b", 3000, "7"), ("a", 10, "7"), ("b", 1000, "x"), ("b", 1010, "007")]
WHOLE, CUT = [["007", "7", "café"], ["x", "007", "7"]], [["007", "7", "café"], ["x", "007"], ["7"]]


def read(path, notes=None, **options):
    reading = Reading()
    log = read_log(path, LogOptions(**options), reading)
    if notes is not None:
        notes += reading.notes
    return [log.ids.take(log.sequences[number]).to_pylist() for number in range(len(log.sequences))]


def spelt(tmp_path, spell):
    rows = [(session, spell(START + timedelta(minutes=minutes)), item) for session, minutes, item in EVENTS]
    return write(tmp_path / "log.csv", ["session", "time", "item"], rows)


@pytest.mark.parametrize(
    "spelling",
    [
        *(
            "%Y-%m-%d %H:%M:%S",
            "%Y-%m-%dT%H:%M:%S.%fZ",
            "%Y-%m-%dT%H:%M:%S+02:00",
            "%Y-%m-%d %H:%M:%S UTC",
            "%Y/%m/%d %H:%M",
        ),
        *("%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M %p", "%m/%d/%y %I:%M:%S\u202f%p", "%d.%m.%Y %H:%M:%S", "%d-%m-%Y %H:%M"),
        *(
            "%d %B %Y %H:%M",
            "%b %d, %Y, %I:%M %p",
            "%d-%b-%y %H:%M",
            "%a, %d %b %Y %H:%M:%S GMT",
            "%a %b %d %H:%M:%S %Y",
        ),
        *("[%d/%b/%Y:%H:%M:%S -0700]", "%Y%m%d%H%M%S", "%H:%M %d/%m/%Y"),
        lambda moment: int(moment.timestamp()),
        lambda moment: int(moment.timestamp() * 1000),
        lambda moment: f"{int(moment.timestamp()):,}",
        lambda moment: moment.timestamp() + 0.5,
        lambda moment: str((moment - datetime(1899, 12, 30)) / timedelta(days=1)).replace(".", ","),
    ],
)
def test_times_as_people_spell_them(tmp_path, spelling):
    path = spelt(tmp_path, spelling if callable(spelling) else lambda moment: moment.strftime(spelling))
    assert read(path) == WHOLE
    assert read(path, gap=30) == read(path, gap="0.5h") == CUT


def test_zones_count(tmp_path):
    rows = [
        ("a", "1 May 2024 12:00 +0200", "first"),
        ("a", "1 May 2024 09:00 EDT", "third"),
        ("a", "1 May 2024 11:00Z", "second"),
    ]
    assert read(write(tmp_path / "log.csv", ["session", "time", "item"], rows)) == [["first", "second", "third"]]


def test_a_date_and_a_time_in_two_columns(tmp_path):
    rows = [("a", "2024-05-02", "08:00", "late"), ("a", "2024-05-01", "21:00", "early")]
    assert read(write(tmp_path / "log.csv", ["User", "Date", "Time", "Product"], rows)) == [["early", "late"]]


def test_dates_that_read_two_ways_are_asked_about_only_if_it_matters(tmp_path):
    path = write(tmp_path / "log.csv", ["user", "date", "item"], [("a", "01/02/2024", "x"), ("a", "02/01/2024", "y")])
    with pytest.raises(explorer.InputError, match="row 1 has “01/02/2024”.* day or the month first"):
        read(path)
    assert (read(path, dates="day-first"), read(path, dates="month-first")) == ([["y", "x"]], [["x", "y"]])
    write(path, ["user", "date", "item"], [("a", "03/02/2024", "x"), ("a", "01/02/2024", "y")])
    assert read(path) == [["y", "x"]]


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.replace(",", ";").encode("cp1252"),
        lambda text: text.replace(",", "\t").encode("utf-16"),
        lambda text: f"Exported log,,\n,,\n{text},,\n,,\n".encode(),
        lambda text: text.replace(",", ", ").upper().replace("X", "x").replace("CAFÉ", "café").encode(),
        lambda text: text.replace("007", '"=""007"""').encode(),
        lambda text: text.partition("\n")[2].encode(),
    ],
)
def test_a_log_that_a_spreadsheet_saved(tmp_path, resave):
    path = spelt(tmp_path, str)
    path.write_bytes(resave(path.read_text(encoding="utf-8")))
    assert read(path) == WHOLE


def test_parquet_and_many_pieces_give_the_same(tmp_path, monkeypatch):
    sessions, minutes, items = zip(*EVENTS, strict=True)
    times = [START + timedelta(minutes=each) for each in minutes]
    parquet.write_table(pa.table({"session": sessions, "at": times, "item": items}), tmp_path / "log.parquet")
    assert read(tmp_path / "log.parquet", time="at", gap=30) == CUT
    whole = read(path := journeys_file(tmp_path, 200))
    monkeypatch.setattr(streams, "BLOCK_BYTES", 500)
    assert read(path) == whole


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("lists.txt", "milk 007 jam\n\n7  milk\r\n"),
        ("lists.csv", "milk,007,jam\n7,milk\n"),
        ("lists.csv", 'milk;"007";jam\r\n7;milk;\r\n'),
        ("lists.txt", "milk, 007, jam\n7, milk"),
    ],
)
def test_one_sequence_a_line(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert read(tmp_path / name) == [["milk", "007", "jam"], ["7", "milk"]]


def test_repeats_and_blanks(tmp_path):
    rows, notes = [(1, item) for item in ("a", "a", "b", "a", "")] + [("NULL", "c"), ("NULL", "d")], []
    assert read(write(tmp_path / "log.csv", ["playlist", "track"], rows), notes) == [["a", "b", "a"]]
    assert notes == ["Left out 1 event with nothing under “track”.", "Left out 2 events with nothing under “playlist”."]
    assert read(write(tmp_path / "log.csv", ["InvoiceNo", "StockCode"], rows)) == [["a", "b"]]


def test_kinds_have_their_own_ids_but_actions_do_not(tmp_path):
    rows = [("s", "query", 1), ("s", "advert", 1), ("s", "view", 2), ("s", "view", 3), ("s", "purchase", 2)]
    log = read_log(write(tmp_path / "log.csv", ["session", "type", "item"], rows), LogOptions(), Reading())
    assert log.ids.to_pylist() == ["1", "1", "2", "3"]
    assert log.facts["kind"].to_pylist() == ["query", "advert", "view", "view"]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("session,price\na,1\na,2\n", {}, "no column of items was found among: session, price"),
        ("item,price\na,1\nb,2\n", {}, "no column of sessions or users"),
        ("session,item\na,x\na,y\n", {"item": "sku"}, "no item column “sku”. Its columns are: session, item"),
        ("session,item\na,x\na,y\n", {"group": "city"}, "no group column “city”"),
        ("session,item\na,x\na,y\n", {"gap": 5}, "no times"),
        ("session,item\na,x\na,y\n", {"gap": "soon"}, "gap must be"),
        ("session,item\na,x\na,y\n", {"group_negatives": 0.5}, "need groups"),
        ("session,item\na,x\na,y\n", {"min_count": 9}, "Set min_count to 1"),
        ("session,item\na,x\na,y\n", {"evaluate": True}, "holding some out needs 50"),
        ("session,item\na,x\nb,y\nb,y\n", {}, "every sequence has only one item.*“session”"),
        ("x\ny\nz\n", {}, "every sequence has only one item"),
        ("session,item\n", {}, "no events"),
        ("session,item\na,1.23457E+11\na,5\n", {}, "rounded its long ids"),
        ("session,item,time\na,x,2024-05-01\na,y,yesterday\n", {}, "row 2 has “yesterday” in the column “time”"),
        ("session,item,time\na,x,2024-05-01 25:61\na,y,May\n", {}, "row 1 .* is not a time"),
        ("session,item,time\na,x,13/01/2024\na,y,01/13/2024\n", {}, "row 1 .* puts the day first, but row 2"),
        ("session,item,time\na,x,1.71716E+12\na,y,1.71717E+12\n", {}, "rounded its times"),
        ("session,item,time\na,x,\na,y,\n", {}, "“time” is empty"),
    ],
)
def test_refusals_name_their_cause(tmp_path, text, options, cause):
    (tmp_path / "log.csv").write_text(text)
    with pytest.raises(explorer.InputError, match=cause):
        explorer.train_items(tmp_path / "log.csv", **options)


@pytest.mark.parametrize(
    "text",
    [
        "sku,Description,price\n007,Tea,1.5\n012,Jam,2.25\n",
        "Price list;;\r\nprice;Description;sku\r\n1,5;Tea ;7\r\n2,25;Jam;12\r\n;;\r\n",
        'sku,Description,price\n007,Tea,$1.50\n012,Jam,"2.25 $"\n013,Car,"(1,200.00)"\n014,Gift,n/a\n',
        ",sku,Description,price\n0,007,Tea,1.5\n1,012,Jam,2.25\n2,012,Again,9\n",
    ],
)
def test_catalogues(tmp_path, text):
    (tmp_path / "items.csv").write_text(text)
    known = pa.array(["012", "007"], pa.large_string())
    described = read_catalogue(tmp_path / "items.csv", known, Reading()).describing(known)
    assert described.to_pydict() == {"name": ["Jam", "Tea"], "price": [2.25, 1.5]}


def test_a_catalogue_keeps_007_from_7_and_must_fit(tmp_path):
    path, known = (
        write(tmp_path / "items.csv", ["id", "name"], [("7", "Seven")]),
        pa.array(["007", "7"], pa.large_string()),
    )
    assert read_catalogue(path, known, Reading()).describing(known)["name"].to_pylist() == [None, "Seven"]
    with pytest.raises(explorer.InputError, match="none of its columns .* holds the log's ids, such as “x”"):
        read_catalogue(path, pa.array(["x"], pa.large_string()), Reading())


def test_only_a_plain_log_is_taken_for_one(tmp_path, blobs_file):
    assert is_log(journeys_file(tmp_path, 20))
    assert not is_log(blobs_file)
    assert not is_log(write(tmp_path / "sellers.csv", ["item_id", "user_id"], [("a", 1), ("b", 1)]))
    assert not is_log(write(tmp_path / "vectors.csv", ["session", "item", "v"], [(1, "a", [0.1, 0.2])] * 2))
