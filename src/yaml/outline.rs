//! The first pass over a YAML file, which builds a tree of `Node`s from the parser's events.
//!
//! It limits the depth of the file, and the size that the file would have with its aliases
//! expanded. Without that limit, a few lines of nested aliases could make the second pass use up
//! all memory.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use libyaml_safer::{Event, EventData, ScalarStyle};

use super::events::EventReader;
use super::file::{MAX_FILE_SIZE, TOO_LARGE_HELP, YamlFile};
use super::node::{Node, NodeContent};
use crate::model::Result;
use crate::model::units::show_size;

const MAX_DEPTH: usize = 32;
const MAX_VALUES: u64 = 1_000_000;

/// What to do when a map has the same key twice.
#[derive(Clone, Copy, PartialEq)]
pub enum DuplicateKeys {
    Reject,
    /// The last value is used, as it is by the tools that other package formats are made with.
    LastWins,
}

/// Returns the root of the file's only document.
pub fn build(file: &YamlFile, duplicate_keys: DuplicateKeys) -> Result<Node> {
    let mut builder = OutlineBuilder {
        file,
        events: EventReader::new(file),
        duplicate_keys,
        total_size: ExpandedSize::default(),
        anchors: HashMap::new(),
        last_aliases: OnceCell::new(),
    };
    let mut root = None;
    loop {
        let event = builder.events.next_event()?;
        match event.data {
            EventData::StreamEnd => return Ok(root.unwrap_or_default()),
            EventData::DocumentStart { .. } if root.is_some() => {
                return Err(file
                    .invalid(builder.events.span_of(&event), "the file has a second YAML document")
                    .help("remove this `---`, or indent it if it is part of a test"));
            }
            EventData::StreamStart { .. }
            | EventData::DocumentStart { .. }
            | EventData::DocumentEnd { .. } => {}
            _ => root = Some(builder.read_node(event, 0)?),
        }
    }
}

/// Returns the offset of the last `*name` in `text`, for each name.
fn last_aliases(text: &str) -> HashMap<&str, usize> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    let name_after = |star: usize| text[star + 1..].split(|c| !is_in_name(c)).next().unwrap_or("");
    text.match_indices('*').map(|(star, _)| (name_after(star), star)).collect()
}

/// The size that some YAML would have if each alias were replaced by a copy of its target.
#[derive(Clone, Copy, Default)]
struct ExpandedSize {
    /// The total length of the scalars.
    bytes: u64,
    /// The number of scalars, aliases, lists and maps.
    values: u64,
}

/// A node that has an `&anchor`, so that an alias can refer to it.
#[derive(Clone)]
struct AnchoredNode {
    node: Arc<Node>,
    size: ExpandedSize,
}

struct OutlineBuilder<'a> {
    file: &'a YamlFile,
    events: EventReader<'a>,
    duplicate_keys: DuplicateKeys,
    /// The size of everything that has been read so far.
    total_size: ExpandedSize,
    anchors: HashMap<String, AnchoredNode>,
    /// The result of `last_aliases`, which few files need.
    last_aliases: OnceCell<HashMap<&'a str, usize>>,
}

