//! Turns plain text into LaTeX that shows that text.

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
