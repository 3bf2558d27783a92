//! Every Arrow type comes back with its values and its type.

use std::io::Cursor;
use std::sync::Arc;

use arrow_buffer::{IntervalMonthDayNano, NullBuffer, OffsetBuffer, i256};
use arrow_select::concat::{concat, concat_batches};
use arrow_select::take::take;
use fastrand::Rng;
use rootward_hierarchy::arrow_array::types::*;
use rootward_hierarchy::arrow_array::*;
use rootward_hierarchy::arrow_schema::{DataType, Field, UnionFields};
use rootward_hierarchy::jiff::civil::date;
use rootward_hierarchy::{Cells, Edit, Format, Hierarchy, ReadOptions, Table, Value};

const ROW_COUNT: usize = 24;

fn generate<T>(rng: &mut Rng, generate_value: impl Fn(&mut Rng) -> T) -> Vec<Option<T>> {
    (0..ROW_COUNT).map(|_| (rng.u8(..5) > 0).then(|| generate_value(rng))).collect()
}

fn generate_primitives<T: ArrowPrimitiveType>(
    rng: &mut Rng,
    generate_value: impl Fn(&mut Rng) -> T::Native,
) -> PrimitiveArray<T> {
    generate(rng, generate_value).into_iter().collect()
}

fn generate_text(rng: &mut Rng) -> &'static str {
    rng.choice([
        "1.10",
        "007",
        "",
        " padded ",
        "NA",
        "2024-01-02",
        "=1+1",
        "longer than twelve bytes, é",
    ])
    .unwrap()
}

fn generate_float(rng: &mut Rng) -> f64 {
    rng.choice([1e-20, 0.1 + 0.2, -0.0, 1e300, f64::INFINITY, f64::NAN, 3.0]).unwrap()
}

