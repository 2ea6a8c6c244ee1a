//! Writes the program, one statement of the declaration after another.

use std::fmt::Write;
use std::ops::Range;

use super::expression::{
    ArrayUse, ELEMENT, ExpressionWriter, character_class, escaped, string_literal,
};
use crate::input_format::declaration::{Declaration, FieldType, FormatStatement, Graph};
use crate::input_format::error::FormatError;
use crate::input_format::expression::Expression;
use crate::input_format::groups::{add_condition, offset_of_next_condition};

const RUNTIME: &str = include_str!("runtime.py");
const INTRODUCTION: &str = r#"#!/usr/bin/env python3
"""An input validator, which ojudge has translated from the input format at the end of this file.

It reads an input on stdin, and exits with 42 if the input is valid and with 43 if it is not. An
argument that names a group adds the condition of that group. Other arguments are ignored, since
a package also passes on those that are meant for the submission.

A real number is held as an integer, multiplied by 10**decimals, and so are its bounds.
"""

"#;

/// `groups` holds the name and the `where` of each group that has one.
pub fn validator(
    declaration: &Declaration,
    groups: &[(&str, &str)],
) -> Result<String, FormatError> {
    let mut restricted = declaration.clone();
    let mut group_offsets = Vec::new();
    for &(name, condition) in groups {
        group_offsets.push((offset_of_next_condition(&restricted), name));
        add_condition(&mut restricted, condition)?;
    }
    let mut writer = ProgramWriter {
        declaration: &restricted,
        expressions: ExpressionWriter::new(&restricted),
        group_offsets,
        code: format!("{INTRODUCTION}{RUNTIME}\n\n"),
        depth: 0,
    };
    writer.line("# The input format:");
    for line in declaration.text.lines().filter(|line| !line.trim().is_empty()) {
        writer.line(&format!("#   {}", escaped(line.trim_end())));
    }
    writer.indented("def read_input(reader: Reader, groups: list[str]) -> None:", |writer| {
        let is_sum = |&field: &usize| restricted.fields[field].field_type.interval().is_none();
        writer.start_sums((0..restricted.fields.len()).filter(is_sum));
        writer.block(&restricted.statements);
    });
    Ok(writer.code + "\n\nif __name__ == \"__main__\":\n    main(read_input)\n")
}

struct ProgramWriter<'a> {
    declaration: &'a Declaration,
    expressions: ExpressionWriter<'a>,
    /// Where the condition of each group starts in the declaration's text, and the group's name.
    group_offsets: Vec<(usize, &'a str)>,
    code: String,
    depth: usize,
}

impl<'a> ProgramWriter<'a> {
    fn line(&mut self, line: &str) {
        _ = writeln!(self.code, "{}{line}", "    ".repeat(self.depth));
    }

    fn indented(&mut self, head: &str, write_body: impl FnOnce(&mut Self)) {
        self.line(head);
        self.depth += 1;
        write_body(self);
        self.depth -= 1;
    }

