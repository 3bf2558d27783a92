//! Filters, roll-ups, diffs and loads. The model test covers their values on random trees.

use crate::run::{run_query, run_shell};

const STAFF: &str = "id,boss,name,salary,bonus,hired,zip
1,,Chief,900,,2001-05-01,02134
2,1,Sales,500,50,2015-01-20,10001
3,2,North,300,,2021-07-15,10001
4,2,South,200,25,2022-11-02,94110
5,1,Legal,450,5,2019-03-30,02134
";

fn query_staff(statements: &str) -> crate::run::RunOutput {
    run_query(STAFF, "--weight salary --own", statements)
}

#[test]
fn columns_have_types_and_one_is_the_weight() {
    let expected = "id\tid\t\tnone / boss\tparent\t\tnone / name\ttext\t\tnone / salary\tinteger\t\town / \
                    bonus\tinteger\t*\town / hired\tdate\t\tnone / zip\ttext\t\tnone";
    assert!(query_staff("use BONUS; columns").joined_stdout().starts_with(expected));
    let output = query_staff("set 3 7 --column bonus; use bonus; sum; at 0 sum; min; log");
    assert!(output.joined_stdout().starts_with("87 / 80 / 5 / 0\tnone\tload\t\t / 1\t0\tset 3"));
}

#[test]
fn conditions_compare_by_the_type_of_their_column() {
    for (condition, expected) in [
        ("salary>=0.45k", "3"),
        ("salary = 500.0", "1"),
        ("bonus<30", "2"),
        ("bonus=", "2"),
        ("bonus!=5", "4"),
        ("hired>2020", "2"),
        ("hired<2015-06-01", "2"),
        ("name~*th", "2"),
        ("name=\"Legal\"", "1"),
        ("zip=02134", "2"),
        ("boss=2", "2"),
        ("id<10", "5"),
    ] {
        let output = query_staff(&format!("count --where '{condition}'"));
        assert_eq!(output.joined_stdout(), expected, "{condition}");
    }
    query_staff("count --where salary").assert_error("is not a condition");
    query_staff("count --where salary>high").assert_error("\"high\" is not a number");
    query_staff("count --where hired>1/2/2020").assert_error("is not written as YYYY-MM-DD");
    let mixed = "id,parent,weight,age\na,,1,9\nb,a,1,unknown\nc,a,1,41\n";
    run_query(mixed, "", "count --where age>30")
        .assert_error("mixes numbers with text such as \"unknown\"");
}

#[test]
fn a_rollup_has_default_columns_means_and_every_cell() {
    let expected = "node\tname\tcount()\tsum(salary) / 2\tSales\t3\t1000 / 3\tNorth\t1\t300 / 4\tSouth\t1\t200";
    assert_eq!(query_staff("rollup Sales").joined_stdout(), expected);
    let output = query_staff("rollup -c mean(bonus) --sort mean(bonus)");
    let expected = "node\tmean(bonus) / 5\t5 / 4\t25 / 1\t26.666666666666668 / 2\t37.5 / 3\t";
    assert_eq!(output.joined_stdout(), expected);
    let output = run_query(STAFF, "--json --weight salary --own", "rollup 5 -c *");
    let expected = r#"[{"node":"5","id":"5","boss":"1","name":"Legal","salary":450,"bonus":5,"hired":"2019-03-30","zip":"02134"}]"#;
    assert_eq!(output.joined_stdout(), expected);
    query_staff("rollup -c avg(bonus)").assert_error("the functions are count, sum");
    query_staff("rollup -c sum(hired)")
        .assert_error("\"2001-05-01\" in column \"hired\" is not a number");
}

#[test]
fn a_rollup_takes_its_rows_from_a_file_and_writes_one() {
    let directory = tempfile::tempdir().unwrap();
    let script = r"printf '\xef\xbb\xbfFinance\r\n\r\n 7 \r\n' > nodes
        rootward query $SAMPLES/company.csv -e 'rollup --nodes nodes -c count() --output out.tsv'
        cat out.tsv";
    assert_eq!(run_shell(directory.path(), script).joined_stdout(), "node\tcount() / 13\t2 / 7\t6");
    let script = "rootward query $SAMPLES/company.csv -e 'rollup Sales --nodes nodes'";
    run_shell(directory.path(), script).assert_error("\"13\" is not in the subtree of \"7\"");
    let script =
        "echo Fnance > nodes; rootward query $SAMPLES/company.csv -e 'rollup --nodes nodes'";
    run_shell(directory.path(), script).assert_error("nodes, line 1: there is no node \"Fnance\"");
}

