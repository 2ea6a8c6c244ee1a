//! Turns a formula in LaTeX into MathML.
//!
//! The converter's output is not trusted: it copies some arguments unescaped, such as that of
//! `\operatorname`, and it writes `style` attributes, which the server's pages forbid. So its output
//! is parsed, and only known elements and attributes are written out again.

use std::fmt::Write;
use std::panic::catch_unwind;

use math_core::{LatexToMathML, MathDisplay};
use roxmltree::{Document, Node};

use super::escaping::escaped;

const MAX_SOURCE_BYTES: usize = 4096;
const MAX_DEPTH: usize = 50;
/// Browsers do not break a `math` element, so a long formula is split into parts of this many nodes
/// or more.
const PART_NODES: usize = 6;

const ELEMENTS: &str = "mi mn mo mtext mspace mrow mfrac msqrt mroot mstyle mpadded mphantom \
    msub msup msubsup munder mover munderover mmultiscripts mprescripts mtable mtr mtd b i code";
const ATTRIBUTES: &str = "displaystyle scriptlevel mathvariant stretchy symmetric largeop \
    movablelimits form lspace rspace minsize maxsize accent accentunder linethickness width height \
    depth voffset columnspan";

/// The first of each pair is not known to the converter.
const SYNONYMS: [(&str, &str); 5] = [
    ("\\mbox{", "\\text{"),
    ("\\hbox{", "\\text{"),
    ("\\t{", "\\texttt{"),
    ("\\emph{", "\\textit{"),
    ("\\ensuremath{", "{"),
];

/// Returns one or more `math` elements, between which a line may break. The error says what is wrong
/// with the formula.
pub fn to_mathml(source: &str, is_block: bool) -> Result<Vec<String>, String> {
    if source.len() > MAX_SOURCE_BYTES {
        return Err(format!("it has more than {MAX_SOURCE_BYTES} bytes"));
    }
    let source = SYNONYMS.iter().fold(source.to_owned(), |text, (old, new)| text.replace(old, new));
    let source = lift_formulas_out_of_text(&source);
    let display = if is_block { MathDisplay::Block } else { MathDisplay::Inline };
    let converted =
        catch_unwind(|| LatexToMathML::default().convert_with_local_state(&source, display));
    let converted = converted.map_err(|_| "it cannot be converted")?;
    let mathml = converted.map_err(|error| error.to_string())?.mathml;
    let document = Document::parse(&mathml).map_err(|_| "it holds text that cannot be set")?;
    let start = if is_block { "<math display=\"block\">" } else { "<math>" };
    let nodes: Vec<Node> = document.root_element().children().collect();
    let mut parts = Vec::new();
    let mut part = start.to_owned();
    let mut part_start = 0;
    for (index, &node) in nodes.iter().enumerate() {
        let is_far_from_ends = index - part_start >= PART_NODES && nodes.len() - index > PART_NODES;
        if let Some(operator) = breaking_operator(node).filter(|_| is_far_from_ends && !is_block) {
            _ = write!(part, "<mo form=\"infix\">{}</mo></math>", escaped(operator));
            parts.push(std::mem::replace(&mut part, start.into()));
            part_start = index + 1;
        } else {
            write_clean(&mut part, node, 0)?;
        }
    }
    parts.push(part + "</math>");
    Ok(parts)
}

/// Returns the operator that `node` is, if a line may end with it. A sign has attributes.
fn breaking_operator<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    let is_plain_operator = node.has_tag_name("mo") && node.attributes().len() == 0;
    node.text()
        .filter(|text| is_plain_operator && "= < > ≤ ≥ ≠ + − ,".split(' ').any(|it| it == *text))
}

/// Rewrites `\text{if $x$ is odd}` as `\text{if }x\text{ is odd}`, which the converter needs.
fn lift_formulas_out_of_text(source: &str) -> String {
    let mut lifted = String::new();
    let mut is_in_inner_formula = false;
    for piece in source.split_inclusive('$') {
        match piece.strip_suffix('$') {
            Some(before) if !before.ends_with('\\') => {
                lifted.extend([before, if is_in_inner_formula { "\\text{" } else { "}" }]);
                is_in_inner_formula = !is_in_inner_formula;
            }
            _ => lifted.push_str(piece),
        }
    }
    lifted
}

fn write_clean(out: &mut String, node: Node, depth: usize) -> Result<(), String> {
    if depth > MAX_DEPTH {
        return Err("it is nested too deeply".into());
    }
    if node.is_text() {
        out.push_str(&escaped(node.text().unwrap_or_default()));
    }
    let is_listed = |list: &str, name| list.split_ascii_whitespace().any(|known| known == name);
    let name = Some(node.tag_name().name()).filter(|name| is_listed(ELEMENTS, *name));
    if let Some(name) = name {
        _ = write!(out, "<{name}");
        for attribute in node.attributes().filter(|it| is_listed(ATTRIBUTES, it.name())) {
            _ = write!(out, " {}=\"{}\"", attribute.name(), escaped(attribute.value()));
        }
        let style = node.attribute("style").unwrap_or_default();
        if style.contains("text-align: left") {
            out.push_str(" class=\"to-left\"");
        } else if style.contains("text-align: right") {
            out.push_str(" class=\"to-right\"");
        }
        out.push('>');
    } else if node.has_tag_name("menclose") {
        // Without its line or its box, the content could mean something else.
        return Err("browsers cannot draw it".into());
    }
    for child in node.children() {
        write_clean(out, child, depth + 1)?;
    }
    if let Some(name) = name {
        _ = write!(out, "</{name}>");
    }
    Ok(())
}
