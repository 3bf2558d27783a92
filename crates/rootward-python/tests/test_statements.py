"""Each statement as a method."""

import io
import random
import re
from decimal import Decimal
from pathlib import Path
from xml.etree import ElementTree

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import rootward

REPOSITORY = Path(__file__).parents[3]


def test_each_statement_is_a_documented_method():
    grammar = (REPOSITORY / "crates/rootward-cli/src/query/syntax/grammar.rs").read_text()
    names = set(re.findall(r'^ +"(\w+)" Action::', grammar, re.MULTILINE)) - {"help", "quit"}
    assert len(names) > 30
    assert [name for name in names if not getattr(rootward.Hierarchy, name).__doc__] == []


def test_each_reading_option_is_in_the_stubs():
    with pytest.raises(TypeError) as caught:
        rootward.read("staff.csv", unknown=1)
    names = set(re.findall(r"\w+", str(caught.value).partition("are ")[2])) - {"and"}
    stubs = Path(rootward.__file__).with_name("_native.pyi").read_text()
    options = stubs.partition("class _FileOptions")[2].partition("\n\n#")[0]
    assert set(re.findall(r"^    (\w+):", options, re.MULTILINE)) == names


def test_aggregates_and_filters(staff):
    assert (staff.sum(), staff.sum("Sales"), staff.sum(2)) == (710, 390, 390)
    assert (staff.min("Sales"), staff.max("Sales"), staff.kth("Sales", 2)) == (40, 150, 110)
    assert staff.kth("Desk", 2) is None
    assert staff.count("Sales", above=90, where="grade=B") == 1
    assert staff.count(below="0.1k") == staff.count(below=Decimal("90.5")) == 2
    assert staff.sum(level=1, above=None) == 270
    assert staff.count(where=["grade=B", "name~*e"]) == 2


def test_type_of_a_weight_follows_its_column(staff):
    assert type(staff.sum()) is int
    staff.scale("Europe", 1.05)
    assert staff.sum("Europe") == Decimal("115.5")
    assert type(staff.sum("Desk")) is Decimal


def test_structure(staff):
    assert (staff.depth("Desk"), staff.ancestor("Desk", 2), staff.ancestor(1, 1)) == (3, 2, None)
    assert (staff.common("Desk", "Europe"), staff.distance("Desk", "Finance")) == (2, 4)
    assert staff.depth(np.int64(6)) == staff.depth(6.0) == staff.depth("Firm > Sales > Support") + 1


def test_listings(staff):
    assert staff.list("Support").to_pylist()[1] == {"node": 6, "weight": 40}
    assert staff.top(n=2)["node"] == [1, 2]
    assert staff.children("Sales")["sum"] == [130, 110]
    assert staff.find("DESK")["path"] == ["Firm > Sales > Support > Desk"]
    assert staff.columns()["weight"] == [False, False, False, False, True]


@pytest.mark.parametrize(
    "convert",
    [
        list,
        tuple,
        iter,
        np.array,
        pd.Series,
        pd.Index,
        pd.Categorical,
        pl.Series,
        pa.array,
        lambda nodes: pa.chunked_array([nodes[:1], nodes[1:]]),
        lambda nodes: duckdb.from_df(pd.DataFrame({"node": nodes})),
    ],
)
@pytest.mark.parametrize("nodes", [[6, 1, 5], [6.0, 1.0, 5.0], ["Desk", "1", "Europe"]])
def test_sequence_of_nodes_gives_a_list(staff, convert, nodes):
    assert staff.depth(convert(nodes)) == [3, 0, 2]


def test_sequences_with_missing_values_pairs_and_edits(staff, frame):
    assert staff.sum(frame["boss"]) == [None, 710, 710, 390, 390, 130]
    assert staff.count([None, pd.NA, 4, "Desk"]) == [None, None, 2, 1]
    assert staff.depth([]) == []
    assert staff.distance([6, 5], 3) == staff.distance(3, [6, 5]) == [4, 3]
    assert staff.common([6, 6], [5, 3]) == [2, 1]
    staff.add(7, under=6)
    staff.remove(5)
    assert staff.depth([7, 6]) == [4, 3]
    with pytest.raises(KeyError, match="removed"):
        staff.depth([1, 5])


def test_rollup_options(staff, tmp_path):
    assert staff.rollup("median(salary)", node="Sales", depth=0)["median(salary)"] == [100]
    assert staff.rollup("count()", nodes=[4, 1], where="grade=B")["count()"] == [1, 3]
    path = tmp_path / "top.csv"
    assert staff.rollup("name", sort="salary", desc=True, n=1, output=path)["name"] == ["Firm"]
    assert path.read_text() == "node,name\n1,Firm\n"