/// The types that Parquet has come first.
fn generate_arrays(rng: &mut Rng) -> (Vec<ArrayRef>, usize) {
    let nulls = NullBuffer::from_iter((0..ROW_COUNT).map(|_| rng.bool()));
    let texts: ArrayRef = Arc::new(StringArray::from(generate(rng, generate_text)));
    let floats: ArrayRef = Arc::new(generate_primitives::<Float64Type>(rng, generate_float));
    let item = Arc::new(Field::new("item", DataType::Utf8, true));
    let lengths = (0..ROW_COUNT).map(|row| if nulls.is_valid(row) { row % 2 } else { 0 });
    let fields =
        vec![Field::new("a", DataType::Utf8, true), Field::new("b", DataType::Float64, true)];
    let mut arrays: Vec<ArrayRef> = vec![
        Arc::new(NullArray::new(ROW_COUNT)),
        Arc::new(BooleanArray::from(generate(rng, Rng::bool))),
        Arc::new(generate_primitives::<Int8Type>(rng, |rng| rng.i8(..))),
        Arc::new(generate_primitives::<UInt32Type>(rng, |rng| rng.u32(..))),
        Arc::new(generate_primitives::<Int64Type>(rng, |rng| {
            rng.i64(..).min(rng.choice([i64::MIN, i64::MAX]).unwrap())
        })),
        Arc::new(generate_primitives::<UInt64Type>(rng, |rng| rng.u64(..))),
        Arc::new(generate_primitives::<Float32Type>(rng, |rng| generate_float(rng) as f32)),
        Arc::new(
            generate_primitives::<Decimal128Type>(rng, |rng| rng.i128(..) >> rng.u8(2..127))
                .with_precision_and_scale(38, 4)
                .unwrap(),
        ),
        Arc::new(
            generate_primitives::<Decimal256Type>(rng, |rng| i256::from_parts(rng.u128(..), 5))
                .with_precision_and_scale(60, 2)
                .unwrap(),
        ),
        Arc::new(generate_primitives::<Date32Type>(rng, |rng| rng.i32(..) >> rng.u8(..31))),
        Arc::new(generate_primitives::<Time64NanosecondType>(rng, |rng| {
            rng.i64(0..86_400_000_000_000)
        })),
        Arc::new(generate_primitives::<TimestampMicrosecondType>(rng, |rng| {
            rng.i64(..) >> rng.u8(..63)
        })),
        Arc::new(
            generate_primitives::<TimestampNanosecondType>(rng, |rng| rng.i64(..))
                .with_timezone("Europe/Lisbon"),
        ),
        Arc::new(generate_primitives::<DurationMillisecondType>(rng, |rng| rng.i64(..))),
        Arc::new(LargeStringArray::from(generate(rng, generate_text))),
        Arc::new(StringViewArray::from(generate(rng, generate_text))),
        Arc::new(BinaryArray::from_iter(generate(rng, |rng| vec![rng.u8(..); rng.usize(..3)]))),
        Arc::new(
            FixedSizeBinaryArray::try_from_sparse_iter_with_size(
                generate(rng, |rng| rng.u128(..).to_le_bytes()).into_iter(),
                16,
            )
            .unwrap(),
        ),
        Arc::new(DictionaryArray::<UInt8Type>::from_iter(generate(rng, generate_text))),
        Arc::new(LargeListArray::new(
            item.clone(),
            OffsetBuffer::from_lengths(lengths),
            texts.clone(),
            Some(nulls.clone()),
        )),
        Arc::new(FixedSizeListArray::new(item, 1, texts.clone(), None)),
        Arc::new(StructArray::new(
            fields.clone().into(),
            vec![texts.clone(), floats.clone()],
            Some(nulls),
        )),
        texts.clone(),
        floats.clone(),
    ];
    let parquet_count = arrays.len();
    let type_ids = (0..ROW_COUNT).map(|_| rng.i8(0..2)).collect();
    let union_fields = UnionFields::try_new([0, 1], fields).unwrap();
    let generate_interval =
        |rng: &mut Rng| IntervalMonthDayNano::new(rng.i32(..), rng.i32(..), rng.i64(..));
    arrays.push(Arc::new(generate_primitives::<IntervalMonthDayNanoType>(rng, generate_interval)));
    arrays.push(Arc::new(generate_primitives::<TimestampSecondType>(rng, |rng| rng.i64(..))));
    arrays.push(Arc::new(
        UnionArray::try_new(union_fields, type_ids, None, vec![texts, floats]).unwrap(),
    ));
    arrays.push(Arc::new(ListArray::new(
        Field::new("item", DataType::Null, true).into(),
        OffsetBuffer::new_zeroed(ROW_COUNT),
        new_null_array(&DataType::Null, 0),
        None,
    )));
    (arrays, parquet_count)
}

/// Prepends ids and parents to `arrays`, and splits each column into two chunks.
fn build_hierarchy(rng: &mut Rng, arrays: &mut Vec<ArrayRef>) -> Hierarchy {
    let ids = (0..ROW_COUNT as i32).map(|row| Some(row + 1));
    let parents: Vec<_> =
        (0..ROW_COUNT as i32).map(|row| (row > 0).then(|| rng.i32(1..=row))).collect();
    let format_id = |id: Option<i32>| id.map(|id| id.to_string());
    let links: [ArrayRef; 2] = match rng.bool() {
        true => [
            Arc::new(Int32Array::from_iter(ids)),
            Arc::new(Float64Array::from_iter(parents.iter().map(|id| id.map(f64::from)))),
        ],
        false => [
            Arc::new(StringViewArray::from_iter(ids.map(format_id))),
            Arc::new(StringArray::from_iter(parents.into_iter().map(format_id))),
        ],
    };
    arrays.splice(0..0, links);
    let build_column = |(index, array): (usize, &ArrayRef)| {
        let header =
            ["id", "parent"].get(index).map_or(format!("c{index}"), |header| header.to_string());
        let length = rng.usize(..=ROW_COUNT);
        let chunks = vec![array.slice(0, length), array.slice(length, ROW_COUNT - length)];
        (
            header,
            Cells::from_arrow(Field::new("", array.data_type().clone(), true).into(), chunks)
                .unwrap(),
        )
    };
    let table = Table::new(arrays.iter().enumerate().map(build_column).collect()).unwrap();
    Hierarchy::from_table(table, &ReadOptions::default()).unwrap().0
}