#[test]
fn a_diff_is_restricted_to_a_subtree_on_either_side() {
    let list_nodes = |options: &str| {
        let output =
            query_staff(&format!("move South --under Legal; remove North; diff 0 {options}"));
        let rows = output.stdout.lines().skip(1);
        rows.map(|row| row.split('\t').next().unwrap()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(list_nodes(""), "2 1 3 5 4");
    assert_eq!(list_nodes("--node Sales"), "2 3 4");
    assert_eq!(list_nodes("--node Legal"), "5 4");
    assert_eq!(list_nodes("--node North"), "3");
    assert_eq!(list_nodes("--depth 1 -n 2"), "2 1");
}

#[test]
fn a_load_is_a_version_that_reads_with_the_same_options() {
    let directory = tempfile::tempdir().unwrap();
    let script = r"printf '3\td/a\n4\td/b\n8\td\n' > old; printf '9\td/a\n1\td/c\n11\td\n' > new
        rootward query old --totals -e 'load new' -e 'diff 0' -e undo -e sum";
    let expected = "d/a\tedited\t3\t9\t6\td\td / d/b\tremoved\t4\t\t-4\td\t / d\ttotal\t8\t11\t3\t\t / d/c\tadded\t\t1\t1\t\td / 8";
    assert!(run_shell(directory.path(), script).joined_stdout().ends_with(expected));
    run_shell(directory.path(), "rootward query old --totals -e 'load new' -e 'export new'")
        .assert_error("is the input file");
    run_shell(directory.path(), "rootward query old --totals -e 'load absent'")
        .assert_error("cannot read absent");
}

#[test]
fn show_ranks_by_magnitude_and_leaves_out_subtrees_with_no_match() {
    let list_names = |statements: &str| {
        let output = query_staff(statements);
        output
            .stdout
            .split_whitespace()
            .filter(|word| word.starts_with(char::is_alphabetic))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(list_names("set Legal -5000; show"), "Chief Legal Sales North South");
    assert_eq!(list_names("show --where name=South"), "Chief Sales South");
}

#[test]
fn a_condition_that_would_be_wrong_is_an_error() {
    let merged = "Level 1,Level 2,Type,Amount\nA,x,Budget,10\nA,x,Actual,20\n";
    assert_eq!(run_query(merged, "", "sum --where Type=Budget").joined_stdout(), "10");
    let file = "id,parent,weight,share,time,done\n1,,1,5%,9 days,true\n2,1.0,1,10%,10 days,false\n3,1,1,7.5%,,true\n";
    let statements = "count --where share>6%; count --where parent=1; count --where done=TRUE";
    assert_eq!(run_query(file, "", statements).joined_stdout(), "2 / 2 / 2");
    run_query(file, "", "count --where share>0.06")
        .assert_error("\"5%\" is not written in the same form as \"0.06\"");
    run_query(file, "", "count --where time>5").assert_error("\"9 days\" is not written");
}

#[test]
fn a_prefix_counts_bytes_in_a_column_of_blocks() {
    let listing = "8\tt/a\n1956\tt/b\n1968\tt\n";
    assert_eq!(
        run_query(listing, "--unit KiB", "count --above 1M; count --above 1000").joined_stdout(),
        "1 / 1"
    );
    run_query(listing, "", "count --above 1M").assert_error("--unit KiB");
}

#[test]
fn a_load_compares_like_with_like() {
    let directory = tempfile::tempdir().unwrap();
    let run_diff = |old: &str, new: &str| {
        let script = format!(
            "printf '{old}' > old; printf '{new}' > new; rootward query old -e 'load new' -e 'diff 0'"
        );
        run_shell(directory.path(), &script)
    };
    let old = "id,parent,salary\n1,,10\n2,1,20\n";
    assert!(
        !run_diff(old, "id,parent,age,salary\n1.0,,50,10\n2.0,1.0,40,20\n")
            .joined_stdout()
            .contains(" / ")
    );
    run_diff(old, "id,parent,age\n1,,50\n2,1,40\n")
        .assert_error("the weight column is \"age\", not \"salary\"");
    run_diff("5001\tt/a\n9097\tt\n", "8\tt/a\n12\tt\n").assert_error("the sizes look like blocks");
}

#[test]
fn attach_and_update_take_the_options_that_their_errors_suggest() {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join("tree.csv"), "id,parent,name\n1,,Zoë\n2,1,B\n").unwrap();
    std::fs::write(directory.path().join("rows.csv"), b"id;name\n2;caf\xe9\n").unwrap();
    for (statement, column) in
        [("attach rows.csv --on id", "name_detail"), ("update rows.csv", "name")]
    {
        let run = |options| {
            let query = format!("rollup -c name -c {column}");
            run_shell(
                directory.path(),
                &format!("rootward query tree.csv -e '{statement} {options}' -e '{query}'"),
            )
        };
        run("").assert_error("add --encoding windows-1252");
        let output = run("--encoding windows-1252 --delimiter \";\" --skip-rows 0").joined_stdout();
        assert!(output.contains("1\tZoë") && output.ends_with("\tcafé"), "{output}");
    }
}

#[test]
fn errors_about_attached_columns_say_so() {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join("tree.csv"), "id,parent\n1,\n2,1\n").unwrap();
    std::fs::write(directory.path().join("rows.csv"), "node,cost\n2,1\n2,tbd\n").unwrap();
    let run = |query| {
        let attach = "attach rows.csv --on node";
        run_shell(directory.path(), &format!("rootward query tree.csv -e '{attach}' -e '{query}'"))
    };
    run("rollup -c sum(cost)").assert_error("in the attached table: line 3: \"tbd\"");
    run("sum").assert_error("`use COL` makes an attached column the weight");
}
