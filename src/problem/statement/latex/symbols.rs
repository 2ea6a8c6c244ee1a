//! The tables of the LaTeX commands that stand for a character, or for nothing.

pub fn symbol(command: &str) -> Option<&str> {
    Some(match command {
        "%" | "$" | "&" | "#" | "_" | "{" | "}" | "LaTeX" | "TeX" => command,
        " " | "\n" | "\t" | ";" | ":" | "space" | "enspace" | "hfill" | "xspace" => " ",
        "," | "thinspace" => "\u{202f}",
        "quad" | "qquad" => "\u{2003}",
        "" | "-" | "/" | "@" | "!" => "",
        "ldots" | "dots" | "textellipsis" => "…",
        "textendash" => "–",
        "textemdash" => "—",
        "textbackslash" => "\\",
        "textasciitilde" => "~",
        "textasciicircum" => "^",
        "textunderscore" => "_",
        "textbar" => "|",
        "textless" => "<",
        "textgreater" => ">",
        "textquotesingle" => "'",
        "textquotedbl" => "\"",
        "lq" | "textquoteleft" => "‘",
        "rq" | "textquoteright" => "’",
        "og" | "guillemotleft" => "«",
        "fg" | "guillemotright" => "»",
        "textvisiblespace" => "␣",
        "textbullet" => "•",
        "textdegree" | "degree" => "°",
        "copyright" | "textcopyright" => "©",
        "textregistered" => "®",
        "texttrademark" => "™",
        "textdollar" => "$",
        "euro" | "texteuro" => "€",
        "pounds" => "£",
        "S" => "§",
        "ss" => "ß",
        "aa" => "å",
        "AA" => "Å",
        "ae" => "æ",
        "AE" => "Æ",
        "oe" => "œ",
        "OE" => "Œ",
        "o" => "ø",
        "O" => "Ø",
        "l" => "ł",
        "L" => "Ł",
        "i" => "ı",
        _ => return None,
    })
}

/// Returns the combining mark that a command puts on its argument.
pub fn accent(command: &str) -> Option<char> {
    Some(match command {
        "`" => '\u{300}',
        "'" => '\u{301}',
        "^" => '\u{302}',
        "~" => '\u{303}',
        "=" => '\u{304}',
        "u" => '\u{306}',
        "." => '\u{307}',
        "\"" => '\u{308}',
        "r" => '\u{30a}',
        "H" => '\u{30b}',
        "v" => '\u{30c}',
        "c" => '\u{327}',
        "k" => '\u{328}',
        _ => return None,
    })
}

/// For a command that shows nothing itself, returns how many of its arguments are no text. Any
/// further argument is shown.
pub fn skipped_argument_count(command: &str) -> Option<usize> {
    Some(match command {
        "noindent" | "indent" | "centering" | "raggedright" | "raggedleft" | "newpage"
        | "clearpage" | "pagebreak" | "nopagebreak" | "vfill" | "relax" | "protect"
        | "maketitle" | "hline" | "toprule" | "midrule" | "bottomrule" | "tiny" | "scriptsize"
        | "footnotesize" | "small" | "normalsize" | "large" | "Large" | "LARGE" | "huge"
        | "Huge" | "rm" | "sf" | "sc" | "normalfont" | "text" | "textrm" | "textsf" | "textsc"
        | "textnormal" | "textup" | "mbox" | "hbox" | "fbox" | "num" | "Example" | "Examples" => 0,
        "problemname" | "title" | "author" | "date" | "label" | "vspace" | "hspace" | "cline"
        | "cmidrule" | "color" | "textcolor" | "colorbox" | "cellcolor" | "rowcolor"
        | "documentclass" | "usepackage" | "pagestyle" | "thispagestyle" | "graphicspath"
        | "lstset" | "phantom" | "hphantom" | "vphantom" | "parbox" | "raisebox" | "scalebox"
        | "todo" | "comment" | "ignore" => 1,
        "setlength" | "addtolength" | "setcounter" | "addtocounter" | "multirow" | "resizebox"
        | "rule" => 2,
        "definecolor" | "newenvironment" | "renewenvironment" => 3,
        _ => return None,
    })
}
