//! Converts between [`ReadOptions`] and the flat names of flags, keywords and saved histories.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::choices::Orphans;
use super::read_options::{DepthStyle, Layout, ReadOptions, TotalsColumns};
use crate::diagnostics::{ImportError, OptionValue, build_option_error};
use crate::text::quote_text;

/// No two options of one group can be given together.
const EXCLUSIVE_GROUPS: [&[&str]; 4] = [
    &["parent", "path", "levels", "depth", "indent", "sections"],
    &["id", "path", "levels"],
    &["quoting", "no_quoting"],
    &["keep_orphans", "add_missing_parents"],
];

/// The options that are set, by name.
struct Settings(BTreeMap<String, OptionValue>);

impl Settings {
    fn build_type_error(name: &str, expected: &str) -> ImportError {
        build_option_error(format!("{name}: expected {expected}"))
    }

    fn get_flag(&self, name: &str) -> Result<bool, ImportError> {
        match self.0.get(name) {
            None | Some(OptionValue::Number(0)) => Ok(false),
            Some(OptionValue::Flag(_) | OptionValue::Number(1)) => Ok(true),
            Some(_) => Err(Self::build_type_error(name, "true or false")),
        }
    }

    fn get_list(&self, name: &str) -> Result<Vec<String>, ImportError> {
        match self.0.get(name) {
            None => Ok(Vec::new()),
            Some(OptionValue::Flag(_)) => Err(Self::build_type_error(name, "text")),
            Some(OptionValue::Number(number)) => Ok(vec![number.to_string()]),
            Some(OptionValue::Text(text)) => Ok(vec![text.clone()]),
            Some(OptionValue::List(items)) => Ok(items.clone()),
        }
    }

    fn get_text(&self, name: &str) -> Result<Option<String>, ImportError> {
        let items = self.get_list(name)?;
        Ok((!items.is_empty()).then(|| items.join(",")))
    }

    fn parse<T: FromStr<Err: ToString>>(&self, name: &str) -> Result<Option<T>, ImportError> {
        let value = self.get_text(name)?.map(|text| text.parse::<T>()).transpose();
        value.map_err(|error| build_option_error(format!("{name}: {}", error.to_string())))
    }

    fn check_names(&self) -> Result<(), ImportError> {
        if let Some(name) = self.0.keys().find(|name| !ReadOptions::NAMES.contains(&&***name)) {
            return Err(build_option_error(format!("there is no option {}", quote_text(name))));
        }
        for group in EXCLUSIVE_GROUPS {
            let mut given = group.iter().filter(|&&name| self.0.contains_key(name));
            if let (Some(first), Some(second)) = (given.next(), given.next()) {
                let text = format!("the options {first} and {second} conflict");
                return Err(build_option_error(text));
            }
        }
        Ok(())
    }

    fn build_layout(&self) -> Result<Layout, ImportError> {
        let id = self.get_text("id")?;
        for style in DepthStyle::ALL {
            if let Some(column) = self.get_text(style.option_name())? {
                return Ok(Layout::Preorder { style, column, id });
            }
        }
        let levels = self.get_list("levels")?;
        Ok(match (self.get_text("path")?, self.get_text("parent")?) {
            (Some(column), _) => Layout::Paths(column),
            _ if !levels.is_empty() => Layout::Levels(levels),
            (_, None) if id.is_none() => Layout::Infer,
            (_, parent) => Layout::Ids { id, parent },
        })
    }

    fn build_options(&self) -> Result<ReadOptions, ImportError> {
        self.check_names()?;
        let totals = match self.0.get("totals") {
            None => None,
            Some(OptionValue::Flag(_)) => Some(TotalsColumns::Weight),
            Some(_) => Some(TotalsColumns::Named(self.get_list("totals")?)),
        };
        let kept_orphans = self.get_flag("keep_orphans")?.then_some(Orphans::KeepAsRoots);
        let added_parents = self.get_flag("add_missing_parents")?.then_some(Orphans::AddParents);
        let quoting = self.get_flag("quoting")?.then_some(true);
        Ok(ReadOptions {
            layout: self.build_layout()?,
            separator: self.get_text("separator")?,
            empty_levels: self.parse("empty_levels")?,
            orphans: kept_orphans.or(added_parents),
            repeated_ids: self.parse("repeated_ids")?,
            weight: self.get_text("weight")?,
            name: self.get_text("name")?,
            marked: self.get_text("marked")?,
            totals,
            own: self.get_flag("own")?,
            total_rows: self.parse("total_rows")?,
            decimal: self.parse("decimal")?,
            unit: self.parse("unit")?,
            missing: self.get_list("missing")?,
            text: self.get_list("text")?,
            children: self.get_text("children")?,
            records: self.get_text("records")?,
            sheet: self.get_text("sheet")?,
            one_file_system: self.get_flag("one_file_system")?,
            encoding: self.get_text("encoding")?,
            no_header: self.get_flag("no_header")?,
            skip_rows: self.parse("skip_rows")?,
            delimiter: self.parse("delimiter")?,
            quoting: quoting.or(self.get_flag("no_quoting")?.then_some(false)),
        })
    }
}

/// `None` if `value` leaves its option unset.
fn convert_to_setting(value: &impl Serialize) -> Option<OptionValue> {
    serde_json::from_value(serde_json::to_value(value).ok()?).ok().filter(is_set)
}

