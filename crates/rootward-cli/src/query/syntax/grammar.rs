//! The statements with their arguments and options. Parsing, help and completion all read this.

/// A statement that changes nothing, and so can run at any version.
#[derive(Clone, Copy, PartialEq)]
pub enum Query {
    Show,
    Count,
    List,
    Sum,
    Min,
    Max,
    Kth,
    Top,
    Children,
    Cousins,
    Depth,
    Ancestor,
    Common,
    Distance,
    Find,
    Columns,
    Rollup,
    Diff,
    Plot,
}

/// A statement that makes a version by one edit.
#[derive(Clone, Copy, PartialEq)]
pub enum EditKind {
    Add,
    Set,
    Scale,
    Cut,
    Move,
    Remove,
    Mark,
    Unmark,
    Toggle,
    Scatter,
    Clear,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Query(Query),
    Edit(EditKind),
    Update,
    Load,
    Attach,
    Use,
    Tag,
    Checkout,
    Undo,
    At,
    Log,
    Export,
    Save,
    Help,
    Quit,
}

pub struct StatementSpec {
    pub name: &'static str,
    pub action: Action,
    /// The names of the arguments. An optional one is in brackets.
    pub arguments: &'static [&'static str],
    pub options: &'static [&'static [OptionSpec]],
    pub summary: &'static str,
}

pub struct OptionSpec {
    /// With its dashes.
    pub name: &'static str,
    /// The name of its value, or empty for a flag.
    pub value: &'static str,
    pub summary: &'static str,
}

impl StatementSpec {
    pub fn iterate_options(&self) -> impl Iterator<Item = &'static OptionSpec> {
        self.options.iter().copied().flatten()
    }
}

impl OptionSpec {
    pub fn is_required(&self) -> bool {
        matches!(self.name, "--under" | "--on")
    }

    pub fn is_repeatable(&self) -> bool {
        matches!(self.name, "--where" | "--within" | "-c")
    }
}

pub fn find_statement(name: &str) -> Option<&'static StatementSpec> {
    let name = if name.eq_ignore_ascii_case("exit") { "quit" } else { name };
    STATEMENTS.iter().find(|statement| statement.name.eq_ignore_ascii_case(name))
}

const fn option(name: &'static str, value: &'static str, summary: &'static str) -> OptionSpec {
    OptionSpec { name, value, summary }
}

pub const FILTERS: &[OptionSpec] = &[
    option("--above", "W", "Only nodes that weigh strictly more, such as 12.5, 10k or 1MiB"),
    option("--below", "W", "Only nodes that weigh strictly less"),
    option("--marked", "", "Only marked nodes"),
    option("--level", "K", "Only nodes exactly K levels below NODE; without NODE, at depth K"),
    option(
        "--where",
        "'COL OP VALUE'",
        "Only nodes for which this holds; OP is = != < <= > >= or ~ (glob); `and` joins tests",
    ),
    option("--within", "'COL OP VALUE'", "Only nodes at or below one for which this holds"),
];
const ALL_ROWS: &[OptionSpec] =
    &[option("--all", "", "On a terminal, print every row and not a screenful")];
