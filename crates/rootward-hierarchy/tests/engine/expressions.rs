//! The grammar, types and limits of expressions. The statements' model test covers their values.

use std::sync::Arc;

use arrow_array::types::Int8Type;
use arrow_array::{ArrayRef, BooleanArray, Date32Array, DictionaryArray, StringViewArray};
use rootward_hierarchy::{
    AttachOptions, Cells, Condition, Decimal, Edit, Error, Expression, Filter, Grouping, Hierarchy,
    Operator, ReadOptions, Result, RollupOptions, Table,
};

const STAFF: &str = "id,parent,team,pay (EUR),share,hired,remote\n\
                     1,,Research and Development,10,1,2023-12-31,true\n\
                     2,1,\"a,b\",20,0.5,2024-01-01,false\n\
                     3,2,Sales,30,0.25,2024-06-01,TRUE\n\
                     4,1,Sales,,0.1,,\n";

fn read(text: &str) -> Hierarchy {
    let options = ReadOptions { own: true, ..ReadOptions::default() };
    Hierarchy::read(text.as_bytes(), &options).unwrap().0
}

/// Returns the headers and the rows without `node`, with `|` between cells and `;` between rows.
fn format_rollup(hierarchy: &Hierarchy, options: &RollupOptions) -> Result<String> {
    let report = hierarchy.rollup(None, options)?;
    let headers: Vec<_> = report.columns()[1..].iter().map(|column| column.header()).collect();
    let format_row = |row| Vec::from_iter(report.row(row)[1..].iter().map(ToString::to_string));
    let rows = (0..report.row_count()).map(|row| format_row(row).join("|"));
    Ok(Vec::from_iter([headers.join("|")].into_iter().chain(rows)).join(";"))
}

fn evaluate(hierarchy: &Hierarchy, expression: impl Into<Expression>) -> Result<String> {
    let options = RollupOptions { expressions: vec![expression.into()], ..Default::default() };
    Ok(format_rollup(hierarchy, &options)?.split_once(';').unwrap().1.into())
}

fn count(hierarchy: &Hierarchy, condition: &str) -> Result<usize> {
    hierarchy.count(None, &Filter { conditions: vec![condition.parse()?], ..Filter::default() })
}

#[test]
fn expressions_have_their_documented_values() {
    let staff = read(STAFF);
    for (text, expected) in [
        ("pay (EUR)", "10;20;30;"),
        ("SUM(pay (eur))", "60;50;30;0"),
        ("sum(4)", "60;50;30;0"),
        ("-\"pay (EUR)\" * 2 + 1e1 - (1 - 0.5)", "-10.5;-30.5;-50.5;"),
        ("share / (depth() - 1)", "-1;;0.25;"),
        ("path_product(share)", "1;0.5;0.125;0.1"),
        ("mean(pay (EUR) where team!=Sales)", "15;20;;"),
        ("sum(remote)", "2;1;1;0"),
        ("min(team)", "Research and Development;Sales;Sales;Sales"),
        ("max(hired)", "2024-06-01;2024-06-01;2024-06-01;"),
        ("parent(month(hired))", ";2023-12;2024-01;2023-12"),
        ("at_depth(1, node)", ";2;2;4"),
        ("max(sum(share) where depth()>0)", "0.75;0.75;0.25;0.1"),
        ("count(where team=Sales and share<0.2)", "1;0;0;1"),
        (
            "9223372036854775807 * sum(share)",
            "17063238268181335242.95;6917529027641081855.25;2305843009213693951.75;922337203685477580.7",
        ),
    ] {
        assert_eq!(evaluate(&staff, text).unwrap(), expected, "{text}");
    }
    let codes = read("id,parent,weight,zip\n1,,1,010\n2,1,1,9\n");
    assert_eq!(evaluate(&codes, "max(zip)").unwrap(), "010;9");
    let files = read("path,size\na/b.tar.gz,1\na/c,2\n");
    assert_eq!(evaluate(&files, "extension()").unwrap(), ";gz;");
}

#[test]
fn built_expressions_equal_parsed_ones() {
    let staff = read(STAFF);
    let pay = || Expression::column("pay (EUR)");
    let is_other = Condition::new("team", Operator::NotEqual, "x\" and y=\"");
    let built =
        (pay().sum_where(&is_other) - (pay() - Expression::number(4))) * Expression::node_count();
    assert_eq!(evaluate(&staff, built.alias("a \"b\"")).unwrap(), "216;68;4;");
}

