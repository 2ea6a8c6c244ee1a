//! Tests the outline and the messages on awkward files.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Document, Node};
use crate::fuzz::fuzz;
use crate::model::Result;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    format: u32,
    factor: f64,
    enabled: bool,
    name: String,
    words: Vec<String>,
    files: BTreeMap<String, String>,
    inner: Option<Box<Settings>>,
}

fn parse(text: &str) -> Result<Document> {
    Document::parse("a.yaml".as_ref(), text.into())
}

fn read(text: &str) -> Result<Settings> {
    parse(text)?.deserialize()
}

#[test]
fn a_file_may_end_inside_a_block_without_a_line_feed() {
    assert_eq!(read("name: |\n  a\n  b").unwrap().name, "a\nb");
    assert_eq!(read("name: >\n  a\n  b").unwrap().name, "a b");
}

#[test]
fn a_byte_order_mark_does_not_shift_the_positions() {
    parse("\u{feff}format: 1").unwrap().require_format(1).unwrap();
}

#[test]
fn text_on_which_the_library_panics_is_an_error_at_its_line() {
    for text in ["format: 1\nname: \"a\\", "format: 1\nwords: [a, !b, c]\nname: d"] {
        let message = read(text).unwrap_err().to_string();
        assert!(message.starts_with("a.yaml:2: invalid YAML"), "{message}");
    }
}

#[test]
fn a_value_of_the_wrong_type_is_described_without_the_names_of_rust_types() {
    for (text, message) in [
        (
            "format: '1'",
            "format: found string \"1\", expected a whole number from 0 up; remove the quotes",
        ),
        ("format: one", "format: found string \"one\", expected a whole number from 0 up"),
        ("format: -1", "format: found integer `-1`, expected a whole number from 0 up"),
        ("format: 1.5", "format: found the number `1.5`, expected a whole number from 0 up"),
        ("format: 5000000000", "format: the number `5000000000` is too large"),
        ("format: 50000000000000000000", "format: the number `50000000000000000000` is too large"),
        ("factor: []", "factor: found a list, expected a number"),
        (
            "enabled: \"true\"",
            "enabled: found string \"true\", expected true or false; remove the quotes",
        ),
        ("name: {}", "name: found a map, expected text"),
        ("words: a sequence", "words: found string \"a sequence\", expected a list"),
        ("inner: 5", "inner: found integer `5`, expected keys and their values"),
    ] {
        assert_eq!(read(text).unwrap_err().to_string(), format!("a.yaml:1: {message}"));
    }
}

#[test]
fn an_anchor_is_taken_for_text_unless_an_alias_names_it_exactly() {
    for (text, is_markup) in [("[&a x, *a]", true), ("[&a x, &ab y, *ab]", false)] {
        let document = parse(text).unwrap();
        assert_eq!(document.require_verbatim(document.root.item(0)).is_ok(), is_markup, "{text}");
    }
}

/// Does everything to a node, and to those below it, that a loader might.
fn examine(document: &Document, node: &Node) {
    let location = document.locate(node);
    assert!(location.line_text.get(location.span).is_some());
    _ = document.joins_lines(node);
    _ = document.require_verbatim(node);
    for inner in node.items().iter().chain(node.entries().iter().map(|(_, value)| value)) {
        examine(document, inner);
    }
}

#[test]
fn fuzz_the_outline() {
    let seeds = [
        "format: 1\nname: |+2\n    a\n  #b\n\nwords:\n  - 'it''s'\n  - \"\\x41\\u00e9\\\n    b\"\n",
        "files: &all {a: &one !!str 1, b: *one}\ninner: {files: *all, words: [x, !tag y, ~]}",
        "%YAML 1.1\n%TAG !e! tag:example,2000:\n---\n? name\n: >-\n  a\n\n   b\n...\n",
        "inner:\n  name: .#.\n    #.#\n  # comment\n  factor: 1e-6 #x\n  enabled: !e%21 true\n",
        "- [a, {b: c}, [d: e]]\n- - !<tag:x> f\n  - g:\n      h\n---\n- i",
    ];
    fuzz(&seeds, |bytes| {
        let text = String::from_utf8_lossy(bytes).into_owned();
        if let Ok(document) = Document::parse_foreign("a.yaml".as_ref(), text.clone()) {
            for field in document.fields().into_iter().flat_map(|fields| fields.entries()) {
                _ = (field.words(), field.parse::<f64>());
            }
        }
        let Ok(document) = parse(&text) else { return false };
        examine(&document, &document.root);
        _ = document.require_format(1);
        _ = document.deserialize::<Settings>();
        true
    });
}
