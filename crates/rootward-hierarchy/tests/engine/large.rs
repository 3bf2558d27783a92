//! Inputs that take the parallel paths, and trees too deep for recursion.

use std::fmt::Write;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{ArrayRef, StringViewArray};
use arrow_schema::{DataType, Field};
use rootward_hierarchy::{
    AttachOptions, Cells, DiffOptions, Edit, Format, Hierarchy, ReadOptions, RollupOptions,
    RowOrder, Table,
};

use crate::format_csv;

const NODE_COUNT: usize = 150_000;

fn get_weight(node: usize) -> usize {
    node * 7919 % 1000
}

#[test]
fn a_path_a_star_and_a_heap_have_the_totals_of_a_plain_loop() {
    let shapes: [fn(usize) -> usize; 3] = [|node| node - 1, |_| 0, |node| (node - 1) / 2];
    for get_parent in shapes {
        let mut totals: Vec<_> = (0..NODE_COUNT).map(|node| (1, get_weight(node))).collect();
        for node in (1..NODE_COUNT).rev() {
            let (size, total) = totals[node];
            totals[get_parent(node)].0 += size;
            totals[get_parent(node)].1 += total;
        }
        let mut file = String::from("id,parent,weight\n");
        let mut expected = String::from("id,parent,weight,subtree_size,subtree_total\n");
        for node in (0..NODE_COUNT).rev() {
            let parent = if node == 0 { String::new() } else { format!("n{}", get_parent(node)) };
            let row = format!("n{node},{parent},{}", get_weight(node));
            writeln!(file, "{row}").unwrap();
            writeln!(expected, "{row},{},{}", totals[node].0, totals[node].1).unwrap();
        }
        let options = ReadOptions { own: true, ..ReadOptions::default() };
        let mut hierarchy = Hierarchy::read(file.as_bytes(), &options).unwrap().0;
        let mut exported = Vec::new();
        hierarchy.prepare_export(Format::Csv).unwrap().write(&mut exported).unwrap();
        assert!(exported == expected.as_bytes());

        let expressions = ["count()", "sum(weight)"].map(Into::into).into();
        let options =
            RollupOptions { expressions, sort: Some("node".into()), ..Default::default() };
        let rows = totals
            .iter()
            .enumerate()
            .map(|(node, (size, total))| format!("n{node},{size},{total}"));
        let mut rows: Vec<_> = rows.collect();
        rows.sort();
        assert!(format_csv(&hierarchy.rollup(None, &options).unwrap()).lines().skip(1).eq(&rows));

        let options = RollupOptions { expressions: vec!["median()".into()], ..Default::default() };
        assert_eq!(
            format_csv(&hierarchy.rollup(None, &options).unwrap()).lines().nth(1),
            Some("n0,499.5")
        );

        let node = hierarchy.find_node(&format!("n{}", NODE_COUNT - 1)).unwrap();
        let depth = hierarchy.depth(node).unwrap();
        hierarchy.apply(&Edit::Remove { node, keep_children: false }, "").unwrap();
        let before = hierarchy.at(0).unwrap();
        assert_eq!(
            hierarchy.diff(&before, &DiffOptions::default()).unwrap().row_count(),
            depth + 1
        );
    }
}

#[test]
fn a_special_cell_is_quoted_or_guarded_at_any_offset_of_a_copied_file() {
    for (cell, written) in
        [("=1", "\"'=1\""), ("＠x", "\"'＠x\""), ("a;b", "\"a;b\""), ("-5", "-5")]
    {
        let mut file = String::from("id,parent,weight,note\nr,,1,x\n");
        for row in 0..30_000 {
            writeln!(file, "n{row},r,1,{}", if row % 211 == 210 { cell } else { "x" }).unwrap();
        }
        let mut exported = Vec::new();
        crate::read_text(&file).prepare_export(Format::Csv).unwrap().write(&mut exported).unwrap();
        let count =
            String::from_utf8(exported).unwrap().matches(&format!(",r,1,{written},1,1\n")).count();
        assert_eq!(count, 30_000 / 211, "{cell}");
    }
}

#[test]
fn a_shuffled_frame_in_chunks_has_the_totals_of_a_plain_loop() {
    // Enough for a fold in two parts, and no multiple of a batch or a task.
    const ROW_COUNT: usize = 270_001;
    let mut rng = fastrand::Rng::with_seed(1);
    let parents = Vec::from_iter((0..ROW_COUNT).map(|node| (node > 0).then(|| rng.usize(..node))));
    let mut totals = Vec::from_iter((0..ROW_COUNT).map(|node| get_weight(node) as i64));
    for (node, parent) in parents.iter().enumerate().skip(1).rev() {
        totals[parent.unwrap()] += totals[node];
    }
    let mut nodes = Vec::from_iter(0..ROW_COUNT);
    rng.shuffle(&mut nodes);
    let build_ids = |get_node: &dyn Fn(usize) -> Option<usize>| {
        let format_id = |&node: &usize| Some(format!("account {}", get_node(node)?));
        let build_chunk = |nodes: &[usize]| -> ArrayRef {
            Arc::new(nodes.iter().map(format_id).collect::<StringViewArray>())
        };
        let field = Field::new("", DataType::Utf8View, true);
        Cells::from_arrow(field.into(), nodes.chunks(100_003).map(build_chunk).collect()).unwrap()
    };
    let table = Table::new(vec![
        ("id".into(), build_ids(&Some)),
        ("parent".into(), build_ids(&|node| parents[node])),
        ("weight".into(), Cells::from_integers(nodes.iter().map(|&node| get_weight(node) as i64))),
    ]);
    let table = table.unwrap();
    let options = ReadOptions { own: true, ..ReadOptions::default() };
    let mut hierarchy = Hierarchy::from_table(table.clone(), &options).unwrap().0;
    let options = AttachOptions { on: "id".into(), ..AttachOptions::default() };
    hierarchy.attach_table(table, &options).unwrap();
    let expressions = ["sum()", "parent(sum())", "sum(weight_detail)"].map(Into::into).into();
    let options = RollupOptions { expressions, order: RowOrder::Input, ..Default::default() };
    let batches = hierarchy.rollup(None, &options).unwrap().into_record_batches();
    let read_column = |index: usize| {
        batches.iter().flat_map(move |batch| batch.column(index).as_primitive::<Int64Type>())
    };
    assert!(read_column(1).eq(nodes.iter().map(|&node| Some(totals[node]))));
    assert!(read_column(2).eq(nodes.iter().map(|&node| Some(totals[parents[node]?]))));
    assert!(read_column(3).eq(read_column(1)));
}
