//! What the layout of a statement needs to know about its nodes.

use crate::problem::statement::{Element, Node, text_of};

/// Removes a first heading that only repeats the title.
pub fn remove_title(nodes: &mut Vec<Node>, title: Option<&str>) {
    let Some(first) = nodes.iter().position(|node| !is_blank(node)) else { return };
    let plain = |text: &str| text.trim().to_lowercase().replace('’', "'");
    if let Node::Element(Element::Heading(_), words) = &nodes[first]
        && title.is_some_and(|title| plain(title) == plain(&text_of(words)))
    {
        nodes.remove(first);
    }
}

pub fn heading_level(node: &Node) -> Option<u8> {
    match node {
        Node::Element(Element::Heading(level), _) => Some(*level),
        Node::Element(_, children) => children.iter().filter_map(heading_level).min(),
        _ => None,
    }
}

pub fn is_blank(node: &Node) -> bool {
    match node {
        Node::Text(text) => text.trim_ascii().is_empty(),
        Node::ParagraphBreak | Node::LineBreak => true,
        Node::Element(Element::Image { .. }, _) => false,
        Node::Element(_, children) => children.iter().all(is_blank),
        _ => false,
    }
}

/// Returns whether a node can be part of a paragraph.
pub fn is_inline(node: &Node) -> bool {
    use Element::*;
    match node {
        Node::Text(_) | Node::Formula { .. } | Node::LineBreak => true,
        Node::Element(Image { .. }, _) => true,
        Node::Element(
            Link(_) | Emphasis | Strong | Underline | Strikethrough | Subscript | Superscript
            | Code | Keyboard,
            children,
        ) => children.iter().all(is_inline),
        _ => false,
    }
}