#[track_caller]
fn assert_columns(hierarchy: &Hierarchy, expected: &[ArrayRef]) {
    let report = hierarchy.to_report().unwrap();
    report.write(Format::Json, &mut Vec::new()).unwrap();
    let batches = report.into_record_batches();
    let actual = concat_batches(batches[0].schema_ref(), &batches).unwrap();
    assert_eq!(actual.num_columns(), expected.len());
    for (actual, expected) in actual.columns().iter().zip(expected) {
        assert_eq!(actual, expected, "{}", expected.data_type());
    }
}

fn save_and_open(hierarchy: &Hierarchy) -> Hierarchy {
    let mut archive = Cursor::new(Vec::new());
    hierarchy.write_archive(&mut archive).unwrap();
    Hierarchy::read(archive.get_ref().as_slice(), &ReadOptions::default()).unwrap().0
}

#[test]
fn every_type_survives_edits_and_a_save() {
    for seed in 0..12 {
        let rng = &mut Rng::with_seed(seed);
        let (mut arrays, _) = generate_arrays(rng);
        let mut hierarchy = build_hierarchy(rng, &mut arrays);
        assert_columns(&hierarchy, &arrays);
        assert_columns(&save_and_open(&hierarchy), &arrays);

        // The last row is a leaf. A new one takes its position, under the parent of the second row.
        let node = hierarchy.find_node(&ROW_COUNT.to_string()).unwrap();
        hierarchy.apply(&Edit::Remove { node, keep_children: false }, "").unwrap();
        let parent = hierarchy.find_node("1").unwrap();
        hierarchy
            .apply(&Edit::Add { id: "99".into(), parent, weight: None, name: None }, "")
            .unwrap();
        let new_id: ArrayRef = match arrays[0].data_type() {
            DataType::Int32 => Arc::new(Int32Array::from(vec![99])),
            _ => Arc::new(StringViewArray::from(vec!["99"])),
        };
        let replace_last_row = |(index, array): (usize, &ArrayRef)| {
            let last = match index {
                0 => new_id.clone(),
                1 => array.slice(1, 1),
                _ => new_null_array(array.data_type(), 1),
            };
            concat(&[&array.slice(0, ROW_COUNT - 1), &last]).unwrap()
        };
        let expected: Vec<_> = arrays.iter().enumerate().map(replace_last_row).collect();
        assert_columns(&hierarchy, &expected);
        assert_columns(&save_and_open(&hierarchy), &expected);
    }
}

#[test]
fn every_type_of_parquet_survives_an_export() {
    for seed in 0..6 {
        let rng = &mut Rng::with_seed(seed);
        let (mut arrays, parquet_count) = generate_arrays(rng);
        arrays.truncate(parquet_count);
        let mut file = Vec::new();
        build_hierarchy(rng, &mut arrays)
            .prepare_export(Format::Parquet)
            .unwrap()
            .write(&mut file)
            .unwrap();
        assert_columns(
            &Hierarchy::read(file.as_slice(), &ReadOptions::default()).unwrap().0,
            &arrays,
        );

        let mut error_count = 0;
        for _ in 0..30 {
            let mut damaged = file.clone();
            damaged[rng.usize(..file.len())] = rng.u8(..);
            error_count +=
                usize::from(Hierarchy::read(damaged.as_slice(), &ReadOptions::default()).is_err());
            assert!(
                Hierarchy::read(&file[..rng.usize(8..file.len())], &ReadOptions::default())
                    .is_err()
            );
        }
        assert!(error_count > 0);
    }
}

#[test]
fn an_edit_keeps_the_type_of_its_column_unless_it_does_not_fit() {
    let quantities: ArrayRef = Arc::new(Int8Array::from_iter_values(0..ROW_COUNT as i8));
    let mut arrays = vec![quantities.clone()];
    let mut hierarchy = build_hierarchy(&mut Rng::with_seed(0), &mut arrays);
    let node = hierarchy.find_node("24").unwrap();
    let mut set_last_cell = |value: Value<'static>| {
        hierarchy.apply(&Edit::SetValue { node, column: "c2".into(), value }, "").unwrap();
        let batches = hierarchy.to_report().unwrap().into_record_batches();
        concat_batches(batches[0].schema_ref(), &batches).unwrap().column(2).clone()
    };
    let rows = UInt32Array::from_iter_values((0..23).chain([5]));
    assert_eq!(&set_last_cell(5.into()), &take(&quantities, &rows, None).unwrap());
    let widened: ArrayRef = Arc::new(Int64Array::from_iter_values((0..23).chain([300])));
    assert_eq!(&set_last_cell(300.into()), &widened);
}

