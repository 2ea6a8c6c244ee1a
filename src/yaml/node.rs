//! A value in the outline of a YAML file, with its position and the way in which it was written.

use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub struct Node {
    /// The value's byte offsets in the file. For a list or a map, they only mark where it starts.
    pub span: Range<usize>,
    pub(super) content: NodeContent,
}

#[derive(Clone, Debug, Default)]
pub(super) enum NodeContent {
    /// The root of a file that has no value in it.
    #[default]
    Empty,
    /// Text without quotes.
    Plain {
        text: String,
        /// Whether the text follows a custom `!tag`, or an `&anchor` that nothing refers to. The
        /// author probably meant that to be part of the text.
        has_stray_markup: bool,
    },
    /// Text in quotes, or in a `|` or `>` block.
    Quoted(String),
    /// An `*alias`, with the node that it refers to.
    Alias(Arc<Node>),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

impl Node {
    /// Returns the value of `key`, if this is a map that has the key. If the key is repeated, its
    /// last value is returned.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().iter().rfind(|(name, _)| name == key).map(|(_, node)| node)
    }

    /// Returns the node that a message about `key` should point at: the key's value if there is
    /// one, or else this node.
    pub fn key(&self, key: &str) -> &Node {
        self.get(key).unwrap_or(self)
    }

    /// Returns the node that a message about a list item should point at: the item if there is one,
    /// or else this node.
    pub fn item(&self, index: usize) -> &Node {
        self.items().get(index).unwrap_or(self)
    }

    /// Returns the keys and the values of a map. Any other node has none.
    pub fn entries(&self) -> &[(String, Node)] {
        match &self.content {
            NodeContent::Map(entries) => entries,
            _ => &[],
        }
    }

    /// Returns the items of a list. Any other node has none.
    pub fn items(&self) -> &[Node] {
        match &self.content {
            NodeContent::List(items) => items,
            _ => &[],
        }
    }

    pub fn is_map(&self) -> bool {
        matches!(self.content, NodeContent::Map(_))
    }

    /// Returns the node that this alias refers to, or this node if it is not an alias.
    pub(super) fn resolve_alias(&self) -> &Node {
        match &self.content {
            NodeContent::Alias(target) => target,
            _ => self,
        }
    }

    /// Returns the text of a scalar. A number or a boolean keeps the spelling that was typed.
    pub fn text(&self) -> Option<&str> {
        match &self.content {
            NodeContent::Plain { text, .. } | NodeContent::Quoted(text) => Some(text),
            _ => None,
        }
    }

    pub(super) fn is_null(&self) -> bool {
        match &self.content {
            NodeContent::Empty => true,
            NodeContent::Plain { text, .. } => {
                matches!(text.as_str(), "" | "~" | "null" | "Null" | "NULL")
            }
            _ => false,
        }
    }
}