fn is_set(value: &OptionValue) -> bool {
    *value != OptionValue::Flag(false) && *value != OptionValue::List(Vec::new())
}

impl ReadOptions {
    /// The flat name of every option. The command writes `_` as `-`.
    #[rustfmt::skip]
    pub const NAMES: [&str; 32] = [
        "id", "parent", "path", "levels", "depth", "indent", "sections", "separator",
        "empty_levels", "keep_orphans", "add_missing_parents", "repeated_ids", "weight", "name",
        "marked", "totals", "own", "total_rows", "decimal", "unit", "missing", "text", "children",
        "records", "sheet", "one_file_system", "encoding", "no_header", "skip_rows", "delimiter",
        "quoting", "no_quoting",
    ];

    /// The [names](Self::NAMES) that also apply to the file of an attachment or an update.
    pub const TABLE_NAMES: [&str; 8] = [
        "records",
        "sheet",
        "encoding",
        "no_header",
        "skip_rows",
        "delimiter",
        "quoting",
        "no_quoting",
    ];

    /// Builds options from [flat names](Self::NAMES), as the command and Python do. A later value
    /// replaces an earlier one, and a false flag or an empty list sets nothing. O(length).
    ///
    /// ```
    /// use rootward_hierarchy::{Layout, OptionValue, ReadOptions};
    ///
    /// let options = ReadOptions::from_settings([("path", OptionValue::Text("file".into()))])?;
    /// assert_eq!(options.layout, Layout::Paths("file".into()));
    /// # Ok::<(), rootward_hierarchy::ImportError>(())
    /// ```
    ///
    /// # Errors
    /// If a name is unknown, a value does not suit its option, or two options conflict.
    pub fn from_settings(
        settings: impl IntoIterator<Item = (impl Into<String>, OptionValue)>,
    ) -> Result<Self, ImportError> {
        let settings = settings.into_iter().filter(|(_, value)| is_set(value));
        let mut by_name = BTreeMap::new();
        by_name.extend(settings.map(|(name, value)| (name.into(), value)));
        Settings(by_name).build_options()
    }

    /// These options with `settings` added, such as those of a suggestion. O(length).
    ///
    /// # Errors
    /// As [`from_settings`](Self::from_settings).
    pub fn with_settings(&self, settings: &[(String, OptionValue)]) -> Result<Self, ImportError> {
        Self::from_settings(self.to_settings().into_iter().chain(settings.iter().cloned()))
    }

    /// The options that are set, by their flat names. O(length).
    pub fn to_settings(&self) -> Vec<(String, OptionValue)> {
        let layout = match &self.layout {
            Layout::Infer | Layout::Ids { .. } => {
                ("parent", convert_to_setting(&self.layout.parent_column()))
            }
            Layout::Paths(column) => ("path", convert_to_setting(column)),
            Layout::Levels(columns) => ("levels", convert_to_setting(columns)),
            Layout::Preorder { style, column, .. } => {
                (style.option_name(), convert_to_setting(column))
            }
        };
        let totals = self.totals.as_ref().and_then(|totals| match totals {
            TotalsColumns::Weight => convert_to_setting(&true),
            TotalsColumns::Named(columns) => convert_to_setting(columns),
        });
        let has_orphans = |orphans| convert_to_setting(&(self.orphans == Some(orphans)));
        let settings = [
            ("id", convert_to_setting(&self.layout.id_column())),
            layout,
            ("separator", convert_to_setting(&self.separator)),
            ("empty_levels", convert_to_setting(&self.empty_levels)),
            ("keep_orphans", has_orphans(Orphans::KeepAsRoots)),
            ("add_missing_parents", has_orphans(Orphans::AddParents)),
            ("repeated_ids", convert_to_setting(&self.repeated_ids)),
            ("weight", convert_to_setting(&self.weight)),
            ("name", convert_to_setting(&self.name)),
            ("marked", convert_to_setting(&self.marked)),
            ("totals", totals),
            ("own", convert_to_setting(&self.own)),
            ("total_rows", convert_to_setting(&self.total_rows)),
            ("decimal", convert_to_setting(&self.decimal)),
            ("unit", convert_to_setting(&self.unit)),
            ("missing", convert_to_setting(&self.missing)),
            ("text", convert_to_setting(&self.text)),
            ("children", convert_to_setting(&self.children)),
            ("records", convert_to_setting(&self.records)),
            ("sheet", convert_to_setting(&self.sheet)),
            ("one_file_system", convert_to_setting(&self.one_file_system)),
            ("encoding", convert_to_setting(&self.encoding)),
            ("no_header", convert_to_setting(&self.no_header)),
            ("skip_rows", convert_to_setting(&self.skip_rows)),
            ("delimiter", convert_to_setting(&self.delimiter)),
            ("quoting", convert_to_setting(&self.quoting)),
            ("no_quoting", convert_to_setting(&(self.quoting == Some(false)))),
        ];
        settings.into_iter().filter_map(|(name, value)| Some((name.into(), value?))).collect()
    }
}

impl Serialize for ReadOptions {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.to_settings())
    }
}

impl<'de> Deserialize<'de> for ReadOptions {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let settings = BTreeMap::<String, Option<OptionValue>>::deserialize(deserializer)?;
        let settings = settings.into_iter().filter_map(|(name, value)| Some((name, value?)));
        Self::from_settings(settings).map_err(serde::de::Error::custom)
    }
}