const DEPTH: &[OptionSpec] = &[option("--depth", "D", "Every node down to D levels below the top")];
const TABLE_OUTPUT: &[OptionSpec] = &[
    option("-n", "K", "At most K rows"),
    option("--output", "FILE", "Write the table as .csv, .tsv, .json, .xlsx or .parquet"),
];
const ROLLUP: &[OptionSpec] = &[
    option(
        "-c",
        "EXPRESSION",
        "A column: *, or headers, numbers and functions with + - * /, as in \
         'sum(a * b where c=1) / parent(sum(a)) as share'. Functions: count, count_distinct, sum, \
         min, max, mean, median, path_sum, path_product, parent, at_depth, year, month, depth, \
         path, extension, child_count, leaf_count",
    ),
    option("--by", "EXPRESSION", "A row for each node and each value that occurs below it"),
    option("--pivot", "EXPRESSION", "A column for each value"),
    option("--order", "ORDER", "preorder (the default), or input for the order of the file"),
    option("--nodes", "FILE", "Only the nodes on the lines of FILE, in that order"),
    option("--sort", "EXPRESSION", "Sort the rows, least first"),
    option("--desc", "", "Sort the greatest first"),
];
const DIFF: &[OptionSpec] = &[
    option("--columns", "", "FROM and TO are two columns of this version"),
    option("--node", "NODE", "Only the subtree of NODE"),
    option("--change", "KIND,...", "Only these of added, removed, moved, edited and total"),
    option(
        "-c",
        "EXPRESSION",
        "One more column, as in rollup; changed_columns() names the edited cells",
    ),
];
const PLOT: &[OptionSpec] = &[
    option("--style", "STYLE", "treemap (the default), or tree for an org chart"),
    option("--count", "", "Totals count nodes, so that no weights are shown"),
    option("--from", "VERSION", "Colour by what changed since VERSION"),
];
const ATTACH: &[OptionSpec] = &[
    option("--on", "COL", "The column of FILE that names each row's node"),
    option("--skip-unmatched", "", "Leave out the rows that name no node"),
];
const UPDATE: &[OptionSpec] = &[option(
    "--empty-cells",
    "keep|clear",
    "Whether an empty cell keeps or erases what the node has",
)];
/// Each has the name of a reading option.
pub const TABLE_INPUT: &[OptionSpec] = &[
    option("--sheet", "NAME", "The worksheet of a workbook"),
    option("--records", "KEY", "The key of the top JSON object that holds the rows"),
    option("--encoding", "LABEL", "The text encoding of FILE, such as windows-1252"),
    option("--delimiter", "CHAR", "What separates cells: one character, tab or none"),
    option("--skip-rows", "N", "Skip this many lines above the header"),
    option("--no-header", "", "The first row is data"),
    option("--quoting", "", "Quotes enclose a cell, even one whose lines look like rows"),
    option("--no-quoting", "", "Quotes are ordinary characters"),
];
const UNDER: &[OptionSpec] = &[option("--under", "NODE", "The parent")];

macro_rules! statements {
    ($($name:literal $action:expr, [$($argument:literal),*], [$($options:expr),*], $summary:literal;)*) => {
        &[$(StatementSpec {
            name: $name,
            action: $action,
            arguments: &[$($argument),*],
            options: &[$($options),*],
            summary: $summary,
        }),*]
    };
}

