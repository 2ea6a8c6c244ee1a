//! Writes a statement that is not in the format's own form yet.
//!
//! It becomes LaTeX, which every tool for the format reads. In `2025-09`, Markdown stays as it is if it
//! has an image that LaTeX cannot show.

use std::collections::BTreeMap;
use std::path::Path;

use super::escape::escaped;
use super::latex;
use crate::judge::Job;
use crate::model::Data;
use crate::problem::statement::{Element, Markup, Node, Statement, text_of};
use crate::workflow::export::bundle::Bundle;
use crate::workflow::export::icpc::version::Version;
use crate::workflow::export::inexpressible::warn;
use crate::workflow::export::names::{UniqueNames, is_legal_path, legal_stem};

const LATEX_IMAGES: [&str; 4] = ["png", "jpg", "jpeg", "pdf"];
const MARKDOWN_IMAGES: [&str; 4] = ["png", "jpg", "jpeg", "svg"];

pub struct Target<'a> {
    pub version: Version,
    pub language: &'a str,
    pub title: &'a str,
}

/// Returns the files by their paths from the statement folder. An image that LaTeX cannot show is
/// added to the attachments in `bundle`.
pub fn files(
    bundle: &mut Bundle,
    job: &Job,
    statement: &Statement,
    target: &Target,
) -> Vec<(String, Data)> {
    let Statement { text, settings, files, .. } = statement;
    let name_with = |extension: &str| format!("problem.{}.{extension}", target.language);
    if let (None, Some(pdf)) = (text, &settings.pdf) {
        return vec![(name_with("pdf"), files[pdf].clone())];
    }
    if text.is_none() {
        warn(job, "the problem has no statement, so that of the package has only the title");
    }
    let text = text.as_deref().unwrap_or_default();
    let mut document = settings.parse(text);
    if document.is_cut {
        warn(job, "the statement is too long, so its end is left out");
    }
    let had_title = remove_title(&mut document.nodes, target.title);
    let mut images = settings.targets.clone();
    images.retain(|_, name| !settings.attachments.contains(name));

    let suits_markdown =
        |name: &String| is_legal_path(name) && has_extension(name, &MARKDOWN_IMAGES);
    if target.version == Version::Current
        && settings.markup == Markup::Markdown
        && images.values().all(suits_markdown)
        && images.values().any(|name| !has_extension(name, &LATEX_IMAGES))
    {
        warn(
            job,
            "the statement stays Markdown for its SVG images, but BAPCtools reads only LaTeX; with PNG or JPEG images it would be converted",
        );
        let markdown = without_title(&settings.portable_markdown(text), had_title);
        let mut written = vec![(name_with("md"), markdown.into_bytes().into())];
        written.extend(images.into_values().map(|name| (name.clone(), files[&name].clone())));
        return written;
    }

    let mut written = Vec::new();
    let mut shown_images = BTreeMap::new();
    let mut attached_images = BTreeMap::new();
    let mut names = UniqueNames::default();
    names.take("problem", ".pdf");
    // An image that becomes an attachment must not replace one of the problem's own.
    for name in settings.attachments.iter().filter_map(|name| name.strip_prefix("attachments/")) {
        names.take(name, "");
    }
    for (image, name) in images {
        let path = Path::new(&name);
        let stem = legal_stem(&path.with_extension("").to_string_lossy());
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let new_name = names.take(&stem, &format!(".{extension}"));
        if has_extension(&new_name, &LATEX_IMAGES) {
            written.push((new_name.clone(), files[&name].clone()));
            shown_images.insert(image, new_name);
        } else {
            warn(
                job,
                format!(
                    "LaTeX cannot show the image {name}, so it is an attachment; a PNG, JPEG or PDF file would be shown"
                ),
            );
            bundle.add(format!("attachments/{new_name}"), files[&name].clone());
            attached_images.insert(image, new_name);
        }
    }
    let body = latex::write(
        &document.nodes,
        &latex::Images { shown: shown_images, attached: attached_images },
        target.version,
    );
    written
        .push((name_with("tex"), format!("{}\n{body}", heading(target.title)).into_bytes().into()));
    written
}

fn has_extension(name: &str, extensions: &[&str]) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| extensions.contains(&extension))
}

/// Returns the lines that state the title. The comment is for tools that need it as plain text.
fn heading(title: &str) -> String {
    let title = Vec::from_iter(title.split_whitespace()).join(" ");
    match escaped(&title) {
        same if same == title => format!("\\problemname{{{title}}}\n"),
        latex => format!("\\problemname{{{latex}}}\n%% plainproblemname: {title}\n"),
    }
}

/// A judge puts the title above the statement. This removes a first heading that repeats it, and
/// returns whether there was one.
fn remove_title(nodes: &mut Vec<Node>, title: &str) -> bool {
    let is_title = matches!(nodes.first(), Some(Node::Element(Element::Heading(_), words))
        if text_of(words).trim().to_lowercase() == title.trim().to_lowercase());
    if is_title {
        nodes.remove(0);
    }
    is_title
}

/// Removes the heading at the start of `markdown` if `has_title` is set.
fn without_title(markdown: &str, has_title: bool) -> String {
    let mut lines = markdown.lines().skip_while(|line| line.trim().is_empty());
    // A heading that does not start with `#` is underlined.
    if has_title && lines.next().is_some_and(|line| !line.trim_start().starts_with('#')) {
        lines.next();
    }
    lines.skip_while(|line| line.trim().is_empty()).flat_map(|line| [line, "\n"]).collect()
}