#[test]
fn a_float_parent_that_lost_digits_matches_no_id() {
    let parents: ArrayRef =
        Arc::new(Float32Array::from(vec![None, None, Some(16_777_217_i32 as f32)]));
    let table = Table::new(vec![
        ("id".into(), Cells::from_integers([16_777_216, 16_777_217, 5])),
        (
            "parent".into(),
            Cells::from_arrow(Field::new("", DataType::Float32, true).into(), vec![parents])
                .unwrap(),
        ),
    ]);
    let error = Hierarchy::from_table(table.unwrap(), &ReadOptions::default()).err().unwrap();
    assert!(error.to_string().contains("row 3"), "{error}");
}

#[test]
fn a_table_built_in_rust_has_the_types_of_its_values() {
    let mixed = [Value::from("x"), Value::from(true), Value::from(1e-20)];
    let table = Table::new(vec![
        ("id".into(), Cells::from_texts(["a", "b", "c"].map(Some))),
        ("parent".into(), Cells::from_texts([None, Some("a"), Some("a")])),
        ("version".into(), Cells::from_texts([Some("1.10"), None, Some("1.1")])),
        ("opened".into(), Cells::from_values([Some(date(2024, 2, 29)), None, None]).unwrap()),
        ("note".into(), Cells::from_values(mixed.clone()).unwrap()),
    ]);
    let hierarchy =
        save_and_open(&Hierarchy::from_table(table.unwrap(), &ReadOptions::default()).unwrap().0);
    let get_cell = |id, column| hierarchy.cell(hierarchy.find_node(id).unwrap(), column).unwrap();
    assert_eq!(get_cell("a", "version"), "1.10".into());
    assert_eq!(get_cell("b", "version"), Value::Missing);
    assert_eq!(get_cell("a", "opened"), date(2024, 2, 29).into());
    assert_eq!(["a", "b", "c"].map(|id| get_cell(id, "note")), mixed);
}

#[test]
fn nested_values_that_no_single_array_holds_keep_their_type() {
    // Together the two dictionaries have more entries than their keys can number.
    let build_lists = |prefix: &str| -> ArrayRef {
        let texts = Vec::from_iter((0..100).map(|index| format!("{prefix}{index}")));
        let entries = DictionaryArray::<Int8Type>::from_iter(texts.iter().map(String::as_str));
        let field = Field::new_list_field(entries.data_type().clone(), true);
        let offsets = OffsetBuffer::from_lengths([1; 100]);
        Arc::new(ListArray::new(field.into(), offsets, Arc::new(entries), None))
    };
    let chunks = vec![build_lists("a"), build_lists("b")];
    let field = Field::new("", chunks[0].data_type().clone(), true);
    let table = Table::new(vec![
        ("id".into(), Cells::from_integers(0..200_i64)),
        ("parent".into(), Cells::from_integers((0..200_i64).map(|id| (id > 0).then_some(0_i64)))),
        ("tags".into(), Cells::from_arrow(field.into(), chunks.clone()).unwrap()),
    ]);
    let (mut hierarchy, _) =
        Hierarchy::from_table(table.unwrap(), &ReadOptions::default()).unwrap();
    let node = hierarchy.find_node("1").unwrap();
    hierarchy.apply(&Edit::Remove { node, keep_children: false }, "").unwrap();
    let split_rows =
        |array: &ArrayRef| Vec::from_iter((0..array.len()).map(|at| array.slice(at, 1)));
    let batches = hierarchy.to_report().unwrap().into_record_batches();
    let actual: Vec<_> = batches.iter().flat_map(|batch| split_rows(batch.column(2))).collect();
    let mut expected: Vec<_> = chunks.iter().flat_map(split_rows).collect();
    expected.remove(1);
    assert_eq!(actual, expected);
}