pub const STATEMENTS: &[StatementSpec] = statements! {
    "show" Action::Query(Query::Show), ["[NODE]"], [DEPTH, FILTERS], "Draw the tree, largest totals first";
    "count" Action::Query(Query::Count), ["[NODE]"], [FILTERS], "Count the nodes of a subtree";
    "list" Action::Query(Query::List), ["[NODE]"], [FILTERS, ALL_ROWS], "List the nodes of a subtree with their weights";
    "sum" Action::Query(Query::Sum), ["[NODE]"], [FILTERS], "Add up the weights in a subtree";
    "min" Action::Query(Query::Min), ["[NODE]"], [FILTERS], "The least weight in a subtree";
    "max" Action::Query(Query::Max), ["[NODE]"], [FILTERS], "The greatest weight in a subtree";
    "kth" Action::Query(Query::Kth), ["NODE", "K"], [], "The K-th largest weight in a subtree, from 1";
    "top" Action::Query(Query::Top), ["[NODE]"], [&[option("-n", "K", "How many (10)")], FILTERS], "List the heaviest nodes of a subtree";
    "children" Action::Query(Query::Children), ["[NODE]"], [ALL_ROWS], "List a node's children with their node counts, sums and shares";
    "cousins" Action::Query(Query::Cousins), ["NODE", "D"], [], "Count the marked nodes at NODE's depth, exactly D edges away";
    "depth" Action::Query(Query::Depth), ["NODE"], [], "The number of edges between a node and its root";
    "ancestor" Action::Query(Query::Ancestor), ["NODE", "K"], [], "The node K edges above a node";
    "common" Action::Query(Query::Common), ["NODE", "NODE"], [], "The deepest node that has both nodes in its subtree";
    "distance" Action::Query(Query::Distance), ["NODE", "NODE"], [], "The number of edges between two nodes";
    "find" Action::Query(Query::Find), ["TEXT"], [ALL_ROWS], "List the nodes with TEXT in their names, in any letter case";
    "columns" Action::Query(Query::Columns), [], [ALL_ROWS], "List the columns with their types";
    "rollup" Action::Query(Query::Rollup), ["[NODE]"], [ROLLUP, DEPTH, TABLE_OUTPUT, ALL_ROWS, FILTERS], "A row for each node, with aggregates over its subtree";
    "diff" Action::Query(Query::Diff), ["FROM", "[TO]"], [DIFF, DEPTH, TABLE_OUTPUT, ALL_ROWS], "List what changed between two versions, largest first";
    "plot" Action::Query(Query::Plot), ["FILE", "[NODE]"], [DEPTH, PLOT, FILTERS], "Draw a treemap or an org chart as an .svg file";
    "add" Action::Edit(EditKind::Add), ["ID"], [UNDER, &[option("--weight", "W", "Its weight; missing by default"), option("--name", "NAME", "Its name")]], "Add a leaf";
    "set" Action::Edit(EditKind::Set), ["NODE", "VALUE"], [&[option("--column", "COL", "The column to set, and not the weight")]], "Set a node's weight or another cell";
    "scale" Action::Edit(EditKind::Scale), ["NODE", "FACTOR"], [FILTERS], "Multiply each weight in a subtree";
    "cut" Action::Edit(EditKind::Cut), ["NODE"], [], "Make a node a root, with its subtree";
    "move" Action::Edit(EditKind::Move), ["NODE"], [UNDER], "Move a node, with its subtree";
    "remove" Action::Edit(EditKind::Remove), ["NODE"], [&[option("--keep-children", "", "Move its children up to its parent")]], "Remove a node, with its subtree";
    "mark" Action::Edit(EditKind::Mark), ["NODE"], [], "Mark a node";
    "unmark" Action::Edit(EditKind::Unmark), ["NODE"], [], "Unmark a node";
    "toggle" Action::Edit(EditKind::Toggle), ["NODE"], [], "Flip a node's mark";
    "scatter" Action::Edit(EditKind::Scatter), ["NODE"], [], "Move the marks on a root path to their children off the path";
    "clear" Action::Edit(EditKind::Clear), ["NODE"], [], "Unmark a node and its children";
    "update" Action::Update, ["FILE"], [UPDATE, TABLE_INPUT], "Set cells, move nodes and add nodes from a table of ids";
    "load" Action::Load, ["FILE"], [], "Make a version that equals FILE, read with the same options";
    "attach" Action::Attach, ["FILE"], [ATTACH, TABLE_INPUT], "Give each row of a table to a node, at every version";
    "use" Action::Use, ["COL"], [], "Make a column the weight, at every version";
    "tag" Action::Tag, ["NAME"], [], "Name the current version";
    "checkout" Action::Checkout, ["VERSION"], [], "Go to a version, by number or tag";
    "undo" Action::Undo, [], [], "Go to the version that the current one was made from";
    "at" Action::At, ["VERSION", "QUERY"], [], "Run a query at another version, and stay here";
    "log" Action::Log, [], [ALL_ROWS], "List the versions and their edits";
    "export" Action::Export, ["FILE"], [], "Write this version as .csv, .tsv, .json, .xlsx, .parquet or to -";
    "save" Action::Save, ["[FILE]"], [&[option("--force", "", "Replace FILE even if it holds another history")]], "Write the whole history as a .rootward file";
    "help" Action::Help, ["[STATEMENT]"], [], "Describe the statements";
    "quit" Action::Quit, [], [], "Leave";
};
