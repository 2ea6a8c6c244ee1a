//! Finds out what a program in the testlib protocol said, beyond its exit code.
//!
//! The exit code is not enough: `_pc(N)` exits with N, and `quitp` prints its points. On stderr,
//! those words are mixed with the program's log and with its quotations of the contestant. So a
//! program that is built with `testlib.h` is asked for a report file, which keeps them apart. Only
//! for other programs is stderr searched.

use memchr::memmem;

use crate::model::{Context, Data, Result, printable_lines};
use crate::sandbox::CapturedStream;
use crate::submission::SelectedProgram;

pub const REPORT_FILE: &str = "report";
/// The argument after the report's path that makes testlib write the report as XML.
pub const XML_REPORT_FLAG: &str = "-appes";
/// What testlib prints on stderr in place of its message when it has written a report.
const REPORT_NOTICE: &str = "See file to check exit message";

const PARTIAL_WORDS: &str = "partially correct";
const POINTS_WORD: &str = "points ";
const REJECTION_WORDS: [&str; 3] = ["wrong answer", "wrong output format", "unexpected eof"];

pub struct TestlibReply {
    /// The N of `_pc(N)`, if the program ended with that.
    pub partial_number: Option<i64>,
    /// Texts that start with a number that may be the points. There are several only if the
    /// contestant could have written some of them, and then the lowest must be taken.
    pub points: Vec<String>,
    /// The program's message and its log.
    pub text: String,
}

/// Returns whether a program leaves its arguments to a `testlib.h` that can write an XML report.
/// Any other program may not expect more than three arguments.
pub fn can_write_report(program: &SelectedProgram) -> Result<bool> {
    let SelectedProgram::Sources(sources) = program else { return Ok(false) };
    let contains = |text: &[u8], word: &str| memmem::find(text, word.as_bytes()).is_some();
    let Some(main) = sources.files.first() else { return Ok(false) };
    let registers = ["registerTestlibCmd", "registerInteraction"]
        .iter()
        .any(|function| contains(&main.content, function));
    // With a report, testlib fails on `quitf(_points, ...)`, which gives the points only as text.
    let mut identifiers = main.content.split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_');
    if !registers || sources.has_build_scripts || identifiers.any(|word| word == b"_points") {
        return Ok(false);
    }
    let is_testlib = |text: &[u8]| contains(text, XML_REPORT_FLAG) && contains(text, "pctype");
    for (_, included) in sources.included_files() {
        if is_testlib(&included.head(u64::MAX).or_invalid(|| "cannot read a header")?) {
            return Ok(true);
        }
    }
    Ok(sources.files.iter().any(|file| is_testlib(&file.content)))
}

/// Reads a report such as `<result outcome = "points" points = "0.5">0.5 half</result>`. It is not
/// always valid XML, as testlib copies the bytes of the message whatever their encoding is.
pub fn read_report(report: &str, stderr: &CapturedStream) -> Option<TestlibReply> {
    let (attributes, rest) = report.split_once("<result ")?.1.split_once('>')?;
    let attribute =
        |name: &str| attributes.split_once(&format!("{name} = \""))?.1.split('"').next();
    let partial_number = attribute("pctype").map(str::parse).transpose().ok()?;
    let points = attribute("points").map(String::from);
    // These are the words that testlib would have put before the message on stderr.
    let result = match (attribute("outcome")?, partial_number) {
        (_, Some(number)) => format!("{PARTIAL_WORDS} ({number})"),
        _ if points.is_some() => "points".into(),
        ("accepted", _) => "ok".into(),
        ("presentation-error", _) => "wrong output format".into(),
        ("fail", _) => "FAIL".into(),
        (other, _) => other.replace('-', " "),
    };
    let mut message = rest.split('<').next()?.to_owned();
    for (entity, text) in [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&amp;", "&")] {
        message = message.replace(entity, text);
    }
    let log = printable_lines(&stderr.head).replace(REPORT_NOTICE, "");
    let text = format!("{result} {message}\n{}", log.trim()).trim().to_owned();
    Some(TestlibReply { partial_number, points: Vec::from_iter(points), text })
}

/// Reads the reply of a program that wrote no report. `output` is what a checker was given to
/// judge. Text that could be quoted from it never raises the score or causes a judge error.
pub fn read_stderr(
    code: i32,
    stderr: &CapturedStream,
    output: Option<&Data>,
) -> Result<TestlibReply> {
    let whole = whole_text(stderr);
    let output_has = |word: &str| -> Result<bool> {
        let Some(output) = output else { return Ok(false) };
        let bytes = output.head(u64::MAX).or_system_error(|| "cannot read the output")?;
        Ok(memmem::find(&bytes, word.as_bytes()).is_some())
    };
    let mut reply = TestlibReply {
        partial_number: None,
        points: Vec::new(),
        text: printable_lines(stderr.head.trim_ascii()),
    };
    match code {
        0 if whole.contains(&format!("{PARTIAL_WORDS} (0)")) => reply.partial_number = Some(0),
        // `_pc(N)` exits with N. This is the only case in which the text could turn a rejection
        // into a judge error, so every doubt counts against it.
        1.. if whole.contains(&format!("{PARTIAL_WORDS} ({code})"))
            && !REJECTION_WORDS.iter().any(|words| whole.contains(words))
            && output.is_some()
            && !output_has("partially")? =>
        {
            reply.partial_number = Some(code.into());
        }
        7 => {
            let may_be_quoted = output_has("points")?;
            reply.points = stated_points(&whole, may_be_quoted);
            // A program may leave out the word, and start with the bare number. If more lines
            // follow, that number must not be one that it has copied from the output.
            let first_word = whole.split_whitespace().next().unwrap_or_default();
            let is_only_line = !whole.trim().contains('\n');
            if (may_be_quoted || reply.points.is_empty())
                && (is_only_line || (output.is_some() && !output_has(first_word)?))
            {
                reply.points.push(whole.trim().into());
            }
        }
        _ => {}
    }
    Ok(reply)
}

/// Returns all that was kept of a stream, with its start and its end joined.
fn whole_text(stream: &CapturedStream) -> String {
    let after_head = (stream.length as usize).saturating_sub(stream.head.len());
    let rest = &stream.tail[stream.tail.len().saturating_sub(after_head)..];
    let gap: &[u8] = if after_head > rest.len() { b"\n" } else { b"" };
    printable_lines(&[&stream.head, gap, rest].concat())
}

/// The result is the last thing that a program prints, so the last line that gives points counts.
/// If some of the text `may_be_quoted`, the points after every `points` are returned.
fn stated_points(text: &str, may_be_quoted: bool) -> Vec<String> {
    let after_each_word: Vec<String> = text.split(POINTS_WORD).skip(1).map(String::from).collect();
    if may_be_quoted {
        return after_each_word;
    }
    let at_line_start = text.lines().rev().find_map(|line| line.strip_prefix(POINTS_WORD));
    let after_log = || text.lines().rev().find_map(|line| Some(line.split_once(POINTS_WORD)?.1));
    Vec::from_iter(at_line_start.or_else(after_log).map(String::from))
}