def test_rollup_order_and_groups(staff):
    assert staff.rollup(order="input")["node"] == [1, 2, 3, 4, 5, 6]
    by_grade = staff.rollup("sum(salary) as pay", node="Sales", depth=0, by="grade")
    assert (by_grade["grade"], by_grade["pay"]) == (["A", "B", "C"], [150, 200, 40])
    pivot = staff.rollup("sum(salary)", nodes=pd.DataFrame({"id": [2]}), pivot="grade")
    assert pivot.to_pylist() == [{"node": 2, "A": 150, "B": 200, "C": 40}]


def test_within_and_filtered_scale(staff):
    assert staff.sum(within="name=Support") == staff.sum(within=["name~S*", "grade=B"]) - 110
    staff.scale("Sales", 2, where="grade=B")
    assert staff.to_polars()["salary"].to_list() == [200, 150, 120, 180, 220, 40]
    assert staff.log()["edit"][1] == "scale Sales by 2, where='grade=B'"


@pytest.fixture(params=["pandas", "polars", "duckdb", "path"])
def convert_source(request, tmp_path):
    def convert(columns):
        frame = pl.DataFrame(columns)
        frame.write_csv(tmp_path / "source.csv")
        sources = {
            "pandas": frame.to_pandas(),
            "polars": frame.lazy(),
            "duckdb": duckdb.from_arrow(frame.to_arrow()),
            "path": tmp_path / "source.csv",
        }
        return sources[request.param]

    return convert


def test_update(staff, convert_source):
    changes = {"id": [4, 5, 7], "boss": [3, None, 4], "salary": [95, 115, 10]}
    assert staff.update(convert_source(changes), empty_cells="keep") == 3
    assert (staff.version, staff.sum("Finance"), staff.sum("Sales")) == (1, 265, 265)


def test_attach(staff, frame, convert_source):
    ledger = {"person": [6, 6, 3, 9], "year": [2025, 2026, 2026, 2026], "cost": [1, 2, 4, 8]}
    with pytest.warns(rootward.DataWarning, match="1 row"):
        staff.attach(convert_source(ledger), on="person", skip_unmatched=True)
    pivot = staff.rollup("sum(cost)", pivot="year", depth=0)
    assert pivot.to_pylist() == [{"node": 1, "2025": 1, "2026": 6}]
    assert (staff.version, staff.to_polars().columns) == (0, list(frame.columns))


def test_attach_and_update_take_options_for_their_file(staff, tmp_path):
    path = tmp_path / "grades.csv"
    path.write_text("id,grade\n6,é\n", encoding="cp1252")
    staff.update(path, encoding="windows-1252")
    staff.attach(path, on="id", encoding="windows-1252")
    assert staff.rollup("grade", "grade_detail", nodes=[6]).to_pylist() == [
        {"node": 6, "grade": "é", "grade_detail": "é"}
    ]
    with pytest.raises(TypeError, match="weight"):
        staff.update(path, weight="grade")


def test_diff_options(staff):
    staff.move("Support", under="Finance")
    staff.set("Desk", "B", column="grade")
    diff = staff.diff(0, change=["edited"], expressions=["name"])
    assert (diff["node"], diff["name"]) == ([6], ["Desk"])
    diff = staff.diff(0, change="edited", expressions="changed_columns()")
    assert diff["changed_columns()"] == ["grade"]


def test_edits(staff):
    staff.add(7, under="Finance", weight=5, name="Audit")
    staff.set("Audit", "B", column="grade")
    staff.set("Desk", None)
    staff.remove("Support", keep_children=True)
    staff.cut("Europe")
    rows = [tuple(row.values()) for row in staff.rollup("boss", "grade", "salary")]
    assert rows == [
        (1, None, "A", 200),
        (2, 1, "A", 150),
        (6, 2, "C", None),
        (3, 1, "B", 120),
        (7, 3, "B", 5),
        (5, None, "B", 110),
    ]


def test_marks(staff):
    staff.mark("Sales")
    staff.scatter("Desk")
    staff.toggle("Support")
    assert staff.list(marked=True)["node"] == [4, 5]
    assert staff.cousins("Support", 2) == 1
    staff.unmark("Support")
    assert staff.count(marked=True) == 1
    staff.clear("Sales")
    assert staff.count(marked=True) == 0


