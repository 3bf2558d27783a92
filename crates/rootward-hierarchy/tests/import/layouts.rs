//! Which columns give the tree.

use rootward_hierarchy::{Cells, Hierarchy, ReadOptions, Table};

use crate::support::*;

#[test]
fn roots_and_ids_are_spelled_in_many_ways() {
    assert_forest("", "id,parent\n1,\n2,NULL\n3,NA\n4,-1\n5,0\n6,0.0\n7,1.0\n", "1(7) 2 3 4 5 6");
    assert_forest("", "id,parent\n0,-1\nNA,0\n2,NA\n", "0(NA(2))");
    assert_forest("", "id,parent\n7,\n007,\nx,007\n", "7 007(x)");
    assert_forest("", "id,parent\n1,\n1000,1\n1001,\"1,000\"\n", "1(1000(1001))");
    assert_forest("", "code,parent,days\n1.0,,2\n1.1,1.0,1\n", "1.0=2(1.1=1)");
    assert_forest("", "id,parent\n1,1\n2,1\n", "1(2)");
    assert!(!list_warnings("", "id,parent\n1,1\n2,1\n").contains("typo"));
    assert!(
        list_warnings("", "id,parent\n1,\n2,2\n")
            .contains("line 3: \"2\" has itself as its parent")
    );
}

#[test]
fn the_parents_confirm_the_id_column() {
    let staff = "store_id,staff_id,full_name,salary,boss_id\n1,1,A,5,\n1,2,B,6,1\n2,3,C,7,2\n";
    assert_eq!(
        list_warnings("", staff),
        "read with --id staff_id --parent boss_id --weight salary --name full_name"
    );
    assert_forest("", ",Post,Name,Reports to\n0,1,A,\n1,2,B,1\n2,3,C,2\n", "A(B(C))");
    assert_forest("", "id,name,manager\n1,A,\n2,B,A\n3,C,B\n", "A(B(C))");
    assert_forest("", "Konto,Oberkonto\nA,\nB,A\nC,B\n", "A(B(C))");
    let two_ids = "seat_id,staff_id,boss_id\n1,1,\n3,2,1\n4,3,1\n2,4,3\n";
    assert_readings(
        "",
        two_ids,
        &[
            ("--id seat_id --parent boss_id", "1(3(2) 4)"),
            ("--id staff_id --parent boss_id", "1(2 3(4))"),
        ],
    );
}

#[test]
fn ids_and_paths_are_ambiguous_only_if_they_disagree() {
    assert_forest("", "id,parent,path\n1,,a\n2,1,a/b\n", "1(2)");
    let table = "id,parent,path\nx,,a\ny,x,b/c\n";
    assert_readings(
        "",
        table,
        &[("--id id --parent parent", "x(y)"), ("--path path --separator /", "a b(c)")],
    );
}

#[test]
fn a_parent_without_a_row_is_a_root_only_in_an_edge_list() {
    assert_forest("", "parent,child\nFirm,Sales\nFirm,Ops\nOps,Depot\n", "Firm(Sales Ops(Depot))");
    assert_forest("", "source,target\nFirm,Sales\nFirm,Ops\nOps,Depot\n", "Firm(Sales Ops(Depot))");
    assert_error("", "id,parent\na,\nb,c\n", "the parent \"c\" has no row");
    let table = "id,parent,cost\n1,9,5\n2,1,6\n";
    assert_readings(
        "",
        table,
        &[("--keep-orphans", "1=5(2=6)"), ("--add-missing-parents", "9(1=5(2=6))")],
    );
}

