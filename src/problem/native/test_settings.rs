//! Reads the keys that say how a test is run, apart from its input: `args`, `data_files`,
//! `forbidden` and `call`.

use std::path::Path;
use std::sync::Arc;

use super::context::LoadContext;
use super::file::TestEntry;
use super::test_files::TestDataReader;
use crate::model::{Context, Data, Result, printable};
use crate::problem::{Call, TestSettings};
use crate::yaml::{ListOrMap, Node, ScalarOrMap};

/// A data file is refused as text if there is a zero byte among this many of its first bytes.
const BYTES_CHECKED_FOR_TEXT: u64 = 8192;

/// Returns the settings of the entry at `node`. `defaults` are those that the problem gives every test.
pub fn read_test_settings(
    context: &LoadContext,
    data: TestDataReader,
    defaults: &Arc<TestSettings>,
    entry: &TestEntry,
    node: &Node,
) -> Result<Arc<TestSettings>> {
    let TestEntry { args, data_files, forbidden, call, .. } = entry;
    if args.is_none() && data_files.is_none() && forbidden.is_none() && call.is_none() {
        return Ok(defaults.clone());
    }
    let mut settings = TestSettings::clone(defaults);
    settings.arguments = args.clone().unwrap_or_default();
    if let Some(position) = settings.arguments.iter().position(|text| text.contains('\0')) {
        let node = node.key("args").item(position);
        return Err(context.invalid(node, "an argument cannot hold a zero byte"));
    }
    let files_node = node.key("data_files");
    for (name, content) in read_data_files(context, data, data_files, files_node)? {
        settings.files.retain(|(default_name, _)| *default_name != name);
        require_free_name(context, &name, &settings.files, files_node.key(&name))?;
        settings.files.push((name, content));
    }
    settings.forbidden = forbidden.clone().map(|texts| texts.0).unwrap_or_default();
    if let Some(position) = settings.forbidden.iter().position(|text| text.trim().is_empty()) {
        let node = node.key("forbidden").item(position);
        return Err(context.invalid(node, "an empty text cannot be forbidden"));
    }
    if !settings.forbidden.is_empty() && context.document.root.get("interactor").is_some() {
        let message = "`forbidden` does not apply to an interactive problem, which has no output";
        return Err(context
            .invalid(node.key("forbidden"), message)
            .help("let the interactor reject the text"));
    }
    settings.call = match call {
        None => None,
        Some(ScalarOrMap::Scalar(statements)) => Some(Call::Shared(statements.clone())),
        Some(ScalarOrMap::Map(by_language)) => Some(Call::ByLanguage(by_language.clone())),
    };
    Ok(Arc::new(settings))
}

/// Returns the name in the working folder and the content of each file of a `data_files` key, which
/// is written at `node`. A file in a list keeps its own name, without its folder.
pub fn read_data_files(
    context: &LoadContext,
    data: TestDataReader,
    entry: &Option<ListOrMap>,
    node: &Node,
) -> Result<Vec<(String, Data)>> {
    let mut declared: Vec<(String, &String, &Node)> = Vec::new();
    match entry {
        None => {}
        Some(ListOrMap::List(paths)) => {
            for (position, path) in paths.iter().enumerate() {
                let name = Path::new(path).file_name().unwrap_or_default().to_string_lossy();
                declared.push((name.into_owned(), path, node.item(position)));
            }
        }
        Some(ListOrMap::Map(paths)) => {
            declared.extend(paths.iter().map(|(name, path)| (name.clone(), path, node.key(name))));
        }
    }
    let mut files: Vec<(String, Data)> = Vec::new();
    for (name, path, node) in declared {
        let content = data.file(path).map_err(|error| context.error_at(node, error))?;
        if name.contains('\0') || name.split('/').any(|part| matches!(part, "" | "." | "..")) {
            let message = format!("`{}` is not a name inside the working folder", printable(&name));
            return Err(context
                .invalid(node, message)
                .help("write a name such as `scores.txt` or `data/scores.txt`"));
        }
        require_free_name(context, &name, &files, node)?;
        let start = content.head(BYTES_CHECKED_FOR_TEXT);
        if !data.binary && start.or_invalid(|| format!("cannot read {path}"))?.contains(&0) {
            return Err(context
                .invalid(
                    node,
                    format!("`{path}` is not text, and would be changed if read as text"),
                )
                .help("add `binary: true` to the problem"));
        }
        files.push((name, content));
    }
    Ok(files)
}

/// Fails if a data file cannot have `name` beside `files` and the files that `io` names.
fn require_free_name(
    context: &LoadContext,
    name: &str,
    files: &[(String, Data)],
    node: &Node,
) -> Result<()> {
    let clashes =
        |other: &str| Path::new(name).starts_with(other) || Path::new(other).starts_with(name);
    let mut io_names = context.document.root.get("io").into_iter().flat_map(Node::entries);
    if let Some((key, _)) = io_names.find(|(_, file)| file.text().is_some_and(clashes)) {
        let message = format!("the data file `{name}` would take the place of the {key} in `io`");
        return Err(context.invalid(node, message));
    }
    match files.iter().find(|(other, _)| clashes(other)) {
        None => Ok(()),
        Some((other, _)) if other == name => Err(context
            .invalid(node, format!("two data files are named `{name}`"))
            .help("name each one, as in `{first.txt: a/data.txt, second.txt: b/data.txt}`")),
        Some((other, _)) => {
            let message =
                format!("`{name}` and `{other}` need a file and a folder of the same name");
            Err(context.invalid(node, message))
        }
    }
}
