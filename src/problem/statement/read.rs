//! Reads a statement's text, and collects the files that belong to it.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};

use super::document::{Builder, Document, Element};
use super::files::{IMAGE_TYPES, PublicFiles, is_external_link, media_type, plain_name};
use super::source::Markup;
use super::{html, latex, markdown};
use crate::model::units::{MIB, show_size};
use crate::model::{Context, Data, Error, Result, truncated};
use crate::problem::definition::Problem;
use crate::problem::folder::ProblemFolder;

const MAX_TEXT_BYTES: u64 = 4 * MIB;
/// Further images and links to files are not looked for.
const MAX_TARGETS: usize = 500;
/// The name under which contestants get the statement's PDF file.
const PDF_NAME: &str = "statement.pdf";

/// All that contestants get of a problem's statement.
pub struct Statement {
    /// As its author wrote it.
    pub text: Option<String>,
    pub settings: StatementSettings,
    /// The images, the PDF file and the attachments, by their names.
    pub files: BTreeMap<String, Data>,
    /// What has been left out, and why.
    pub warnings: Vec<String>,
}

/// What it takes to show a text. The server stores this as JSON, so a new field needs a default.
#[derive(Default, Serialize, Deserialize)]
pub struct StatementSettings {
    pub markup: Markup,
    pub constants: BTreeMap<String, String>,
    /// The name of the file that an image or a link leads to, by its target in the text.
    pub targets: BTreeMap<String, String>,
    /// The name of the file that has the whole statement as PDF.
    pub pdf: Option<String>,
    pub attachments: Vec<String>,
}

impl StatementSettings {
    pub fn parse(&self, text: &str) -> Document {
        let mut builder = Builder::default();
        match self.markup {
            Markup::Markdown => markdown::add_markdown(&mut builder, &self.fill_constants(text)),
            Markup::Latex => {
                // `\constant{name}` is the LaTeX spelling of `{{name}}`.
                let mut pieces = text.split("\\constant{");
                let mut text = pieces.next().unwrap_or_default().to_owned();
                for piece in pieces {
                    text.extend(["{{", &piece.replacen('}', "}}", 1)]);
                }
                latex::add_latex(&mut builder, &self.fill_constants(&text));
            }
            Markup::Html => html::add_page(&mut builder, text),
            Markup::Plain => builder.add_element(Element::PlainText, text),
        }
        builder.finish()
    }

    /// Returns a Markdown text as other judges take it: with its constants filled in, without its
    /// comments, and with dollar signs around every formula.
    pub fn portable_markdown(&self, text: &str) -> String {
        let text = markdown::remove_comments(&self.fill_constants(text), &mut Builder::default());
        markdown::with_dollar_signs(&text)
    }

    /// Replaces each `{{name}}`, until the values add up to the size limit of a text.
    fn fill_constants(&self, text: &str) -> String {
        let mut room = MAX_TEXT_BYTES as usize;
        let mut filled = String::new();
        for piece in text.split_inclusive("}}") {
            if let Some((before, name)) = piece.strip_suffix("}}").and_then(|p| p.rsplit_once("{{"))
                && let Some(value) = self.constants.get(name).filter(|value| value.len() <= room)
            {
                room -= value.len();
                filled.extend([before, value]);
            } else {
                filled.push_str(piece);
            }
        }
        filled
    }
}

/// Returns the source of a statement without the setter's notes, which its page leaves out too. It is
/// `None` for a markup whose source is not handed out.
#[cfg(feature = "server")]
pub fn without_notes(text: &str, markup: Markup) -> Option<String> {
    // The setter got the warnings when the statement was loaded.
    let warnings = &mut Builder::default();
    match markup {
        Markup::Markdown => Some(markdown::remove_comments(text, warnings)),
        Markup::Latex => Some(latex::remove_notes(text, warnings)),
        Markup::Html | Markup::Plain => None,
    }
}

impl Statement {
    /// Only a text that cannot be read is an error. Any other file is left out with a warning.
    pub fn read(problem: &Problem) -> Result<Self> {
        let source = &problem.statement_source;
        let folder = ProblemFolder::open(&problem.folder)?;
        let mut reader = Reader {
            public: PublicFiles::new(problem, &folder),
            folder: &folder,
            settings: StatementSettings::default(),
            warnings: Vec::new(),
        };
        if let Some(pdf) = &source.pdf {
            match reader.public.add_image(PDF_NAME, pdf) {
                Ok(()) => reader.settings.pdf = Some(PDF_NAME.into()),
                Err(error) => reader.warn("PDF file", &pdf.to_string_lossy(), &error),
            }
        }
        if let Some(attachments) = &source.attachments {
            reader.add_attachments(attachments);
        }
        let mut text = None;
        if let Some(path) = &source.text {
            let written = text.insert(read_text(&folder, path)?);
            if written.contains(char::REPLACEMENT_CHARACTER) {
                reader
                    .warnings
                    .push("some letters of the statement are lost; save it as UTF-8".into());
            }
            reader.settings.markup = Markup::of_file(path);
            reader.settings.constants = source.constants.0.clone();
            let document = reader.settings.parse(written);
            reader.add_references(&document, path.parent().unwrap_or(path));
        }
        let Reader { public, settings, warnings, .. } = reader;
        Ok(Self { text, settings, files: public.files, warnings })
    }
}