    /// Returns the group in whose condition `expression` is, if it is in one.
    fn group_of(&self, expression: &Expression) -> Option<&'a str> {
        let mut groups = self.group_offsets.iter();
        groups.rfind(|(offset, _)| *offset <= expression.span.start).map(|(_, name)| *name)
    }

    /// Writes code that runs only if `expression` applies, which depends on the program's arguments.
    fn if_it_applies(&mut self, expression: &Expression, write: impl FnOnce(&mut Self)) {
        match self.group_of(expression) {
            Some(name) => self.indented(&format!("if {} in groups:", string_literal(name)), write),
            None => write(self),
        }
    }

    fn code_of(&self, expression: &Expression) -> String {
        self.expressions.code(expression, ArrayUse::Element)
    }

    fn block(&mut self, statements: &[FormatStatement]) {
        for statement in statements {
            match statement {
                FormatStatement::Line { fields, condition } => {
                    self.line("reader.start_line()");
                    self.rest_of_line(fields.clone(), condition.as_ref());
                }
                FormatStatement::Repeat { times, body } => {
                    let head = format!("for _ in reader.repeat({}):", self.code_of(times));
                    self.indented(&head, |writer| writer.block(body));
                }
                FormatStatement::Graph(graph) => {
                    let head = format!("for _ in reader.{}:", self.graph_call(graph));
                    self.indented(&head, |writer| {
                        writer.rest_of_line(graph.fields.clone(), graph.condition.as_ref());
                    });
                }
                FormatStatement::Where { sums, condition } => {
                    self.if_it_applies(condition, |writer| writer.require(condition));
                    // Only a `where` in a block is reached again.
                    if self.depth > 1 {
                        self.start_sums(sums.clone());
                    }
                }
            }
        }
    }

    fn start_sums(&mut self, sums: impl IntoIterator<Item = usize>) {
        for sum in sums {
            let name = escaped(&self.declaration.fields[sum].name);
            self.line(&format!("{} = 0  # {name}", self.expressions.variable(sum)));
        }
    }

    fn graph_call(&self, graph: &Graph) -> String {
        let mut arguments = vec![self.code_of(&graph.vertices)];
        arguments.extend(graph.edges.as_ref().map(|edges| self.code_of(edges)));
        if graph.first_vertex != 1 {
            arguments.push(format!("first={}", graph.first_vertex));
        }
        if !graph.is_tree() {
            let properties = graph.properties;
            arguments.extend(flags([
                ("simple", properties.simple),
                ("connected", properties.connected),
                ("directed", properties.directed),
                ("acyclic", properties.acyclic),
            ]));
        }
        format!("{}({})", graph.noun(), arguments.join(", "))
    }

    fn rest_of_line(&mut self, fields: Range<usize>, condition: Option<&Expression>) {
        for field in fields.clone() {
            self.field(field);
        }
        self.line("reader.end_line()");
        if let Some(condition) = condition {
            self.require(condition);
        }
        let declared = &self.declaration.fields;
        for &sum in declared[fields].iter().flat_map(|field| &field.sums) {
            if let FieldType::Sum { term, .. } = &declared[sum].field_type {
                let total = self.expressions.variable(sum);
                let addend = self.expressions.code(term, ArrayUse::Total);
                let line = format!("{total} = checked({total} + {addend})");
                self.if_it_applies(term, |writer| writer.line(&line));
            }
        }
    }

    fn field(&mut self, index: usize) {
        let field = &self.declaration.fields[index];
        let Some(interval) = field.field_type.interval() else { return };
        let name = string_literal(&field.name);
        let mut arguments = vec![name, self.code_of(&interval.low), self.code_of(&interval.high)];
        if field.decimals > 0 {
            arguments.push(format!("decimals={}", field.decimals));
        }
        let method = match &field.field_type {
            FieldType::Array { length, distinct, sorted, .. } => {
                arguments.insert(1, self.code_of(length));
                arguments.extend(flags([("distinct", *distinct), ("ascending", *sorted)]));
                "array"
            }
            FieldType::Word { alphabet, .. } => {
                arguments.push(string_literal(&character_class(alphabet)));
                "word"
            }
            FieldType::Number(_) | FieldType::Sum { .. } => "number",
        };
        let variable = self.expressions.variable(index);
        self.line(&format!("{variable} = reader.{method}({})", arguments.join(", ")));
        for condition in &field.conditions {
            self.if_it_applies(condition, |writer| {
                if let FieldType::Array { .. } = field.field_type {
                    let head = format!("for {ELEMENT} in {variable}:");
                    writer.indented(&head, |writer| writer.require(condition));
                } else {
                    writer.require(condition);
                }
            });
        }
    }

    fn require(&mut self, condition: &Expression) {
        let words: Vec<&str> = self.declaration.text_of(condition).split_whitespace().collect();
        let mut arguments = vec![self.code_of(condition), string_literal(&words.join(" "))];
        arguments.extend(self.group_of(condition).map(string_literal));
        self.line(&format!("require({})", arguments.join(", ")));
    }
}

/// Returns a keyword argument for each flag that is set.
fn flags<const N: usize>(flags: [(&str, bool); N]) -> impl Iterator<Item = String> {
    flags.into_iter().filter(|(_, is_set)| *is_set).map(|(name, _)| format!("{name}=True"))
}
