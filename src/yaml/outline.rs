//! The shape of a YAML file with the position of every value, built within limits.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use libyaml_safer::{Event, EventData, Parser, ScalarStyle};

use super::LARGEST_FILE;
use crate::model::units::show_size;
use crate::model::{Error, Location, Result};

const DEEPEST: usize = 32;
const MOST_VALUES: u64 = 1_000_000;

#[derive(Clone, Debug, Default)]
pub struct Node {
    /// Byte offsets into the file.
    pub span: Range<usize>,
    kind: Kind,
}

#[derive(Clone, Debug, Default)]
enum Kind {
    /// The file is empty.
    #[default]
    Nothing,
    Plain {
        text: String,
        /// It has a tag, or an anchor that nothing refers to.
        marked: bool,
    },
    /// Text in quotes, or a block.
    Quoted(String),
    Alias(Arc<Node>),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

impl Node {
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().iter().rfind(|(name, _)| name == key).map(|(_, node)| node)
    }

    pub fn entries(&self) -> &[(String, Node)] {
        if let Kind::Map(entries) = &self.kind { entries } else { &[] }
    }

    /// What an alias stands for, or else this node.
    pub(super) fn resolved(&self) -> &Node {
        if let Kind::Alias(target) = &self.kind { target } else { self }
    }

    /// A scalar, as it was typed.
    pub(super) fn text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Plain { text, .. } | Kind::Quoted(text) => Some(text),
            _ => None,
        }
    }

    pub(super) fn is_null(&self) -> bool {
        match &self.kind {
            Kind::Plain { text, .. } => ["", "~", "null", "Null", "NULL"].contains(&&**text),
            other => matches!(other, Kind::Nothing),
        }
    }

    /// The value of `key`, or failing that this node, which is the next best place to point at.
    pub fn key(&self, key: &str) -> &Node {
        self.get(key).unwrap_or(self)
    }

    /// Like `key`, for a list.
    pub fn item(&self, index: usize) -> &Node {
        self.items().get(index).unwrap_or(self)
    }

    pub fn items(&self) -> &[Node] {
        if let Kind::List(items) = &self.kind { items } else { &[] }
    }

    pub fn is_map(&self) -> bool {
        matches!(self.kind, Kind::Map(_))
    }

    /// How YAML changes this text, if it does.
    pub(super) fn mangling(&self, text: &str) -> Option<&'static str> {
        let marked = match self.kind {
            Kind::Plain { marked, .. } => marked,
            Kind::Nothing | Kind::Quoted(_) | Kind::Alias(_) => return None,
            Kind::List(_) | Kind::Map(_) => return Some("YAML reads this text as a list or a map"),
        };
        let (typed, after) = (&text[self.span.clone()], &text[self.span.end..]);
        let is_cut = |line: &str| {
            line.trim_start().strip_prefix('#').is_some_and(|rest| !rest.starts_with(' '))
        };
        let indent = |line: &str| line.len() - line.trim_start_matches([' ', '-']).len();
        let own_line = text[..self.span.start].rsplit('\n').next().unwrap_or_default();
        let mut lines = after.split('\n');
        let same_line = lines.next().unwrap_or_default();
        // Text that starts on a line of its own has its further rows at its own depth.
        let depth = indent(own_line) + usize::from(!own_line.trim().is_empty());
        let mut below =
            lines.take_while(|line| indent(line) >= depth && line.trim_start().starts_with('#'));
        if marked {
            Some("YAML reads the `!` or `&` at the start of this text as markup")
        } else if typed.contains(['\n', '\u{85}', '\u{2028}', '\u{2029}']) {
            Some("YAML joins the lines of unquoted text into one")
        } else if is_cut(same_line) || below.any(is_cut) {
            Some("YAML cuts unquoted text at a `#`")
        } else if typed.is_empty() || own_line.trim().is_empty() {
            // Rows that start with `#` may also come before the first that YAML keeps.
            let mut above = text[..self.span.start].rsplit('\n').skip(1);
            let cut = !typed.is_empty() && above.next().is_some_and(is_cut);
            cut.then_some("YAML drops unquoted lines that start with `#`")
        } else {
            None
        }
    }
}

/// What to do with a key that a map has twice.
#[derive(Clone, Copy, PartialEq)]
pub enum Repeats {
    Refuse,
    /// As the tools do that other formats' packages were made with.
    LastWins,
}

pub fn build(path: &Path, text: &str, repeats: Repeats) -> Result<Node> {
    let mut parser = Parser::new();
    parser.set_input(text.as_bytes());
    let mut builder =
        Builder { path, text, parser, repeats, loaded: Size::default(), anchors: HashMap::new() };
    let mut root = None;
    loop {
        let event = builder.next()?;
        match event.data {
            EventData::StreamEnd => return Ok(root.unwrap_or_default()),
            EventData::DocumentStart { .. } if root.is_some() => {
                let error = builder.invalid(span(&event), "the file has a second YAML document");
                return Err(error.help("remove this `---`, or indent it if it is part of a test"));
            }
            EventData::StreamStart { .. }
            | EventData::DocumentStart { .. }
            | EventData::DocumentEnd { .. } => {}
            _ => root = Some(builder.node(event, 0)?),
        }
    }
}

fn span(event: &Event) -> Range<usize> {
    event.start_mark.index as usize..event.end_mark.index as usize
}

/// What loading takes, with aliases expanded.
#[derive(Clone, Copy, Default)]
struct Size {
    bytes: u64,
    values: u64,
}

struct Builder<'a> {
    path: &'a Path,
    text: &'a str,
    parser: Parser<&'a [u8]>,
    repeats: Repeats,
    loaded: Size,
    anchors: HashMap<String, (Size, Arc<Node>)>,
}

