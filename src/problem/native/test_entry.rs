//! Expands one entry of the `tests` list into the tests that it stands for.

use std::sync::Arc;

use super::context::LoadContext;
use super::file::TestEntry;
use super::groups::{DeclaredGroups, group_indexes};
use super::programs::read_generator;
use super::test_files::TestDataReader;
use super::test_settings::read_test_settings;
use crate::model::{Data, Result};
use crate::problem::pairing::test_name;
use crate::problem::{Answer, InputRecipe, Test};
use crate::yaml::Node;

const MAX_TESTS_PER_ENTRY: u32 = 100_000;
/// With this bound, the sum of the tests' `points` cannot overflow.
const MAX_WEIGHT: f64 = 1e9;
/// The `random` entries that are aliases are numbered from here. No file has this many entries.
const ALIAS_NUMBER_BASE: u64 = 1 << 32;

/// The keys that say where the input of a test comes from. An entry has at most one of them.
const INPUT_KEYS: [&str; 5] = ["input", "input_file", "files", "generate", "random"];
/// An entry with one of these keys needs none of the `INPUT_KEYS`. Its input is then empty.
const KEYS_IN_PLACE_OF_INPUT: [&str; 3] = ["call", "args", "data_files"];

/// A test whose name has not yet been checked against those of the other tests.
pub struct DraftTest<'a> {
    pub test: Test,
    /// A longer name, which the test takes if another test has the same name.
    pub fallback_name: Option<String>,
    /// The node that an error about the test's name points at.
    pub node: &'a Node,
}

/// Returns the tests of the entry at `index` in `entries`, which is the `tests` list. `defaults`
/// holds what the problem sets for every test.
pub fn expand_entry<'a>(
    context: &LoadContext<'a>,
    data: TestDataReader,
    groups: &DeclaredGroups,
    defaults: &Test,
    entries: &[TestEntry],
    index: usize,
) -> Result<Vec<DraftTest<'a>>> {
    let entry = &entries[index];
    let node = context.node("tests").item(index);
    if entry.name.as_ref().is_some_and(|name| name.trim().is_empty()) {
        return Err(context.invalid(node.key("name"), "the name of the test is empty"));
    }
    let input = text_or_file(context, data, node, "input", &entry.input, &entry.input_file)?;
    let answer = text_or_file(context, data, node, "output", &entry.output, &entry.output_file)?;
    check_key_combination(context, node, answer.is_some())?;
    if entry.points.is_some() && !groups.list.is_empty() {
        return Err(context
            .invalid(node.key("points"), "a test cannot have `points` in a problem with groups")
            .help("give the points to its group"));
    }
    if entry.points.is_some_and(|points| points.0 > MAX_WEIGHT) {
        let message = format!("a test has at most {MAX_WEIGHT} `points`");
        return Err(context.invalid(node.key("points"), message));
    }
    let is_generated = entry.generate.is_some() || entry.random.is_some();
    let input = input.or_else(|| (!is_generated).then(|| data.inline("")));

    // The template holds what all the tests of the entry have in common.
    let template = Test {
        name: entry.name.clone().unwrap_or_else(|| (index + 1).to_string()),
        sample: entry.sample.is_some_and(|sample| sample.0),
        scored: true,
        groups: group_indexes(context, groups, entry.group.as_ref(), node.key("group"))?,
        input,
        answer: answer.map_or(Answer::Missing, Answer::Written),
        place: context.document.span_of(node),
        answer_place: context
            .document
            .span_of(node.get("output").unwrap_or(node.key("output_file"))),
        weight: entry.points.map(|points| points.0),
        hint: entry
            .hint
            .as_deref()
            .map(str::trim)
            .filter(|hint| !hint.is_empty())
            .map(String::from),
        feedback: entry.feedback.map_or(defaults.feedback, |feedback| feedback.0),
        test_settings: read_test_settings(context, data, &defaults.test_settings, entry, node)?,
        ..Test::default()
    };
    match &entry.files {
        Some(pattern) => expand_pattern(data, pattern, entry.name.as_deref(), &template, node)
            .map_err(|error| context.error_at(node.key("files"), error)),
        None => expand_count(context, entries, index, &template),
    }
}

/// Returns a test for each input file that matches the pattern of a `files` key. Each is named
/// after its file, with the entry's name in front if the entry has one.
fn expand_pattern<'a>(
    data: TestDataReader,
    pattern: &str,
    entry_name: Option<&str>,
    template: &Test,
    node: &'a Node,
) -> Result<Vec<DraftTest<'a>>> {
    let mut drafts = Vec::new();
    for path in data.inputs_matching(pattern)? {
        let mut name = test_name(path.file_name().unwrap_or_default().as_ref());
        if let Some(entry_name) = entry_name {
            name = format!("{entry_name}/{name}");
        }
        let answer = data.answer_for(&path)?;
        let test = Test { name, input: Some(data.file(&path)?), answer, ..template.clone() };
        drafts.push(DraftTest { test, fallback_name: Some(test_name(&path)), node });
    }
    Ok(drafts)
}