def test_versions_and_diffs(staff):
    staff.tag("before")
    staff.move("Support", under="Finance")
    assert (staff.version, staff.sum("Sales"), staff.at("before").sum("Sales")) == (1, 260, 390)
    expected = {2: -130, 3: 130, 4: 0}
    for diff in [staff.diff(0), staff.diff(staff.at(0)), staff.at(0).diff("before", staff)]:
        assert dict(zip(diff["node"], diff["delta"], strict=True)) == expected
    staff.undo()
    staff.cut("Desk")
    assert staff.log()["parent"] == [None, 0, 0]
    staff.checkout(1)
    assert staff.log()["edit"][staff.version] == "move Support under Finance"
    assert not hasattr(staff.at(0), "move")


def test_use_and_diff_of_columns(frame):
    frame["offer"] = frame["salary"] + [0, 0, 0, 0, 0, 7]
    staff = rootward.Hierarchy(frame, id="id", parent="boss", weight="salary")
    assert staff.diff(columns=("salary", "offer"), node="Support")["delta"] == [7, 7]
    staff.use("offer")
    assert staff.sum() == 717


def test_load_takes_a_frame_or_a_file(staff, frame, tmp_path):
    staff.export(tmp_path / "staff.csv")
    staff.load(frame[frame["id"] != 6])
    assert staff.diff(0).to_pandas().set_index("node").loc[6, "change"] == "removed"
    staff.load(tmp_path / "staff.csv")
    assert (staff.version, len(staff.diff(0))) == (2, 0)


def test_saved_history_reopens(staff, tmp_path):
    staff.scale("Sales", 0.9)
    staff.save(tmp_path / "plan.rootward")
    staff.tag("cut")
    staff.save()
    reopened = rootward.read(tmp_path / "plan.rootward")
    assert reopened.diff(0, "cut").to_pylist() == staff.diff(0).to_pylist()


def test_saved_history_opens_from_a_file_object_and_force_replaces_it(staff, frame, tmp_path):
    path = tmp_path / "plan.rootward"
    rootward.Hierarchy(frame.head(2)).save(path)
    with pytest.raises(rootward.FileError, match="force=True"):
        staff.save(path)
    staff.save(path, force=True)
    with path.open("rb") as file:
        assert rootward.read(file).sum() == 710


def test_read_takes_paths_and_files():
    path = REPOSITORY / "samples/company.csv"
    for source in [path, str(path), io.BytesIO(path.read_bytes()), io.StringIO(path.read_text())]:
        assert rootward.read(source, weight="budget").sum("Support") == Decimal("255000.25")
    text = io.StringIO("title\na;;1,5\nb;a;2\n")
    options = {"skip_rows": 1, "no_header": True, "delimiter": ";", "decimal": "comma"}
    with pytest.warns(rootward.DataWarning, match="title"):
        tree = rootward.read(text, id=1, parent=2, weight=3, **options)
    assert tree.sum() == Decimal("3.5")


def test_plot_writes_and_returns_the_picture(staff, tmp_path):
    staff.scale("Desk", 2)
    picture = staff.plot(tmp_path / "staff.svg", "Sales", depth=1, from_=0, below=100)
    assert (tmp_path / "staff.svg").read_text(encoding="utf-8") == picture._repr_svg_()
    titles = ElementTree.fromstring(picture.svg).findall(".//{*}title")
    assert [title.text for title in titles] == ["Firm > Sales > Support\n170 (+31%), was 130"]


def test_plot_style(staff):
    chart = ElementTree.fromstring(staff.plot(style="tree").svg)
    assert "Desk" in "".join(chart.itertext())
    assert staff.plot(style="tree").svg != staff.plot().svg
    assert "710" in "".join(chart.itertext())
    counted = ElementTree.fromstring(staff.plot(style="tree", count=True).svg)
    assert "710" not in "".join(counted.itertext())


def test_random_moves_match_a_dict_of_parents():
    generator = random.Random(1)
    ids = list(range(200))
    parents = [generator.randrange(node) if node else None for node in ids]
    tree = rootward.Hierarchy(pl.DataFrame({"id": ids, "parent": parents}))

    def list_ancestors(node):
        return [] if node is None else [node, *list_ancestors(parents[node])]

    for _ in range(300):
        node, parent = generator.sample(ids, 2)
        if node in list_ancestors(parent):
            with pytest.raises(ValueError, match="subtree"):
                tree.move(node, under=parent)
        else:
            tree.move(node, under=parent)
            parents[node] = parent
    paths = [list_ancestors(node) for node in ids]
    assert tree.depth(ids) == [len(path) - 1 for path in paths]
    assert tree.count(ids) == [sum(node in path for path in paths) for node in ids]
