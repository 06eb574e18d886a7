"""The text benchmarks' layouts, and one's own descriptions as spreadsheets save them."""

import csv
import io
import json
import unicodedata

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import PasserbyError
from tests import layouts
from train.__main__ import main
from train.data import recognise
from train.data.base import Options
from train.data.sheet import read_rows

HEADER = ["picture", "description", "identity", "split"]
ROWS = [
    ["a.jpg", 'A woman\u2019s "café" coat, red; long', "José", "train"],
    ["sub/b.jpg", "jeans,\nand a cap", "007", "train"],
    ["Zoë.jpg", "NA", "7", "test"],
]
EXPECTED = [
    ("a.jpg", 'A woman\u2019s "café" coat, red; long', "José"),
    ("b.jpg", "jeans, and a cap", "007"),
    ("Zoë.jpg", "NA", "7"),
]


def sheet(rows=(HEADER, *ROWS), **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def with_pictures(*names):
    return [HEADER, *([name, *row[1:]] for name, row in zip(names, ROWS, strict=True))]


@pytest.fixture
def root(tmp_path):
    for person, row in enumerate(ROWS):
        layouts.put(tmp_path / row[0], person)
    return tmp_path


def read(root):
    data = recognise(root)
    descriptions = [*data.training("text").descriptions, *data.protocol("text", "test", Options()).queries]
    return [(unicodedata.normalize("NFC", d.pictures[0].path.name), d.text, d.identity) for d in descriptions]


@pytest.mark.parametrize(
    ("file", "name", "validates"),
    [
        ("reid_raw.json", "CUHK-PEDES", True),
        ("ICFG-PEDES.json", "ICFG-PEDES", False),
        ("ICFG_PEDES.json", "ICFG-PEDES", False),
        ("data_captions.json", "RSTPReid", True),
    ],
)
def test_each_benchmark_is_recognised_and_split_by_its_records(tmp_path, file, name, validates):
    data = recognise(layouts.pedes(tmp_path, file))
    assert data.name == recognise(tmp_path / file).name == name
    training, test = data.training("text"), data.protocol("text", "test", Options())
    captions = 2 if validates else 1
    assert (len(training.samples), len(training.descriptions)) == (8, 8 * captions)
    assert bool(training.validations) == validates
    assert (len(test.queries), len(test.galleries[0])) == (4 * captions, 4)
    assert (
        {query.identity for query in test.queries} == {sample.identity for sample in test.galleries[0]} == {"18", "21"}
    )
    assert all(sample.load().mode == "RGB" for sample in training.samples)


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("caption_all.json", "[]", "reid_raw.json, which is a separate download"),
        ("reid_raw.json", '[{"split": "tra', "is not JSON"),
        ("reid_raw.json", '[{"split": "train", "id": 1, "file_path": "a"}]', r"\[0\]\['captions'\] is not as CUHK"),
        ("data_captions.json", "[]", "has no imgs folder"),
    ],
)
def test_a_benchmark_that_is_not_whole_says_what_is_wrong(tmp_path, file, text, message):
    layouts.write(tmp_path / file, text)
    with pytest.raises(PasserbyError, match=message):
        recognise(tmp_path).training("text")


RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
SAVED = {
    "clean.csv": sheet(lineterminator="\n").encode(),
    "excel utf-8.CSV": sheet().encode("utf-8-sig"),
    "excel.csv": sheet().encode("cp1252"),
    "german excel.csv": sheet(delimiter=";").encode("cp1252"),
    "descriptions.txt": sheet(delimiter="\t").encode("utf-16"),
    "sheets.tsv": sheet(delimiter="\t").encode(),
    "old mac.csv": sheet(lineterminator="\r", quoting=csv.QUOTE_ALL).encode(),
    "hint.csv": ("sep=;\r\n" + sheet(delimiter=";")).encode(),
    "numbers.csv": ("Table 1\n" + sheet()).encode(),
    "ragged.csv": sheet([["", *row, "", ""] for row in (HEADER, *ROWS, [""] * 4)] + [[]]).encode(),
    "renamed.csv": sheet(
        [["ID", " File Name ", "Caption 1", "Person ID", "Set", "Caption 2"]]
        + [[n, *row[:3], row[3].title() + "ing ", ""] for n, row in enumerate(ROWS)]
    ).encode(),
    "windows.csv": sheet(with_pictures("A.JPG", "sub\\b.jpg", "C:\\Users\\me\\Zoë.jpg")).encode(),
    "bare names.csv": sheet(with_pictures("./a.jpg", "b.jpg", "Zoe\u0308.jpg")).encode(),
    "records.json": json.dumps([*RECORDS[:2], RECORDS[2] | {"identity": 7, "description": ["NA", None]}]).encode(),
    "notepad.json": json.dumps(RECORDS, ensure_ascii=False).encode("utf-16"),
    "by picture.json": json.dumps({r["picture"]: dict(list(r.items())[1:]) for r in RECORDS}).encode("utf-8-sig"),
}


@pytest.mark.parametrize("name", SAVED)
def test_however_it_was_saved_it_reads_as_a_clean_file(root, name):
    (root / name).write_bytes(SAVED[name])
    (root / f"._{name}").write_bytes(b"\0\5\26\7")
    assert read(root) == read(root / name) == EXPECTED


