//! Reads the text of a LaTeX statement. It knows the commands that statements commonly use, and
//! those of ICPC and Polygon packages. Of any other command, only the arguments' text is kept.

mod captions;
mod commands;
mod comments;
mod environments;
mod macros;
mod reader;
mod scanner;
mod symbols;

use super::document::Builder;
use reader::Reader;

pub fn add_latex(builder: &mut Builder, text: &str) {
    let (text, _) = comments::remove_comments(text, builder);
    let text = macros::expand_macros(&text, builder);
    let body = text.split_once("\\begin{document}").map_or(&*text, |(_, body)| body);
    let body = comments::remove_solutions(body, builder);
    let mut reader = Reader::new(builder, &body);
    while let Some(command) = reader.read_to_command() {
        match command {
            "begin" => environments::begin(&mut reader),
            "end" => environments::end(&mut reader),
            _ => commands::run(&mut reader, command),
        }
    }
}

/// Returns the source without its comments and solutions.
#[cfg(feature = "server")]
pub fn remove_notes(text: &str, builder: &mut Builder) -> String {
    let (text, ending) = comments::remove_comments(text, builder);
    comments::remove_solutions(&text, builder) + ending
}
