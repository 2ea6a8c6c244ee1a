//! Translates names, texts and expressions into Python.

use std::fmt::Write;

use crate::input_format::declaration::{Bounds, Declaration, FieldType};
use crate::input_format::expression::{Expression, ExpressionNode, MAX_MAGNITUDE, Operator};
use crate::input_format::ranges::{ANY_NUMBER, estimate, estimate_interval};

/// Python's keywords, and the other names that the translation uses.
const RESERVED_NAMES: &str = "False None True and as assert async await break class continue def \
    del elif else except finally for from global if import in is lambda nonlocal not or pass raise \
    return try while with yield checked groups len max min power reader require sum";

/// The variable that holds each element of an array in turn.
pub const ELEMENT: &str = "_element";

/// How tightly Python code holds together, from the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Atom,
}

/// What an array stands for in an expression.
#[derive(Clone, Copy)]
pub enum ArrayUse {
    Element,
    Total,
}

pub struct ExpressionWriter<'a> {
    declaration: &'a Declaration,
    /// A range for each field that holds all its values. That of an array holds its total too.
    ranges: Vec<Bounds>,
}

impl<'a> ExpressionWriter<'a> {
    pub fn new(declaration: &'a Declaration) -> Self {
        let mut ranges = vec![ANY_NUMBER; declaration.fields.len()];
        for (index, field) in declaration.fields.iter().enumerate() {
            match &field.field_type {
                FieldType::Array { .. } if field.is_measured => {}
                other => {
                    let range = other.interval().map(|it| estimate_interval(it, &ranges));
                    ranges[index] = range.filter(|range| !range.is_empty()).unwrap_or(ANY_NUMBER);
                }
            }
        }
        Self { declaration, ranges }
    }

    /// Returns the variable of a field. It has the field's name if Python allows that. All the
    /// variables that are made up start with `_`.
    pub fn variable(&self, field: usize) -> String {
        let declared = &self.declaration.fields[field];
        let name = &declared.name;
        if let FieldType::Sum { .. } = declared.field_type {
            format!("_sum{field}")
        } else if !name.is_ascii()
            || name.starts_with('_')
            || RESERVED_NAMES.split_whitespace().any(|reserved| reserved == name)
        {
            format!("_field{field}")
        } else {
            name.clone()
        }
    }

    pub fn code(&self, expression: &Expression, arrays: ArrayUse) -> String {
        self.translate(expression, arrays).0
    }

    fn translate(&self, expression: &Expression, arrays: ArrayUse) -> (String, Precedence) {
        if expression.is_constant()
            && let Ok(value) = expression.evaluate(&[])
        {
            return (value.to_string(), Precedence::Atom);
        }
        let (operator, left, right) = match &expression.node {
            ExpressionNode::Literal(value) => return (value.to_string(), Precedence::Atom),
            ExpressionNode::Field(field) => return (self.value(*field, arrays), Precedence::Atom),
            ExpressionNode::Binary { operator, left, right } => (*operator, left, right),
        };
        let call = |function: &str| {
            let (left, right) = (self.code(left, arrays), self.code(right, arrays));
            (format!("{function}({left}, {right})"), Precedence::Atom)
        };
        let (symbol, precedence) = match operator {
            Operator::Min => return call("min"),
            Operator::Max => return call("max"),
            Operator::Power => return call("power"),
            // The parser turns `not x` into `0 == x`.
            Operator::Equal if right.is_condition() => {
                return (format!("not ({})", self.code(right, arrays)), Precedence::Comparison);
            }
            Operator::Add => ("+", Precedence::Sum),
            Operator::Subtract => ("-", Precedence::Sum),
            Operator::Multiply => ("*", Precedence::Product),
            Operator::Divide => ("//", Precedence::Product),
            Operator::Remainder => ("%", Precedence::Product),
            Operator::Less => ("<", Precedence::Comparison),
            Operator::LessOrEqual => ("<=", Precedence::Comparison),
            Operator::Equal => ("==", Precedence::Comparison),
            Operator::NotEqual => ("!=", Precedence::Comparison),
            Operator::GreaterOrEqual => (">=", Precedence::Comparison),
            Operator::Greater => (">", Precedence::Comparison),
            Operator::And => ("and", Precedence::And),
            Operator::Or => ("or", Precedence::Or),
        };
        let (left, left_precedence) = self.translate(left, arrays);
        let (right, right_precedence) = self.translate(right, arrays);
        let left = if left_precedence < precedence { format!("({left})") } else { left };
        let right = if right_precedence <= precedence { format!("({right})") } else { right };
        let code = format!("{left} {symbol} {right}");
        let range = estimate(expression, &self.ranges);
        let can_grow = matches!(operator, Operator::Add | Operator::Subtract | Operator::Multiply);
        if can_grow && (range.low <= -MAX_MAGNITUDE || range.high >= MAX_MAGNITUDE) {
            return (format!("checked({code})"), Precedence::Atom);
        }
        (code, precedence)
    }

    fn value(&self, field: usize, arrays: ArrayUse) -> String {
        let variable = self.variable(field);
        match (&self.declaration.fields[field].field_type, arrays) {
            (FieldType::Word { .. }, _) => format!("len({variable})"),
            (FieldType::Array { .. }, ArrayUse::Element) => ELEMENT.into(),
            (FieldType::Array { .. }, ArrayUse::Total) => format!("sum({variable})"),
            (FieldType::Number(_) | FieldType::Sum { .. }, _) => variable,
        }
    }
}

/// Returns `text` with a Python escape for every character that is not printable ASCII.
pub fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match u32::from(character) {
            0x20..=0x7e => escaped.push(character),
            code @ ..=0xffff => _ = write!(escaped, "\\u{code:04x}"),
            code => _ = write!(escaped, "\\U{code:08x}"),
        }
    }
    escaped
}

pub fn string_literal(text: &str) -> String {
    format!("\"{}\"", escaped(&text.replace('\\', "\\\\").replace('"', "\\\"")))
}

/// Returns the class of a regular expression that matches the characters of a sorted alphabet.
pub fn character_class(alphabet: &[char]) -> String {
    let literal = |character: char| {
        let escape = if character.is_ascii_punctuation() { "\\" } else { "" };
        format!("{escape}{character}")
    };
    let mut class = String::new();
    for run in alphabet.chunk_by(|&a, &b| u32::from(a) + 1 == u32::from(b)) {
        match *run {
            [first, _, .., last] => _ = write!(class, "{}-{}", literal(first), literal(last)),
            _ => class.extend(run.iter().copied().map(literal)),
        }
    }
    format!("[{class}]")
}
