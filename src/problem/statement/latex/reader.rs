//! Reads the text between LaTeX commands, and keeps track of groups, lists and tables. It does not
//! recurse, so that no nesting can overflow the stack.

use super::captions::CaptionNumbers;
use super::scanner::Scanner;
use crate::problem::statement::document::{Alignment, Builder, Element, Node};

const SPECIAL_CHARACTERS: [char; 13] =
    ['\\', '{', '}', ']', '$', '&', '~', '\n', '-', '`', '\'', '<', '>'];

/// The longer of two that start alike comes first.
const LIGATURES: [(&str, &str); 8] = [
    ("---", "—"),
    ("--", "–"),
    ("``", "“"),
    ("''", "”"),
    ("`", "‘"),
    ("'", "’"),
    ("<<", "«"),
    (">>", "»"),
];

/// A group or an environment that has been opened and not closed.
struct Scope {
    kind: ScopeKind,
    /// The builder's depth before it.
    depth: usize,
}

#[derive(PartialEq)]
pub enum ScopeKind {
    Group,
    /// A group that is shown in parentheses.
    Footnote,
    /// The label of an item, in brackets.
    Label,
    Environment,
    List,
    Table {
        alignments: Vec<Alignment>,
        column: usize,
    },
}

pub struct Reader<'a> {
    pub builder: &'a mut Builder,
    pub scanner: Scanner<'a>,
    pub numbers: CaptionNumbers<'a>,
    scopes: Vec<Scope>,
}

impl<'a> Reader<'a> {
    pub fn new(builder: &'a mut Builder, text: &'a str) -> Self {
        let numbers = CaptionNumbers::of(text);
        Self { builder, scanner: Scanner(text), numbers, scopes: Vec::new() }
    }

    /// Adds everything before the next command, and returns the name of that command.
    pub fn read_to_command(&mut self) -> Option<&'a str> {
        while !self.scanner.0.is_empty() && !self.builder.is_full() {
            let plain = self.scanner.take_before(&SPECIAL_CHARACTERS);
            if !plain.is_empty() {
                self.builder.add_text(plain);
            } else if self.scanner.skip("\\") {
                return Some(self.scanner.take_command());
            } else {
                self.read_special_character();
            }
        }
        None
    }

    fn read_special_character(&mut self) {
        // What a program must print is often set as code, and has to stay as it is.
        if !self.builder.is_inside(&Element::Code)
            && let Some((_, ligature)) =
                LIGATURES.iter().find(|(typed, _)| self.scanner.skip(typed))
        {
            return self.builder.add_text(ligature);
        }
        let kind = self.scopes.last().map(|scope| &scope.kind);
        match self.scanner.take_character() {
            "{" => self.open_scope(ScopeKind::Group, None),
            "}" if matches!(kind, Some(ScopeKind::Group | ScopeKind::Footnote)) => {
                self.close_scope();
            }
            "}" => {}
            "]" if kind == Some(&ScopeKind::Label) => self.close_scope(),
            "$" if self.scanner.skip("$") => self.read_formula("$$", true),
            "$" => self.read_formula("$", false),
            "&" if self.is_in_table() => self.start_cell(),
            "`" => self.builder.add_text("'"),
            "~" => self.builder.add_text("\u{a0}"),
            "\n" => {
                let rest = self.scanner.0.trim_ascii_start();
                if self.scanner.take(self.scanner.0.len() - rest.len()).contains('\n') {
                    self.builder.add(Node::ParagraphBreak);
                } else {
                    self.builder.add_text("\n");
                }
            }
            other => self.builder.add_text(other),
        }
    }

    pub fn read_formula(&mut self, end: &str, is_block: bool) {
        let source = self.scanner.take_balanced(end).into();
        self.builder.add(Node::Formula { source, is_block });
    }

    /// Opens a scope, and an element that ends with it.
    pub fn open_scope(&mut self, kind: ScopeKind, element: Option<Element>) {
        self.scopes.push(Scope { kind, depth: self.builder.depth() });
        if let Some(element) = element {
            self.builder.open(element);
        }
    }

    /// Makes the next argument the content of `element`.
    pub fn open_argument(&mut self, element: Element) {
        self.scanner.skip_spaces();
        if self.scanner.skip("{") {
            self.open_scope(ScopeKind::Group, Some(element));
        }
    }

    pub fn close_scope(&mut self) {
        let Some(scope) = self.scopes.pop() else { return };
        self.builder.close_to(scope.depth);
        match scope.kind {
            ScopeKind::Footnote => self.builder.add_text(")"),
            ScopeKind::Label => self.builder.add_text(" "),
            _ => {}
        }
    }

    /// Closes the innermost environment, and any groups that were left open in it.
    pub fn close_environment(&mut self) {
        while let Some(Scope { kind, .. }) = self.scopes.last() {
            let is_group =
                matches!(kind, ScopeKind::Group | ScopeKind::Footnote | ScopeKind::Label);
            self.close_scope();
            if !is_group {
                break;
            }
        }
    }

    pub fn start_item(&mut self) {
        match self.scopes.last() {
            Some(&Scope { kind: ScopeKind::List, depth }) => {
                self.builder.close_to(depth + 1);
                self.builder.open(Element::Item);
            }
            _ => self.builder.add(Node::ParagraphBreak),
        }
        self.scanner.skip_spaces();
        if self.scanner.skip("[") {
            self.open_scope(ScopeKind::Label, Some(Element::Strong));
        }
    }

    pub fn is_in_table(&self) -> bool {
        matches!(self.scopes.last(), Some(Scope { kind: ScopeKind::Table { .. }, .. }))
    }

    pub fn start_row(&mut self) {
        if let Some(Scope { kind: ScopeKind::Table { column, .. }, depth }) = self.scopes.last_mut()
        {
            *column = 0;
            self.builder.close_to(*depth + 1);
            self.builder.open(Element::Row);
            self.start_cell();
        }
    }

    fn start_cell(&mut self) {
        if let Some(Scope { kind: ScopeKind::Table { alignments, column }, depth }) =
            self.scopes.last_mut()
        {
            let alignment = alignments.get(*column).copied().unwrap_or_default();
            *column += 1;
            self.builder.close_to(*depth + 2);
            self.builder.open(Element::Cell { is_heading: false, alignment, columns: 1 });
        }
    }

    /// Makes the current cell span `columns` columns.
    pub fn widen_cell(&mut self, columns: u8, alignment: Alignment) {
        if let Some(Scope { kind: ScopeKind::Table { column, .. }, .. }) = self.scopes.last_mut()
            && let Some(cell @ Element::Cell { .. }) = self.builder.innermost()
        {
            *column += usize::from(columns.saturating_sub(1));
            *cell = Element::Cell { is_heading: false, alignment, columns };
        }
    }
}