/// Returns as many numbered tests as `count` or `random` asks for, or a single test if the entry
/// has neither key. Tests whose inputs are generated get their recipes here.
fn expand_count<'a>(
    context: &LoadContext<'a>,
    entries: &[TestEntry],
    index: usize,
    template: &Test,
) -> Result<Vec<DraftTest<'a>>> {
    let entry = &entries[index];
    let node = context.node("tests").item(index);
    let stated_count = entry.count.or(entry.random);
    let count = stated_count.map_or(1, |count| count.0);
    if count > MAX_TESTS_PER_ENTRY {
        let message = format!("one entry makes at most {MAX_TESTS_PER_ENTRY} tests");
        return Err(context.invalid(node, message));
    }

    let mut tests = vec![template.clone(); count as usize];
    if let Some(command) = &entry.generate {
        let generator = Arc::new(read_generator(context, command, node.key("generate"))?);
        if count > 1 && !generator.uses_seed() {
            let message = "with no `{seed}` here, these tests would all be the same";
            return Err(context.invalid(node.key("generate"), message));
        }
        for (seed, test) in (1..).zip(&mut tests) {
            let generator = generator.clone();
            test.recipe = Some(InputRecipe::Program { generator, seed, file: None });
        }
    } else if entry.random.is_some() {
        let entry_number = random_entry_number(context, entries, index);
        for (number, test) in (1..).zip(&mut tests) {
            test.recipe = Some(InputRecipe::Random { entry: entry_number, number });
        }
    }
    if stated_count.is_some() {
        for (number, test) in (1..).zip(&mut tests) {
            test.name = format!("{}-{number}", template.name);
        }
    }
    Ok(tests.into_iter().map(|test| DraftTest { test, fallback_name: None, node }).collect())
}

/// Returns the position of the entry at `index` among the `random` entries, counted from 1. Other
/// entries are not counted, so that adding one does not change the random inputs.
///
/// The entries that are YAML aliases are counted apart, because the numbers of the others are in
/// the recipes that users have stored.
fn random_entry_number(context: &LoadContext, entries: &[TestEntry], index: usize) -> u64 {
    let nodes = &context.node("tests").items()[..=index];
    if nodes[index].is_map() {
        return nodes.iter().filter(|node| node.get("random").is_some()).count() as u64;
    }
    let aliases = nodes.iter().zip(entries).filter(|(node, _)| !node.is_map());
    ALIAS_NUMBER_BASE + aliases.filter(|(_, entry)| entry.random.is_some()).count() as u64
}

/// Returns the data that an entry gives either as `text`, under `key`, or as a `file`, under the
/// same key with `_file` added.
fn text_or_file(
    context: &LoadContext,
    data: TestDataReader,
    node: &Node,
    key: &str,
    text: &Option<String>,
    file: &Option<String>,
) -> Result<Option<Data>> {
    let file_node = node.key(&format!("{key}_file"));
    match (text, file) {
        (Some(_), Some(_)) => Err(context
            .invalid(file_node, format!("the test has both `{key}` and `{key}_file`"))
            .help("keep one")),
        (Some(text), None) => Ok(Some(data.inline(text))),
        (None, Some(file)) => {
            data.file(file).map(Some).map_err(|error| context.error_at(file_node, error))
        }
        (None, None) => Ok(None),
    }
}

/// Checks that the entry at `node` has exactly one source of input, and that its other keys make
/// sense with that source.
fn check_key_combination(context: &LoadContext, node: &Node, has_answer: bool) -> Result<()> {
    // The entry is a YAML alias of another entry, which was checked where it is written.
    if !node.is_map() {
        return Ok(());
    }
    let input_keys: Vec<&str> = INPUT_KEYS.into_iter().filter(|key| has_key(node, key)).collect();
    if input_keys.is_empty() && has_key(node, "count") {
        return Err(context
            .invalid(node.key("count"), "`count` needs `generate`")
            .help("remove it"));
    }
    // The problem's data files are input enough.
    if input_keys.is_empty() && has_content(&context.document.root, "data_files") {
        return Ok(());
    }
    let input_key = match input_keys[..] {
        [only] => only,
        [] if KEYS_IN_PLACE_OF_INPUT.iter().any(|key| has_content(node, key)) => "call",
        [] => {
            return Err(context
                .invalid(node, "the test has no input")
                .help("give it `input`, `input_file`, `files`, `generate` or `random`"));
        }
        [first, second, ..] => {
            return Err(context
                .invalid(node.key(second), format!("the test has both `{first}` and `{second}`"))
                .help("keep one"));
        }
    };
    let has_count = has_key(node, "count");
    if has_count && input_key != "generate" {
        return Err(context
            .invalid(node.key("count"), format!("`count` does not go with `{input_key}`"))
            .help("remove it"));
    }
    let makes_several_tests = has_count || input_key == "files" || input_key == "random";
    if has_answer && makes_several_tests {
        return Err(context
            .invalid(node.key(input_key), "one output cannot answer all of these tests")
            .help("leave it out"));
    }
    if input_key == "random" && context.document.root.get("input_format").is_none() {
        let message = "`random` tests are drawn from `input_format`, and there is none";
        return Err(context
            .invalid(node.key("random"), message)
            .help("add one, such as `input_format: n:1..100`"));
    }
    Ok(())
}

/// Returns whether an entry has `key`. A key without a value counts as absent, except that a bare
/// `input:` is an empty input.
fn has_key(entry: &Node, key: &str) -> bool {
    entry.get(key).is_some_and(|value| key == "input" || !value.span.is_empty())
}

/// Like `has_key`, but it also counts a list or a map that is written as a block.
fn has_content(entry: &Node, key: &str) -> bool {
    let is_block = |value: &Node| !value.entries().is_empty() || !value.items().is_empty();
    has_key(entry, key) || entry.get(key).is_some_and(is_block)
}