@given(
    st.lists(st.text('ab ,;\t"\n\r=é\u2019', min_size=1).filter(str.strip), min_size=1, max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_any_description_survives_any_dialect(tmp_path_factory, texts, separator, encoding):
    path = tmp_path_factory.mktemp("sheet") / "a.csv"
    path.write_bytes(sheet([HEADER[:2], *(["a.jpg", t] for t in texts)], delimiter=separator).encode(encoding))
    assert [row.texts for row in read_rows(path)] == [[" ".join(text.split())] for text in texts]


@pytest.mark.parametrize("sheet_a_split", [False, True])
def test_a_workbook_that_is_still_open_in_excel(root, sheet_a_split):
    book = openpyxl.Workbook()
    book.active.append(["Notes on these people"])
    rows = [[*row[:2], int(row[2]) if row[2].isdecimal() and row[2][0] != "0" else row[2], row[3]] for row in ROWS]
    for name in ("train", "test") if sheet_a_split else ("all",):
        book.create_sheet(name).append([])
        for row in [["Title"], HEADER, *(row for row in rows if name in (row[3], "all"))]:
            book[name].append(row[: 3 if sheet_a_split else 4])
    book.save(root / "people.xlsx")
    (root / "~$people.xlsx").write_bytes(b"lock")
    assert read(root) == EXPECTED


def test_a_file_for_each_split(root):
    layouts.write(root / "train.csv", sheet([row[:3] for row in (HEADER, *ROWS[:2])]))
    layouts.write(root / "test.csv", sheet([row[:3] for row in (HEADER, ROWS[2])]))
    assert read(root) == EXPECTED


def test_with_two_columns_each_picture_is_a_person_and_every_row_counts(root, out, capsys):
    layouts.write(root / "a.json", json.dumps({"a.jpg": ["red", "a coat"], "b.jpg": "blue", "sub/b.jpg": "jeans"}))
    assert [identity for *_, identity in read(root)] == ["a.jpg", "a.jpg", "sub/b.jpg", "sub/b.jpg"] * 2
    assert main(layouts.fitting_text(root, out, "epochs=1")) == 0
    assert main(["evaluate", str(out), "--data", str(root)]) == 0
    said = capsys.readouterr()
    assert "every row, each picture its own person" in said.out and "may know these people" in said.err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a.jpg,red\n", "needs a header that names a picture column"),
        ("picture,description\na.jpg,red, long\n", "row 2 has more cells"),
        ('picture,description\na.jpg,"red\nsub/b.jpg,blue\n', "row 2 has a misplaced quote"),
        ("picture,description\na.jpg,red\n,long\n", "row 3 names no picture"),
        ("picture,description\nother/b.jpg,red\n", "row 2: there is no picture other/b.jpg"),
        ("picture,description\nc.jpg,red\n", "could be .*x/c.jpg or .*y/c.jpg"),
        ("picture,description\na.jpg,\n", "no descriptions in its train split"),
        ("picture,description,id\na.jpg,red,1\nb.jpg,red,\n", "row 3 has no identity"),
        ("picture,description,id\na.jpg,red,1\na.jpg,red,2\n", "row 3 gives a.jpg a second identity"),
        ("picture,description,id\na.jpg,red,2.02701E+13\n", "a spreadsheet rounded"),
        ("picture,description,split\na.jpg,red,query\n", "has the split 'query'"),
        (
            "picture,description,id,split\na.jpg,red,1,train\nb.jpg,red,1,test\n",
            "puts 1 in test, but they are in train",
        ),
    ],
)
def test_what_is_ambiguous_is_refused_by_row(root, text, message):
    for folder in "xy":
        layouts.put(root / folder / "c.jpg", 0)
    layouts.write(root / "a.csv", text)
    with pytest.raises(PasserbyError, match=message):
        recognise(root).training("text")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.xlsx": b"PK"}, "cannot be read as a workbook"),
        ({"a.csv": b"", "b.csv": b""}, "has a.csv and b.csv. Give --data the file"),
        ({"a.csv": b""}, "needs a header"),
        ({"a.csv": "picture,description\na.jpg,赤いコートの女性、\n".encode("shift_jis")}, "Save it as CSV UTF-8"),
        *(
            ({"a.csv": f"picture,description\na.jpg,{text}\n".encode(encoding)}, "Save it as CSV UTF-8")
            for text, encoding in [
                ("a café au lait coat", "mac_roman"),
                ("a man\u2019s coat", "mac_roman"),
                ("grüne Mütze", "mac_roman"),
                ("a café-brown, naïve look", "cp850"),
                ("красное пальто", "cp1251"),
                ("穿红色外套", "gbk"),
            ]
        ),
        ({"a.json": b"[1]"}, "entry 1 should be like"),
    ],
)
def test_a_file_that_cannot_be_read_says_what_to_do(root, files, message):
    for name, content in files.items():
        (root / name).write_bytes(content)
    with pytest.raises(PasserbyError, match=message):
        recognise(root).training("text")