#[test]
fn paths_imply_parents_and_add_up_repeats() {
    assert_forest("", "path,size\na/b/c,1\na/b/c/,2\na/d,4\n/e/f,8\n", "a(b(c=3) d=4) /e(f=8)");
    assert_forest("", "id,value\na,\na.b,1\na.b.c,2\n", "a(b=1(c=2))");
    assert_forest("--path 1", "place\nC:\\a\\b\nC:\\a\\c\n", "C:(a(b c))");
    assert_forest(
        "",
        "Name,WBS,Cost\nPlan,1,\nScope,1.1,10\nRisks,1.10,20\n",
        "Plan(Scope=10 Risks=20)",
    );
    let accounts = "account,amount\nCosts:Food/Drink,1\nCosts:Rent,2\n";
    assert_readings("--path account", accounts, &[("--separator :", "Costs(Food/Drink=1 Rent=2)")]);
}

#[test]
fn a_slash_in_an_attribute_makes_no_paths() {
    assert_error("", "name,url,n\nA,http://x/a,5\nB,http://x/b,6\n", "cannot tell");
    assert_readings("", "Level,Part,Unit\n1,a,kg/m\n2,b,kg/s\n", &[("--depth Level", "a(b)")]);
    assert_readings(
        "",
        "Code,Name,Cost\n1,A,\n1.1,B,3\n",
        &[("--path Code --separator .", "A(B=3)")],
    );
}

#[test]
fn suggested_levels_are_ordered_by_how_they_nest() {
    let table = "Login,Team,Site,n\nx\\a,Web,Oslo,1\nx\\b,Web,Oslo,5\nx\\c,App,Oslo,2\n";
    assert_error("", table, "--levels Site,Team,Login");
    assert_error("", "product,n\nA/C unit,5\nFan,6\nLamp,8\n", "cannot tell");
    let parts = "Assembly,Component,n\nA,B,1\nA,C,2\nB,D,4\nC,D,9\nC,E,3\n";
    assert_error(
        "",
        parts,
        "--id Component --parent Assembly --add-missing-parents --repeated-ids",
    );
    let prefixed = "u://c/a : A\nu://c/b : A > B\nu://c/d : A > C\n";
    assert_error("", prefixed, "--separator");
}

#[test]
fn merged_rows_add_up_numbers_but_not_keys() {
    let table = "path;code;note;cost\na;7;x;1,5\na;7;y;2,25\n";
    assert_eq!(export_csv("", table).lines().nth(1), Some("a,,a,7,x,\"3,75\",1,3.75"));
    assert_error("", "path,cost\na,1\na,two\n", "line 3: \"two\"");
}

#[test]
fn an_empty_level_repeats_the_row_above_only_in_a_pivot_table() {
    assert_forest("", "Level 1,Level 2,Level 3,2026\nA,B,C,1\nA,B,C,4\nA,,C,2\n", "A(B(C=5) C=2)");
    let mixed = "L1,L2,L3,Amount\nT,P,a,60\nT,,b,6\nT,F,a,50\n";
    assert_readings("", mixed, &[("--empty-levels fill", "T(P(a=60 b=6) F(a=50))")]);
    assert_forest("", "L1,L2,Amount\nN,a,1\n,b,2\nS,b,4\n,c,8\n", "N(a=1 b=2) S(b=4 c=8)");
    assert_forest(
        "",
        "L1,L2,L3,Amount\nA,,,\n,B,,\n,,x,1\n,,y,2\nC,,,\n,D,,4\n",
        "A(B(x=1 y=2)) C(D=4)",
    );
    assert_forest("", "L1,L2,Amount\nE,a,1\nE,b,2\n,c,4\n", "E(a=1 b=2) c=4");
    assert_forest("--levels region", "region,city,n\nN,a,1\n,b,2\nS,c,4\n", "N=3 S=4");
    let unsorted = "L1,L2,Amount\nE,a,1\nA,b,2\n,c,4\nE,d,8\n";
    assert_readings(
        "",
        unsorted,
        &[
            ("--empty-levels fill", "E(a=1 d=8) A(b=2 c=4)"),
            ("--empty-levels skip", "E(a=1 d=8) A(b=2) c=4"),
        ],
    );
}

