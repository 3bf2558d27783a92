//! Tables of changes. The command's model test covers random ones.

use rootward_hierarchy::{
    Cells, Edit, EmptyCells, Filter, Hierarchy, Number, ReadOptions, Table, TotalsColumns,
    UpdateOptions,
};

use crate::edits::read_own_values;

fn update_from_text(
    hierarchy: &mut Hierarchy,
    text: &str,
    empty_cells: Option<EmptyCells>,
) -> Result<usize, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let result = hierarchy.update(&file, &UpdateOptions { empty_cells, ..Default::default() }, "");
    result.map(|(node_count, _)| node_count).map_err(|error| error.to_string())
}

#[test]
fn a_bad_row_is_named_and_makes_no_version() {
    let mut hierarchy = read_own_values("id,parent,pay\n1,,9\n2,1,5\n3,2,1\n");
    for (text, expected) in [
        ("id,pay\n2,7\n9,1\n", "line 3: there is no node \"9\""),
        ("id,parent,pay\n2,1,7\nTotal,,7\n", "line 3: there is no node \"Total\""),
        ("id,pay\n2,7\n2,8\n", "line 3: \"2\" names the same node"),
        ("id,parent,pay\n3,1,7\n2,,8\n", "line 3: column \"parent\" is empty"),
        ("id,parent,pay\n4,3,7\n2,4,8\n", "cannot move under"),
        ("id,pay\n2,7\n3,much\n", "line 3: \"much\""),
        ("id,wage\n2,7\n", "there is no column \"wage\""),
    ] {
        let message = update_from_text(&mut hierarchy, text, None).unwrap_err();
        assert!(message.contains(expected), "{message}");
        assert_eq!((hierarchy.version_count(), hierarchy.node_count()), (1, 3));
        let total = hierarchy.sum(Some(hierarchy.find_node("2").unwrap()), &Filter::default());
        assert_eq!(total.unwrap(), Number::from(6));
    }
}

#[test]
fn a_table_as_pandas_writes_it_adds_integer_ids() {
    let mut hierarchy = read_own_values("id,parent,pay\n1,,9\n2,1,5\n");
    let text = "id,parent,pay,\n2.0,4.0,5.0,\n4.0,3.0,1.0,\n3.0,,2.0,\n";
    assert_eq!(update_from_text(&mut hierarchy, text, Some(EmptyCells::Clear)), Ok(3));
    assert_eq!(hierarchy.path(hierarchy.find_node("2").unwrap()).unwrap(), "3 > 4 > 2");
}

#[test]
fn an_update_of_totals_gives_the_named_cells_their_values() {
    let options = ReadOptions { totals: Some(TotalsColumns::Weight), ..ReadOptions::default() };
    let file = "id,parent,budget\nr,,100\na,r,60\nb,r,30\nc,a,50\nd,b,30\n";
    let mut hierarchy = Hierarchy::read(file.as_bytes(), &options).unwrap().0;
    let table = Table::new(vec![
        ("id".into(), Cells::from_texts(["r", "a", "c", "d"].map(Some))),
        ("budget".into(), Cells::from_integers([100, 75, 70, 35])),
    ]);
    assert_eq!(hierarchy.update_table(&table.unwrap(), &UpdateOptions::default(), "").unwrap(), 3);
    let format_cell =
        |id| hierarchy.cell(hierarchy.find_node(id).unwrap(), "budget").unwrap().to_string();
    assert_eq!(["r", "a", "b", "c", "d"].map(format_cell), ["120", "75", "35", "70", "35"]);
}

#[test]
fn an_export_with_marks_is_an_update_that_cannot_change_them() {
    let mut hierarchy = read_own_values("id,parent,pay\n1,,9\n2,1,5\n");
    hierarchy.apply(&Edit::Mark { node: hierarchy.find_node("2").unwrap() }, "").unwrap();
    let header = "id,parent,pay,marked,subtree_size,subtree_total";
    let edited = format!("{header}\n1,,9,false,2,14\n2,1,6,true,1,5\n3,1,1,,,\n");
    assert_eq!(update_from_text(&mut hierarchy, &edited, None), Ok(2));
    let unmarked = format!("{header}\n1,,9,false,2,14\n2,1,6,false,1,5\n");
    let message = update_from_text(&mut hierarchy, &unmarked, None).unwrap_err();
    assert!(message.starts_with("line 3: column \"marked\" cannot be set"), "{message}");
}
