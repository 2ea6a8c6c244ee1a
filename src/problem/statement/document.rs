//! The structure of a statement's text, whatever markup it was written in.

use std::collections::BTreeSet;

/// An element that is nested deeper is left out, and its content stays.
const MAX_DEPTH: usize = 32;
/// A document ends after this many nodes.
const MAX_NODES: usize = 300_000;
const MAX_WARNINGS: usize = 20;

#[derive(Debug, PartialEq)]
pub enum Node {
    Element(Element, Vec<Node>),
    Text(String),
    /// A formula in LaTeX. A block has a line of its own.
    Formula {
        source: String,
        is_block: bool,
    },
    LineBreak,
    ParagraphBreak,
    Rule,
    NextSample,
    RemainingSamples,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Element {
    /// The lower the level, the more important the heading.
    Heading(u8),
    Quote,
    CodeBlock,
    /// Text whose lines and spaces are kept, and whose long lines are wrapped.
    PlainText,
    BulletList,
    /// It holds the first number.
    NumberedList(u64),
    Item,
    Table,
    Row,
    Cell {
        is_heading: bool,
        alignment: Alignment,
        columns: u8,
    },
    Centered,
    /// A figure that the text flows around.
    Illustration(Width),
    /// A caption or a footnote.
    Note,
    /// Its content describes it.
    Image {
        target: String,
        width: Width,
    },
    Link(String),
    Emphasis,
    Strong,
    Underline,
    Strikethrough,
    Subscript,
    Superscript,
    Code,
    Keyboard,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Alignment {
    #[default]
    Left,
    Center,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Width {
    Natural,
    /// In tenths of the width of the text, from 1 to 10.
    Tenths(u8),
    Pixels(u16),
}

impl Width {
    pub fn of_fraction(fraction: f64) -> Self {
        Self::Tenths(((fraction * 10.0).round() as u8).clamp(1, 10))
    }
}

pub struct Document {
    pub nodes: Vec<Node>,
    /// Whether the text was too long, so that its end is missing.
    pub is_cut: bool,
    pub warnings: BTreeSet<String>,
}

impl Document {
    /// Returns the images and the links.
    pub fn references(&self) -> Vec<&Element> {
        let mut found = Vec::new();
        let mut unvisited: Vec<&Node> = self.nodes.iter().rev().collect();
        while let Some(node) = unvisited.pop() {
            let Node::Element(element, children) = node else { continue };
            if matches!(element, Element::Image { .. } | Element::Link(_)) {
                found.push(element);
            }
            unvisited.extend(children.iter().rev());
        }
        found
    }
}

/// Returns the words of `nodes`, without their structure.
pub fn text_of(nodes: &[Node]) -> String {
    let text_of_node = |node: &Node| match node {
        Node::Element(_, children) => text_of(children),
        Node::Text(text) | Node::Formula { source: text, .. } => text.clone(),
        _ => "\n".into(),
    };
    nodes.iter().map(text_of_node).collect()
}

/// Builds a `Document` from front to back. Any sequence of calls gives a tree of bounded size.
#[derive(Default)]
pub struct Builder {
    top_level: Vec<Node>,
    /// The open elements with their content so far. The innermost comes last.
    open: Vec<(Element, Vec<Node>)>,
    node_count: usize,
    warnings: BTreeSet<String>,
}

impl Builder {
    /// Returns how many elements are open.
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn is_full(&self) -> bool {
        self.node_count >= MAX_NODES
    }

    pub fn is_inside(&self, element: &Element) -> bool {
        self.open.iter().any(|(open, _)| open == element)
    }

    pub fn open(&mut self, element: Element) {
        if self.depth() < MAX_DEPTH && !self.is_full() {
            self.node_count += 1;
            self.open.push((element, Vec::new()));
        }
    }

    /// Closes elements until no more than `depth` are open.
    pub fn close_to(&mut self, depth: usize) {
        while self.depth() > depth
            && let Some((element, children)) = self.open.pop()
        {
            self.content().push(Node::Element(element, children));
        }
    }

    /// Closes the innermost element of the same kind as `element`, if one is open.
    pub fn close(&mut self, element: &Element) {
        let kind = std::mem::discriminant(element);
        let is_same_kind = |(open, _): &(Element, _)| std::mem::discriminant(open) == kind;
        if let Some(depth) = self.open.iter().rposition(is_same_kind) {
            self.close_to(depth);
        }
    }

    pub fn innermost(&mut self) -> Option<&mut Element> {
        self.open.last_mut().map(|(element, _)| element)
    }

    pub fn add(&mut self, node: Node) {
        if !self.is_full() {
            self.node_count += 1;
            self.content().push(node);
        }
    }

    pub fn add_text(&mut self, text: &str) {
        let is_full = self.is_full();
        match self.content().last_mut() {
            Some(Node::Text(earlier)) if !is_full => earlier.push_str(text),
            _ => self.add(Node::Text(text.into())),
        }
    }

    /// Adds an element that holds only text.
    pub fn add_element(&mut self, element: Element, text: &str) {
        let depth = self.depth();
        self.open(element);
        self.add_text(text);
        self.close_to(depth);
    }

    pub fn warn(&mut self, warning: String) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.insert(warning);
        }
    }

    pub fn warn_of_unclosed(&mut self, opening: &str, closing: &str) {
        self.warn(format!(
            "the statement's `{opening}` has no `{closing}`, so all the rest is taken to be inside it"
        ));
    }

    pub fn finish(mut self) -> Document {
        self.close_to(0);
        Document { is_cut: self.is_full(), nodes: self.top_level, warnings: self.warnings }
    }

    fn content(&mut self) -> &mut Vec<Node> {
        self.open.last_mut().map_or(&mut self.top_level, |(_, children)| children)
    }
}