#[test]
fn rows_in_preorder_take_their_depth_from_a_number_or_from_indentation() {
    let parts = "Level,Part,Mass\n1,bike,\n2,wheel,\n3,spoke,5\n2,wheel,7\n";
    assert_readings("", parts, &[("--depth Level", "bike(wheel(spoke=5) wheel=7)")]);
    assert_error("--depth 1", "Level,Part\n0,a\n2,b\n", "line 3: the depth 2 follows 0");
    for indentation in ["  ", "\t", "\u{a0}"] {
        let outline = "Home\n_Kitchen\n__Pans\n_Garden\n".replace('_', indentation);
        assert_readings("", outline, &[("--indent 1", "Home(Kitchen(Pans) Garden)")]);
    }
    assert_forest("--indent item", "item\tcost\nHome\t1\n\tPans\t2\n", "Home=1(Pans=2)");
    assert_forest(
        "--no-header --indent 3 --weight 2",
        " 9.5\t1\troot\n10.5\t2\t  leaf\n",
        "root=1(leaf=2)",
    );
}

#[test]
fn indented_rows_of_a_long_file_are_read_as_those_of_a_short_one() {
    // Each line meets every offset within a block of the vectorized scanner.
    for name_length in 1..=64 {
        let name = "n".repeat(name_length);
        let rows = format!(
            "{name},1\r\n  a,2\r\n    # a comment\r\n  ----\r\n    b , 3\r\n   ,\r\n  c,4\r\n"
        );
        let last = "z".repeat(200);
        let expected = format!("{name}=1(a=2(b=3) c=4) {last}=5");
        assert_forest("--indent item --own", format!("item,cost\r\n{rows}{last},5\r\n"), &expected);
    }
}

#[test]
fn a_frame_follows_the_same_rules() {
    let build_table = |parents: [Option<i64>; 3]| {
        let weights = Cells::from_floats([Some(1.5), None, Some(2.25)]);
        let columns = [
            ("id", Cells::from_integers(vec![500, 7, 90])),
            ("parent", Cells::from_integers(parents)),
            ("cost", weights),
        ];
        Table::new(columns.map(|(header, cells)| (header.to_string(), cells)).into()).unwrap()
    };
    let (hierarchy, _) =
        Hierarchy::from_table(build_table([Some(7), None, Some(7)]), &ReadOptions::default())
            .unwrap();
    assert_eq!(format_forest(&hierarchy).unwrap(), "7(500=1.5 90=2.25)");
    let error =
        Hierarchy::from_table(build_table([Some(7), None, Some(8)]), &ReadOptions::default())
            .err()
            .unwrap();
    assert!(error.to_string().starts_with("row 3: the parent \"8\" has no row"), "{error}");
}

#[test]
fn the_output_of_other_programs_is_no_list_of_paths() {
    for text in [
        "4096 t\n4096 t/src\n5000 t/src/a.c\n300 t/b\n",
        "drwxr-xr-x root/root 0 2027-01-08 t/\n-rw-r--r-- root/root 5 2027-01-08 t/a\n-rw-r--r-- root/root 5 2027-01-08 t/b\n",
    ] {
        assert_error("--no-header", text, "cannot tell which of the columns");
    }
    assert_error("--no-header --indent 1", ".\n├── a\n└── b\n    └── c\n", "is drawn with lines");
    assert_error(
        "--indent name",
        "name,cost\na,1\nb,2\n",
        "no cell in column \"name\" is indented",
    );
}

#[test]
fn codes_are_neither_weights_nor_names() {
    assert_forest("", "id,parent,phone\na,,5551234567\nb,a,5551234568\n", "a(b)");
    assert_forest(
        "--path WBS --separator .",
        "WBS,Task,Cost\n1,Plan,\n1.1,Draft,\"$2,000\"\n",
        "Plan(Draft=2000)",
    );
}
