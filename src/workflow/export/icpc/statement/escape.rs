//! Turns plain text and formulas into LaTeX that shows them.

pub fn escaped(text: &str) -> String {
    let mut latex = String::new();
    for character in text.chars() {
        match character {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => latex.extend(['\\', character]),
            // These would be taken for the optional argument of a command before them.
            '[' | ']' => latex.extend(['{', character, '}']),
            // Two of these in a row would be joined into one sign.
            '-' | '\'' | ',' if latex.ends_with(character) => latex.extend(['{', '}', character]),
            '\n' | '\t' | '\r' if latex.ends_with('\n') => {}
            '\n' => latex.push('\n'),
            _ if character.is_control() => latex.push(' '),
            _ => match command_for(character) {
                Some(command) => latex.push_str(command),
                None => latex.push(character),
            },
        }
    }
    latex
}

/// A formula is LaTeX already, but it was written for a browser. This escapes what would end it or
/// hide its end, and replaces the signs and commands that only browsers know.
pub fn formula(source: &str) -> String {
    let lines: Vec<&str> = source.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let source = lines.join("\n");
    let mut latex = String::new();
    let mut depth = 0;
    let mut characters = source.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\\' => {
                let mut name: String =
                    std::iter::from_fn(|| characters.next_if(char::is_ascii_alphabetic)).collect();
                if name.is_empty() {
                    name.push(characters.next().unwrap_or(' '));
                }
                match &*name {
                    "lt" => latex.push('<'),
                    "gt" => latex.push('>'),
                    _ => latex.push_str(&format!("\\{name}")),
                }
            }
            '%' => latex.push_str("\\%"),
            // Within braces, as in `\text{if $n$ is odd}`, it starts or ends an inner formula.
            '$' if depth == 0 => latex.push_str("\\$"),
            '{' | '}' => {
                depth += if character == '{' { 1 } else { -1 };
                latex.push(character);
            }
            _ => match formula_for(character) {
                Some(sign) => latex.push_str(&format!("{sign} ")),
                None => latex.push(character),
            },
        }
    }
    // Two dollar signs with nothing between them would start a displayed formula.
    if latex.is_empty() { "{}".into() } else { latex }
}

/// Returns how to write a mathematical sign within a formula.
fn formula_for(character: char) -> Option<&'static str> {
    command_for(character)?.strip_prefix(r"\(")?.strip_suffix(r"\)")
}

/// Returns how to write a character that is special, or that the usual fonts for text do not have.
fn command_for(character: char) -> Option<&'static str> {
    Some(match character {
        '\\' => r"\textbackslash{}",
        '^' => r"\textasciicircum{}",
        '~' => r"\textasciitilde{}",
        '<' => r"\textless{}",
        '>' => r"\textgreater{}",
        '|' => r"\textbar{}",
        '`' => r"\textasciigrave{}",
        '\u{a0}' => "~",
        '\u{2009}' | '\u{202f}' => r"\,",
        '≤' => r"\(\le\)",
        '≥' => r"\(\ge\)",
        '≠' => r"\(\ne\)",
        '≈' => r"\(\approx\)",
        '−' => r"\(-\)",
        '⋅' => r"\(\cdot\)",
        '∞' => r"\(\infty\)",
        '∈' => r"\(\in\)",
        '→' => r"\(\to\)",
        '←' => r"\(\leftarrow\)",
        '⊕' => r"\(\oplus\)",
        'π' => r"\(\pi\)",
        _ => return None,
    })
}
