//! The stored format of saved histories.

use std::io::{Cursor, Read, Write};

use rootward_hierarchy::{Error, Format, Hierarchy, View};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::format_csv;

/// Written by the first release with `save`. It must open in every later one, and never changes.
const FORMAT_1: &[u8] = include_bytes!("../data/format-1.rootward");
const FORMAT_1_CONTENT: &str = include_str!("../data/format-1.txt");
const FORMAT_1_LISTING: &[u8] = include_bytes!("../data/format-1-listing.rootward");
/// It has typed Parquet columns, an attached table, an update, a branch and a load.
const FORMAT_2: &[u8] = include_bytes!("../data/format-2.rootward");
const FORMAT_2_CONTENT: &str = include_str!("../data/format-2.txt");

fn open_bytes(bytes: &[u8]) -> Result<Hierarchy, Error> {
    Hierarchy::from_archive(Cursor::new(bytes))
}

fn export_csv(view: &View) -> String {
    format_csv(&view.prepare_export(Format::Csv).unwrap().into_report())
}

/// Returns the log, and an export of each version.
fn format_history(hierarchy: &Hierarchy) -> String {
    let exports =
        (0..hierarchy.version_count()).map(|version| export_csv(&hierarchy.at(version).unwrap()));
    [format_csv(&hierarchy.log())].into_iter().chain(exports).collect()
}

/// Packs the archive again, compressed, with the text of one entry changed.
fn edit_entry(name: &str, edit: impl Fn(String) -> String) -> Vec<u8> {
    let mut archive = ZipArchive::new(Cursor::new(FORMAT_1)).unwrap();
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).unwrap();
        let entry_name = entry.name().unwrap().to_string();
        let mut text = String::new();
        entry.read_to_string(&mut text).unwrap();
        writer.start_file(&entry_name, SimpleFileOptions::default()).unwrap();
        writer.write_all(if entry_name == name { edit(text) } else { text }.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn format_2_opens_whole() {
    assert_eq!(format_history(&open_bytes(FORMAT_2).unwrap()), FORMAT_2_CONTENT);
}

#[test]
fn format_1_opens_whole_and_survives_another_save() {
    let hierarchy = open_bytes(FORMAT_1).unwrap();
    assert_eq!(format_history(&hierarchy), FORMAT_1_CONTENT);
    let mut archive = Cursor::new(Vec::new());
    hierarchy.write_archive(&mut archive).unwrap();
    assert_eq!(format_history(&open_bytes(archive.get_ref()).unwrap()), FORMAT_1_CONTENT);
    assert_eq!(
        format_history(&open_bytes(&edit_entry("", |text| text)).unwrap()),
        FORMAT_1_CONTENT
    );
}

#[test]
fn a_scale_in_format_1_stays_exact() {
    let archive = edit_entry("versions.jsonl", |text| text.replace("\"0.9\"", "\"0.123456789\""));
    let mut saved = Cursor::new(Vec::new());
    open_bytes(&archive).unwrap().write_archive(&mut saved).unwrap();
    for bytes in [&archive, saved.get_ref()] {
        let scaled = open_bytes(bytes).unwrap().at(4).unwrap();
        let export = export_csv(&scaled);
        assert!(export.contains("0,3086419725"), "{export}");
    }
}

#[test]
fn a_listing_in_format_1_keeps_its_paths_totals_and_unit() {
    let hierarchy = open_bytes(FORMAT_1_LISTING).unwrap();
    let expected = "id,parent,name,size,subtree_size,subtree_total\nd,,d,12,3,12\nd/a,d,a,3,1,3\nd/c,d,c,8,1,8\n";
    assert_eq!(export_csv(&hierarchy), expected);
    assert_eq!(hierarchy.bytes_per_weight(), Some(1024));
}

#[test]
fn damage_is_an_error_or_changes_nothing() {
    let mut error_count = 0;
    for index in (0..FORMAT_1.len()).step_by(7) {
        let mut bytes = FORMAT_1.to_vec();
        bytes[index] ^= 1 << (index % 8);
        match open_bytes(&bytes) {
            Ok(hierarchy) => {
                assert_eq!(format_history(&hierarchy), FORMAT_1_CONTENT, "byte {index}")
            }
            Err(_) => error_count += 1,
        }
        assert!(open_bytes(&FORMAT_1[..index]).is_err(), "length {index}");
    }
    assert!(error_count > FORMAT_1.len() / 7 * 3 / 4);
}

#[test]
fn invalid_content_is_named() {
    let newer = edit_entry("manifest.json", |text| {
        text.replace("\"format_version\": 1", "\"format_version\": 3")
    });
    assert!(matches!(open_bytes(&newer), Err(Error::NewerArchive { found: 3, supported: 2 })));
    let append_version = |change: &str| {
        edit_entry("versions.jsonl", |text| {
            format!(r#"{text}{{"parent":0,"description":"","change":{change}}}"#)
        })
    };
    for (archive, expected) in [
        (append_version(r#"{"move":{"node":0,"parent":1}}"#), "cannot move under"),
        (append_version(r#"{"clear":{"node":99}}"#), "does not exist in version 0"),
        (
            append_version(r#"{"set":{"node":0,"column":99,"cell":"missing"}}"#),
            "there is no column",
        ),
        (
            append_version(r#"{"clear":{"node":0}}"#),
            "does not have the versions that the manifest lists",
        ),
        (append_version("null"), "a table is missing"),
        (edit_entry("tables/0.csv", |text| format!("1{text}")), "tables/0"),
        (
            edit_entry("versions.jsonl", |text| text + &" ".repeat(4 << 20)),
            "over the limit of 100 times",
        ),
    ] {
        let message = open_bytes(&archive).err().unwrap().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_history_that_compresses_over_100_times_opens() {
    let rows = (0..2_000).map(|row| format!("{row},,{}\n", "x".repeat(2_000)));
    let hierarchy = crate::read_text(&format!("id,parent,note\n{}", rows.collect::<String>()));
    let mut archive = Cursor::new(Vec::new());
    hierarchy.write_archive(&mut archive).unwrap();
    assert!(archive.get_ref().len() < 50_000);
    assert_eq!(export_csv(&open_bytes(archive.get_ref()).unwrap()), export_csv(&hierarchy));
}