impl Builder<'_> {
    fn invalid(&self, span: Range<usize>, message: impl Into<String>) -> Error {
        Error::invalid(message).at(Location::within(self.path, self.text, span))
    }

    fn next(&mut self) -> Result<Event> {
        self.parser.parse().map_err(|error| {
            let unreadable = self.text.find(|c: char| c.is_control() && !matches!(c, '\t' | '\n' | '\u{85}'));
            let unclosed = error.context_mark().filter(|_| {
                error.problem().contains("end of stream") || error.problem().contains("expected ':'")
            });
            let mark = unclosed.or(error.problem_mark());
            let at = mark.map(|mark| mark.index as usize).or(unreadable).unwrap_or(0);
            let location = Location::within(self.path, self.text, at..at + 1);
            let (line, above) = (&location.line_text, self.text.lines().nth(location.line.saturating_sub(2)));
            let opens_block = |line: &str| line.trim_end().trim_end_matches(['-', '+']).ends_with('|');
            let help = if line.trim_start_matches(' ').starts_with('\t') {
                "indent with spaces; YAML allows no tabs there"
            } else if [line, above.unwrap_or_default()].iter().any(|line| line.contains('\u{a0}')) {
                "this line or the one above has a no-break space; use plain spaces"
            } else if location.line.checked_sub(3).and_then(|line| self.text.lines().nth(line)).is_some_and(opens_block) {
                "if the first line below `|` starts with spaces of its own, write `|2`"
            } else {
                "check the indentation and the brackets; text with special characters goes in quotes, or below a `|`"
            };
            Error::invalid(format!("invalid YAML: {}", error.problem())).at(location).help(help)
        })
    }

    fn load(&mut self, more: Size, span: &Range<usize>) -> Result<()> {
        self.loaded.bytes += more.bytes;
        self.loaded.values += more.values;
        if self.loaded.bytes <= LARGEST_FILE && self.loaded.values <= MOST_VALUES {
            return Ok(());
        }
        let size = show_size(LARGEST_FILE);
        let message =
            format!("with its aliases expanded, the file passes {size} or {MOST_VALUES} values");
        Err(self
            .invalid(span.clone(), message)
            .help("keep large tests in files, with `input_file` or `files`"))
    }

    fn node(&mut self, event: Event, depth: usize) -> Result<Node> {
        let (span, before) = (span(&event), self.loaded);
        if depth > DEEPEST {
            return Err(self.invalid(span, format!("values are nested more than {DEEPEST} deep")));
        }
        self.load(Size { bytes: 0, values: 1 }, &span)?;
        let (anchor, kind) = match event.data {
            EventData::Scalar { anchor, tag, value, style, .. } => {
                self.load(Size { bytes: value.len() as u64, values: 0 }, &span)?;
                let is_custom = tag.is_some_and(|tag| !tag.starts_with("tag:yaml.org"));
                let is_unused =
                    |anchor: &String| !self.text[span.end..].contains(&format!("*{anchor}"));
                let marked = is_custom || anchor.as_ref().is_some_and(is_unused);
                match style {
                    ScalarStyle::Plain => (anchor, Kind::Plain { text: value, marked }),
                    _ => (anchor, Kind::Quoted(value)),
                }
            }
            EventData::Alias { anchor } => {
                let (size, target) = self.anchors.get(&anchor).cloned().ok_or_else(|| {
                    self.invalid(
                        span.clone(),
                        format!("`*{anchor}` is an alias, but no `&{anchor}` comes before it"),
                    )
                    .help("put text that starts with `*` in quotes, or below a `|`")
                })?;
                self.load(size, &span)?;
                (None, Kind::Alias(target))
            }
            EventData::SequenceStart { anchor, .. } => (self.reopen(anchor), self.list(depth)?),
            EventData::MappingStart { anchor, .. } => (self.reopen(anchor), self.map(depth)?),
            _ => return Err(self.invalid(span, "invalid YAML: expected a value")),
        };
        let node = Node { span, kind };
        if let Some(anchor) = anchor {
            let (bytes, values) =
                (self.loaded.bytes - before.bytes, self.loaded.values - before.values);
            self.anchors.insert(anchor, (Size { bytes, values }, node.clone().into()));
        }
        Ok(node)
    }

    /// Forgets an earlier anchor of this name, so that a value cannot contain itself.
    fn reopen(&mut self, anchor: Option<String>) -> Option<String> {
        anchor.inspect(|anchor| _ = self.anchors.remove(anchor))
    }

    fn list(&mut self, depth: usize) -> Result<Kind> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                Event { data: EventData::SequenceEnd, .. } => return Ok(Kind::List(items)),
                event => items.push(self.node(event, depth + 1)?),
            }
        }
    }

    fn map(&mut self, depth: usize) -> Result<Kind> {
        let (mut entries, mut seen) = (Vec::new(), HashSet::new());
        loop {
            let event = self.next()?;
            let name = match &event.data {
                EventData::MappingEnd => return Ok(Kind::Map(entries)),
                EventData::Scalar { value, .. } => value.clone(),
                _ => return Err(self.invalid(span(&event), "a key must be plain text")),
            };
            if !seen.insert(name.clone()) && self.repeats == Repeats::Refuse {
                let error = self.invalid(span(&event), format!("the key `{name}` is repeated"));
                return Err(
                    error.help("remove one of the two; each new item of a list starts with `- `")
                );
            }
            self.node(event, depth + 1)?;
            let value = self.next()?;
            entries.push((name, self.node(value, depth + 1)?));
        }
    }
}