fn read_text(folder: &ProblemFolder, path: &Path) -> Result<String> {
    let file = Data::File { path: folder.file(path)?, text: true };
    let text = file.head(MAX_TEXT_BYTES + 1).or_invalid(|| "cannot read the statement")?;
    if text.len() as u64 > MAX_TEXT_BYTES {
        let limit = show_size(MAX_TEXT_BYTES);
        return Err(Error::invalid(format!("the statement is larger than {limit}")));
    }
    Ok(String::from_utf8_lossy(&text).into())
}

struct Reader<'a> {
    folder: &'a ProblemFolder,
    public: PublicFiles<'a>,
    settings: StatementSettings,
    warnings: Vec<String>,
}

impl Reader<'_> {
    fn add_attachments(&mut self, attachments: &Path) {
        let paths = self.folder.files_under(attachments, usize::MAX).unwrap_or_else(|error| {
            self.warn("folder", &attachments.to_string_lossy(), &error);
            Vec::new()
        });
        for path in paths.iter().take(MAX_TARGETS) {
            let name = path.to_string_lossy();
            match self.public.add(&name, path) {
                Ok(()) => self.settings.attachments.push(name.into()),
                Err(error) => self.warn("attachment", &name, &error),
            }
        }
    }

    /// `base` is the folder of the text.
    fn add_references(&mut self, document: &Document, base: &Path) {
        let mut seen = HashSet::new();
        for reference in document.references() {
            let (kind, target) = match reference {
                Element::Image { target, .. } => ("image", target),
                Element::Link(target) if !is_external_link(target) => ("link", target),
                _ => continue,
            };
            let is_in_page = kind == "link" && (target.is_empty() || target.starts_with('#'));
            if is_in_page || !seen.insert(target) {
                continue;
            }
            if seen.len() > MAX_TARGETS {
                let warning = format!("the statement names more than {MAX_TARGETS} files");
                return self.warnings.push(warning);
            }
            match self.add_target(target, base) {
                Ok(name) => _ = self.settings.targets.insert(target.clone(), name),
                Err(error) => self.warn(kind, target, &error),
            }
        }
    }

    /// Returns the name of the file that an image or a link leads to.
    fn add_target(&mut self, target: &str, base: &Path) -> Result<String> {
        if target.starts_with("//") || target.split('/').next().is_some_and(|s| s.contains(':')) {
            return Err(Error::invalid("it is not a file of the problem"));
        }
        let target = percent_decode_str(target).decode_utf8_lossy();
        // A package's statement is in a folder beside the attachments.
        let names = [target.trim_start_matches("../").into(), format!("attachments/{target}")];
        let attachment = names.into_iter().find(|name| self.settings.attachments.contains(name));
        if let Some(name) = attachment.filter(|_| !self.is_image_in(base, &target)) {
            return Ok(name);
        }
        let mut name = plain_name(&target)
            .ok_or_else(|| Error::invalid("its path must stay inside the statement's folder"))?;
        if self.settings.markup == Markup::Latex && media_type(&name).is_none() {
            let mut completed = IMAGE_TYPES.iter().map(|(ending, _)| format!("{name}.{ending}"));
            name = completed.find(|name| self.is_image_in(base, name)).unwrap_or(name);
        }
        self.public.add_image(&name, &base.join(&name))?;
        Ok(name)
    }

    fn is_image_in(&self, base: &Path, target: &str) -> bool {
        let name = plain_name(target).filter(|name| media_type(name).is_some());
        name.is_some_and(|name| self.folder.exists(base.join(name)))
    }

    fn warn(&mut self, kind: &str, name: &str, error: &Error) {
        let cause = error.diagnostic().map_or("", |diagnostic| &diagnostic.message);
        let (name, cause) = (truncated(name, 100), truncated(cause, 200));
        self.warnings.push(format!("the statement's {kind} `{name}` is left out: {cause}"));
    }
}
