//! Bounds and conditions: their syntax and their values.

use std::ops::Range;

use super::Flaw;

/// Keeps the difference of any two values within `i128`.
const LARGEST: i128 = 10i128.pow(37);
/// Both parsing and evaluating recurse, at most this deep.
const MOST_PARTS: usize = 200;

#[derive(Clone, Debug)]
pub struct Expression {
    pub span: Range<usize>,
    node: Node,
}

#[derive(Clone, Debug)]
enum Node {
    Literal(i128),
    Field(usize),
    Apply(Operator, Box<[Expression; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    /// The outcomes that count as true: less, equal, greater.
    Compare([bool; 3]),
    And,
    Or,
}

const EQUAL: Operator = Operator::Compare([false, true, false]);

/// Longer symbols come before their own beginnings.
const COMPARISONS: [(&str, Operator); 7] = [
    ("<=", Operator::Compare([true, true, false])),
    (">=", Operator::Compare([false, true, true])),
    ("!=", Operator::Compare([true, false, true])),
    ("==", EQUAL),
    ("=", EQUAL),
    ("<", Operator::Compare([true, false, false])),
    (">", Operator::Compare([false, false, true])),
];

pub const KEYWORDS: [&str; 10] =
    ["and", "or", "not", "min", "max", "where", "repeat", "tree", "distinct", "sorted"];

impl Expression {
    pub fn literal(value: i128, span: Range<usize>) -> Self {
        Self { span, node: Node::Literal(value) }
    }

    fn apply(operator: Operator, left: Self, right: Self) -> Self {
        let span = left.span.start.min(right.span.start)..left.span.end.max(right.span.end);
        Self { span, node: Node::Apply(operator, Box::new([left, right])) }
    }

    fn is_condition(&self) -> bool {
        matches!(self.node, Node::Apply(Operator::Compare(_) | Operator::And | Operator::Or, _))
    }

    /// The fields that it names.
    pub fn fields(&self) -> Vec<usize> {
        match &self.node {
            Node::Literal(_) => Vec::new(),
            Node::Field(index) => vec![*index],
            Node::Apply(_, operands) => operands.iter().flat_map(Self::fields).collect(),
        }
    }

    /// `known` has the value of each field so far. A condition gives 1 or 0.
    pub fn evaluate(&self, known: &[i128]) -> Result<i128, Flaw> {
        let (operator, [left, right]) = match &self.node {
            Node::Literal(value) => return Ok(*value),
            Node::Field(index) => return Ok(known[*index]),
            Node::Apply(operator, operands) => (*operator, &**operands),
        };
        let left = left.evaluate(known)?;
        if operator == Operator::And && left == 0 || operator == Operator::Or && left != 0 {
            return Ok(left);
        }
        let right = right.evaluate(known)?;
        let flaw = |message: &str| Flaw::new(message, self.span.clone());
        let rounded_down =
            || left / right - i128::from(left % right != 0 && (left < 0) != (right < 0));
        let value = match operator {
            Operator::Divide | Operator::Remainder if right == 0 => {
                return Err(flaw("this divides by zero"));
            }
            Operator::Power if right < 0 => return Err(flaw("this has a negative exponent")),
            Operator::Add => left.checked_add(right),
            Operator::Subtract => left.checked_sub(right),
            Operator::Multiply => left.checked_mul(right),
            Operator::Divide => Some(rounded_down()),
            Operator::Remainder => Some(left - rounded_down() * right),
            Operator::Power => {
                u32::try_from(right).ok().and_then(|exponent| left.checked_pow(exponent))
            }
            Operator::Min => Some(left.min(right)),
            Operator::Max => Some(left.max(right)),
            Operator::Compare(accepted) => {
                Some(accepted[(left.cmp(&right) as i8 + 1) as usize].into())
            }
            Operator::And | Operator::Or => Some(right),
        };
        value.filter(|value| value.abs() <= LARGEST).ok_or_else(|| flaw("this passes 1e37"))
    }
}

/// Reads through one line of a declaration.
pub struct Cursor<'a> {
    text: &'a str,
    pub at: usize,
    end: usize,
    /// Spaces may come between the parts of an expression here.
    pub spaced: bool,
    parts: usize,
}

/// Gives the index of the field that a name means.
pub type Names<'a> = &'a dyn Fn(&str, Range<usize>) -> Result<usize, Flaw>;

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, line: Range<usize>) -> Self {
        Self { text, at: line.start, end: line.end, spaced: false, parts: 0 }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..self.end]
    }

    /// Tells whether there were any.
    pub fn skip_spaces(&mut self) -> bool {
        let spaces = self.rest().len() - self.rest().trim_start().len();
        self.at += spaces;
        spaces > 0
    }

    pub fn flaw(&self, message: impl Into<String>) -> Flaw {
        Flaw::new(message, self.at..self.at + self.rest().chars().next().map_or(0, char::len_utf8))
    }

    pub fn eat(&mut self, symbol: &str) -> bool {
        if self.spaced {
            self.skip_spaces();
        }
        let found = self.rest().starts_with(symbol);
        self.at += if found { symbol.len() } else { 0 };
        found
    }

    pub fn expect(&mut self, symbol: &str, purpose: &str) -> Result<(), Flaw> {
        if self.eat(symbol) {
            return Ok(());
        }
        let after_space =
            self.rest().starts_with(char::is_whitespace) && !self.rest().trim().is_empty();
        let remark = if after_space { "; a field has spaces only inside parentheses" } else { "" };
        Err(self.flaw(format!("expected `{symbol}` {purpose}{remark}")))
    }

    /// The name that comes next, which may be empty.
    pub fn peek_name(&self) -> &'a str {
        let rest = self.rest();
        let name =
            &rest[..rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len())];
        if name.starts_with(|c: char| c.is_ascii_digit()) { "" } else { name }
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        let before = self.at;
        self.skip_spaces();
        let found = self.peek_name() == keyword;
        self.at = if found { self.at + keyword.len() } else { before };
        found
    }

    pub fn with_spaces<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.spaced, true);
        let parsed = parse(self);
        self.spaced = before;
        parsed
    }

    pub fn number(&mut self, names: Names) -> Result<Expression, Flaw> {
        self.parts = 0;
        require(self.sum(names)?, false)
    }

    pub fn condition(&mut self, names: Names) -> Result<Expression, Flaw> {
        self.parts = 0;
        require(self.with_spaces(|cursor| cursor.joined("or", names))?, true)
    }

    fn joined(&mut self, keyword: &str, names: Names) -> Result<Expression, Flaw> {
        let operator = if keyword == "or" { Operator::Or } else { Operator::And };
        let part = |cursor: &mut Self| {
            if keyword == "or" { cursor.joined("and", names) } else { cursor.comparison(names) }
        };
        let mut whole = part(self)?;
        while self.eat_keyword(keyword) {
            whole = Expression::apply(operator, require(whole, true)?, require(part(self)?, true)?);
        }
        Ok(whole)
    }

    /// `a < b <= c` means both comparisons.
    fn comparison(&mut self, names: Names) -> Result<Expression, Flaw> {
        self.count_part()?;
        self.skip_spaces();
        let start = self.at;
        if self.eat_keyword("not") {
            let denied = require(self.comparison(names)?, true)?;
            return Ok(Expression::apply(EQUAL, Expression::literal(0, start..start), denied));
        }
        let (mut left, mut whole) = (self.sum(names)?, None);
        while let Some(&(_, operator)) = COMPARISONS.iter().find(|(symbol, _)| self.eat(symbol)) {
            let right = require(self.sum(names)?, false)?;
            let link = Expression::apply(operator, require(left, false)?, right.clone());
            whole = Some(
                whole.map_or(link.clone(), |before| Expression::apply(Operator::And, before, link)),
            );
            left = right;
        }
        Ok(whole.unwrap_or(left))
    }

    fn chain(
        &mut self,
        operators: &[(&str, Operator)],
        part: impl Fn(&mut Self) -> Result<Expression, Flaw>,
    ) -> Result<Expression, Flaw> {
        let mut whole = part(self)?;
        while let Some(&(_, operator)) = operators.iter().find(|(symbol, _)| self.eat(symbol)) {
            whole =
                Expression::apply(operator, require(whole, false)?, require(part(self)?, false)?);
        }
        Ok(whole)
    }

    fn sum(&mut self, names: Names) -> Result<Expression, Flaw> {
        let factors =
            [("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)];
        let product =
            |cursor: &mut Self| cursor.chain(&factors, |cursor| cursor.signed_power(names));
        self.chain(&[("+", Operator::Add), ("-", Operator::Subtract)], product)
    }

    /// `-2^3^2` is `-(2^(3^2))`.
    fn signed_power(&mut self, names: Names) -> Result<Expression, Flaw> {
        self.count_part()?;
        if self.eat("-") {
            let zero = Expression::literal(0, self.at - 1..self.at);
            return Ok(Expression::apply(
                Operator::Subtract,
                zero,
                require(self.signed_power(names)?, false)?,
            ));
        }
        let base = self.atom(names)?;
        if !self.eat("^") {
            return Ok(base);
        }
        Ok(Expression::apply(
            Operator::Power,
            require(base, false)?,
            require(self.signed_power(names)?, false)?,
        ))
    }

    fn atom(&mut self, names: Names) -> Result<Expression, Flaw> {
        let (start, name) = (self.at, self.peek_name());
        self.at += name.len();
        let node = match name {
            "" if self.eat("(") => self.with_spaces(|cursor| {
                let inner = cursor.joined("or", names)?;
                cursor.expect(")", "to close the parenthesis").map(|()| inner.node)
            })?,
            "" => Node::Literal(self.literal()?),
            "min" | "max" => self.with_spaces(|cursor| {
                cursor.expect("(", &format!("after `{name}`"))?;
                let operator = if name == "min" { Operator::Min } else { Operator::Max };
                let whole =
                    require(cursor.chain(&[(",", operator)], |cursor| cursor.sum(names))?, false)?;
                cursor.expect(")", &format!("to close `{name}(`")).map(|()| whole.node)
            })?,
            _ => Node::Field(names(name, start..self.at)?),
        };
        Ok(Expression { span: start..self.at, node })
    }

    /// `12`, `1_000`, `2e5` or `1.5e3`.
    fn literal(&mut self) -> Result<i128, Flaw> {
        let (start, rest) = (self.at, self.rest());
        let rest = &rest[..rest.find("..").unwrap_or(rest.len())];
        let typed = &rest[..rest
            .find(|c: char| !c.is_ascii_alphanumeric() && !"._".contains(c))
            .unwrap_or(rest.len())];
        if typed.is_empty() {
            let remark = if rest.starts_with(' ') {
                "; a field has spaces only inside parentheses"
            } else {
                ""
            };
            return Err(self.flaw(format!("expected a number or a name{remark}")));
        }
        self.at += typed.len();
        let value = || {
            let plain = typed.replace('_', "").to_lowercase();
            let (mantissa, exponent) = plain.split_once('e').unwrap_or((&plain, "0"));
            let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
            let exponent = exponent.parse::<u32>().ok()?.checked_sub(fraction.len() as u32)?;
            format!("{whole}{fraction}")
                .parse::<i128>()
                .ok()?
                .checked_mul(10i128.checked_pow(exponent)?)
        };
        let flaw = || Flaw::new(format!("`{typed}` is not an integer up to 1e37"), start..self.at);
        value().filter(|&value| value <= LARGEST).ok_or_else(flaw)
    }

    fn count_part(&mut self) -> Result<(), Flaw> {
        self.parts += 1;
        if self.parts > MOST_PARTS { Err(self.flaw("this expression is too long")) } else { Ok(()) }
    }
}

fn require(expression: Expression, condition: bool) -> Result<Expression, Flaw> {
    match (expression.is_condition(), condition) {
        (false, true) => {
            Err(Flaw::new("expected a comparison here, such as `x < y`", expression.span))
        }
        (true, false) => {
            Err(Flaw::new("expected a number here, not a comparison", expression.span))
        }
        _ => Ok(expression),
    }
}