impl OutlineBuilder<'_> {
    /// Adds to the total size. If that exceeds a limit, it returns an error that points at `span`.
    fn add_size(&mut self, added: ExpandedSize, span: &Range<usize>) -> Result<()> {
        self.total_size.bytes += added.bytes;
        self.total_size.values += added.values;
        if self.total_size.bytes <= MAX_FILE_SIZE && self.total_size.values <= MAX_VALUES {
            return Ok(());
        }
        let max_size = show_size(MAX_FILE_SIZE);
        let message =
            format!("with its aliases expanded, the file passes {max_size} or {MAX_VALUES} values");
        Err(self.file.invalid(span.clone(), message).help(TOO_LARGE_HELP))
    }

    /// Reads the value that starts with `event`, including everything that is nested in it.
    fn read_node(&mut self, event: Event, depth: usize) -> Result<Node> {
        let span = self.events.span_of(&event);
        if depth > MAX_DEPTH {
            let message = format!("values are nested more than {MAX_DEPTH} deep");
            return Err(self.file.invalid(span, message));
        }
        let size_before = self.total_size;
        self.add_size(ExpandedSize { bytes: 0, values: 1 }, &span)?;
        let (anchor, content) = match event.data {
            EventData::Scalar { anchor, tag, value, style, .. } => {
                self.add_size(ExpandedSize { bytes: value.len() as u64, values: 0 }, &span)?;
                let content = if style == ScalarStyle::Plain {
                    let has_stray_markup =
                        self.has_stray_markup(tag.as_deref(), anchor.as_deref(), span.end);
                    NodeContent::Plain { text: value, has_stray_markup }
                } else {
                    NodeContent::Quoted(value)
                };
                (anchor, content)
            }
            EventData::Alias { anchor } => (None, self.read_alias(&anchor, &span)?),
            EventData::SequenceStart { anchor, .. } => {
                self.forget_anchor(anchor.as_deref());
                (anchor, self.read_list(depth)?)
            }
            EventData::MappingStart { anchor, .. } => {
                self.forget_anchor(anchor.as_deref());
                (anchor, self.read_map(depth)?)
            }
            _ => return Err(self.file.invalid(span, "invalid YAML: expected a value")),
        };
        let node = Node { span, content };
        if let Some(anchor) = anchor {
            let size = ExpandedSize {
                bytes: self.total_size.bytes - size_before.bytes,
                values: self.total_size.values - size_before.values,
            };
            self.anchors.insert(anchor, AnchoredNode { node: Arc::new(node.clone()), size });
        }
        Ok(node)
    }

    /// Returns whether the scalar that ends at offset `end` has a custom tag, or an anchor that no
    /// later alias refers to.
    fn has_stray_markup(&self, tag: Option<&str>, anchor: Option<&str>, end: usize) -> bool {
        let is_custom = |tag: &str| !tag.starts_with("tag:yaml.org");
        let is_unused = |anchor: &str| {
            let last_aliases = self.last_aliases.get_or_init(|| last_aliases(&self.file.text));
            last_aliases.get(anchor).is_none_or(|&offset| offset < end)
        };
        tag.is_some_and(is_custom) || anchor.is_some_and(is_unused)
    }

    /// Forgets any earlier anchor of this name when a list or a map starts. An alias to the name
    /// from inside is then an error, so a value cannot contain itself.
    fn forget_anchor(&mut self, anchor: Option<&str>) {
        if let Some(anchor) = anchor {
            self.anchors.remove(anchor);
        }
    }

    fn read_alias(&mut self, anchor: &str, span: &Range<usize>) -> Result<NodeContent> {
        let Some(target) = self.anchors.get(anchor).cloned() else {
            let message = format!("`*{anchor}` is an alias, but no `&{anchor}` comes before it");
            let error = self.file.invalid(span.clone(), message);
            return Err(error.help("put text that starts with `*` in quotes, or below a `|`"));
        };
        self.add_size(target.size, span)?;
        Ok(NodeContent::Alias(target.node))
    }

    fn read_list(&mut self, depth: usize) -> Result<NodeContent> {
        let mut items = Vec::new();
        loop {
            let event = self.events.next_event()?;
            if matches!(event.data, EventData::SequenceEnd) {
                return Ok(NodeContent::List(items));
            }
            items.push(self.read_node(event, depth + 1)?);
        }
    }

    fn read_map(&mut self, depth: usize) -> Result<NodeContent> {
        let mut entries = Vec::new();
        let mut seen_keys = HashSet::new();
        loop {
            let key_event = self.events.next_event()?;
            let key_span = self.events.span_of(&key_event);
            let key = match &key_event.data {
                EventData::MappingEnd => return Ok(NodeContent::Map(entries)),
                EventData::Scalar { value, .. } => value.clone(),
                _ => return Err(self.file.invalid(key_span, "a key must be plain text")),
            };
            let is_duplicate = !seen_keys.insert(key.clone());
            if is_duplicate && self.duplicate_keys == DuplicateKeys::Reject {
                let error = self.file.invalid(key_span, format!("the key `{key}` is repeated"));
                let help = "remove one of the two; each new item of a list starts with `- `";
                return Err(error.help(help));
            }
            // The key's node is not kept, but it counts towards the limits and may have an anchor.
            self.read_node(key_event, depth + 1)?;
            let value_event = self.events.next_event()?;
            entries.push((key, self.read_node(value_event, depth + 1)?));
        }
    }
}