#[test]
fn syntax_errors_have_a_position() {
    let nested = format!("{}1{}", "(".repeat(100_000), ")".repeat(100_000));
    for (text, expected) in [
        ("sum(a", 6),
        ("é + * b", 5),
        ("a + total(b)", 5),
        ("sum(a where b)", 14),
        ("at_depth(x, a)", 10),
        ("a + \"b", 5),
        ("a as", 5),
        (&nested, 33),
    ] {
        let Err(Error::InvalidExpression { position, .. }) = Expression::parse(text) else {
            panic!("{text} is no syntax error");
        };
        assert_eq!(position, expected, "{text}");
    }
    let chain = vec!["share"; 20_000].join(" + ");
    assert_eq!(evaluate(&read(STAFF), chain).unwrap(), "20000;10000;5000;2000");
}

#[test]
fn a_number_is_never_silently_a_column_or_a_constant() {
    let years = read("id,parent,2023,2024\n1,,5,7\n2,1,1,4\n");
    assert_eq!(evaluate(&years, "sum(2024) - sum(2023)").unwrap(), "5;3");
    assert_eq!(evaluate(&years, "\"2024\" - \"2023\"").unwrap(), "2;3");
    for text in ["sum(4)", "4", "sum(2024 - 2023)"] {
        assert!(evaluate(&years, text).is_err(), "{text}");
    }
}

#[test]
fn a_condition_is_understood_or_rejected() {
    let staff = read(STAFF);
    for (text, expected) in [
        ("team=Sales AND share>0.2", 1),
        ("team=Research and Development", 1),
        ("team=Research and Development and pay (EUR)>10", 0),
        ("team=a,b", 1),
        ("team='x or y'", 0),
        ("hired>=2024", 2),
        ("hired>2022", 3),
        ("hired<=2024-02", 2),
        ("month(hired)<2024", 1),
        ("hired=2024-01-01T00:00", 1),
        ("year(hired)=2024 and remote=true", 1),
        ("share / parent(share) > 20%", 2),
    ] {
        assert_eq!(count(&staff, text).unwrap(), expected, "{text}");
    }
    for text in [
        "team=Sales or share>0.2",
        "team=Sales && share>0.2",
        "team=Sales, share=1",
        "team=Sales share=1",
        "team=Sales and x",
        "team=Sales and shar>0.2",
        "team='Sales' or team='x'",
        "team=>Sales",
        "team=Sal*",
        "team='Sales",
        "hired=2024",
        "hired>2023",
        "hired<=2024-06",
        "month(hired)<=2024",
        "hired>01/02/2024",
        "month(hired)=6",
    ] {
        assert!(count(&staff, text).is_err(), "{text}");
    }
}

fn convert_array(array: ArrayRef) -> Cells {
    let field = arrow_schema::Field::new("", array.data_type().clone(), true);
    Cells::from_arrow(field.into(), vec![array]).unwrap()
}

#[test]
fn arrow_columns_filter_and_group_by_their_values() {
    let keys = [Some("b"), None, Some("a"), Some("b")];
    let columns: [(&str, ArrayRef); 4] = [
        ("dictionary", Arc::new(DictionaryArray::<Int8Type>::from_iter(keys))),
        ("view", Arc::new(StringViewArray::from_iter(keys))),
        ("day", Arc::new(Date32Array::from(vec![Some(31), None, Some(-1), Some(58)]))),
        ("flag", Arc::new(BooleanArray::from(vec![Some(true), None, Some(false), Some(true)]))),
    ];
    let mut columns =
        Vec::from(columns.map(|(header, array)| (header.to_owned(), convert_array(array))));
    columns.push(("account".into(), Cells::from_integers([3_i64, 3, 2, 2])));
    columns.push(("amount".into(), Cells::from_floats([0.5, 1.0, 2.0, 4.0])));
    let mut staff = read(STAFF);
    let options = AttachOptions { on: "account".into(), ..AttachOptions::default() };
    staff.attach_table(Table::new(columns).unwrap(), &options).unwrap();
    for (key, low, high) in [
        ("dictionary", "a", "b"),
        ("view", "a", "b"),
        ("month(day)", "1969-12", "1970-02"),
        ("flag", "false", "true"),
    ] {
        let options = RollupOptions {
            expressions: vec!["sum(amount)".into()],
            grouping: Some(Grouping::Pivot(key.into())),
            depth: Some(0),
            ..RollupOptions::default()
        };
        assert_eq!(format_rollup(&staff, &options).unwrap(), format!("{low}|{high}|none;2|4.5|1"));
        let text = format!("sum(amount where {key}!={high})");
        assert_eq!(evaluate(&staff, text).unwrap(), "3;3;1;0", "{key}");
    }
}

#[test]
fn attached_text_is_read_without_padding() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("ledger.csv");
    std::fs::write(&path, "account,kind,amount\n3.0, a ,1\n 2,a,2\n").unwrap();
    let mut staff = read(STAFF);
    staff.attach(&path, &AttachOptions { on: "account".into(), ..Default::default() }).unwrap();
    assert_eq!(evaluate(&staff, "sum(amount where kind=a)").unwrap(), "3;3;1;0");
    assert_eq!(evaluate(&staff, "count_distinct(kind)").unwrap(), "1;1;1;0");
    assert!(evaluate(&staff, "sum(account)").is_err());
}

#[test]
fn each_repeated_row_has_its_own_path_product() {
    let parts = read("path,quantity,price\nBike,2,\nBike/Bolt,4,0.5\nBike/Bolt,6,0.7\n");
    assert_eq!(evaluate(&parts, "sum(path_product(quantity) * price)").unwrap(), "12.4;12.4");
}

#[test]
fn rows_of_two_tables_do_not_pair_up() {
    let mut staff = read(STAFF);
    for amounts in [[1_i64, 2], [10, 20]] {
        let columns = [("id", [2_i64, 2]), ("amount", amounts)];
        let columns =
            columns.map(|(header, values)| (header.to_owned(), Cells::from_integers(values)));
        let options = AttachOptions { on: "id".into(), ..AttachOptions::default() };
        staff.attach_table(Table::new(columns.into()).unwrap(), &options).unwrap();
    }
    assert_eq!(evaluate(&staff, "sum(amount_detail) - sum(amount)").unwrap(), "27;27;0;0");
    assert_eq!(evaluate(&staff, "count(id_detail_2)").unwrap(), "2;2;0;0");
    assert!(evaluate(&staff, "sum(amount_detail - amount)").is_err());
}

#[test]
fn rows_can_belong_to_an_added_node() {
    let mut staff = read(STAFF);
    let parent = staff.find_node("4").unwrap();
    staff.apply(&Edit::Add { id: "5".into(), parent, weight: None, name: None }, "add").unwrap();
    let columns = [("node", [5_i64, 5, 2]), ("amount", [1, 2, 4])];
    let columns = columns.map(|(header, values)| (header.to_owned(), Cells::from_integers(values)));
    let options = AttachOptions { on: "node".into(), ..AttachOptions::default() };
    staff.attach_table(Table::new(columns.into()).unwrap(), &options).unwrap();
    staff.use_column("amount").unwrap();
    for (version, expected) in [(1, 7), (0, 4), (1, 7)] {
        staff.checkout(version).unwrap();
        assert_eq!(staff.sum(None, &Filter::default()).unwrap(), Decimal::from(expected));
        assert!(evaluate(&staff, "sum()").unwrap().starts_with(&format!("{expected};")));
    }
}

#[test]
fn a_grouped_result_costs_its_size_and_has_a_limit() {
    let ids = 0..12_000_i64;
    let columns = vec![
        ("id".to_owned(), Cells::from_integers(ids.clone())),
        (
            "parent".to_owned(),
            Cells::from_integers(ids.clone().map(|id| (id > 0).then_some(0_i64))),
        ),
    ];
    let star =
        Hierarchy::from_table(Table::new(columns).unwrap(), &ReadOptions::default()).unwrap().0;
    let mut options =
        RollupOptions { grouping: Some(Grouping::By("id".into())), ..Default::default() };
    assert_eq!(star.rollup(None, &options).unwrap().row_count(), 23_999);
    options.grouping = Some(Grouping::Pivot("id".into()));
    assert!(star.rollup(None, &options).err().unwrap().to_string().contains("limit"));
    options.depth = Some(0);
    assert_eq!(star.rollup(None, &options).unwrap().columns().len(), 12_002);
}
