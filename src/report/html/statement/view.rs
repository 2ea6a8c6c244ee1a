//! Puts a statement's text, limits, files and samples together.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::sync::Arc;

use askama::Template;
use askama::filters::HtmlSafe;

use super::limits::{Limit, limits};
use super::sample::sample_views;
use super::text::render_text;
use crate::model::{Result, printable};
use crate::problem::statement::StatementSettings;
use crate::report::html::render;
use crate::workflow::public::{Sample, Summary};

/// What a `StatementView` is made from.
pub struct StatementContent<'a> {
    pub text: Option<&'a str>,
    pub settings: &'a StatementSettings,
    /// The address of each of the statement's files, by its name.
    pub addresses: BTreeMap<String, String>,
    pub summary: &'a Summary,
    pub samples: &'a [Sample],
}

/// A rendered statement, without the problem's title. It is cheap to clone.
#[derive(Clone)]
pub struct StatementView(Arc<str>);

#[derive(Template)]
#[template(path = "statement.html")]
struct StatementTemplate<'a> {
    limits: Vec<Limit>,
    has_text: bool,
    pdf: Option<&'a String>,
    /// The text with the samples, as HTML.
    body: String,
    /// The name and the address of each.
    attachments: Vec<(String, &'a String)>,
}

impl StatementView {
    /// Also returns warnings for the setter, about what cannot be shown as it was meant.
    pub fn new(content: &StatementContent) -> Result<(Self, Vec<String>)> {
        let StatementContent { text, settings, addresses, summary, samples } = content;
        let samples = sample_views(samples, summary).into_iter().map(render);
        let samples = samples.collect::<Result<_>>()?;
        let title = summary.title.as_deref();
        let rendered = render_text(text.unwrap_or_default(), settings, title, addresses, samples)?;
        let attachments = settings.attachments.iter().filter_map(|name| {
            let (_folder, shown) = name.split_once('/')?;
            Some((printable(shown), addresses.get(name)?))
        });
        let html = render(StatementTemplate {
            limits: limits(summary),
            has_text: text.is_some_and(|text| !text.trim().is_empty()),
            pdf: settings.pdf.as_ref().and_then(|name| addresses.get(name)),
            body: rendered.html,
            attachments: attachments.collect(),
        })?;
        Ok((Self(html.into()), rendered.warnings))
    }

    #[cfg(feature = "server")]
    pub fn size(&self) -> usize {
        self.0.len()
    }
}

impl HtmlSafe for StatementView {}

impl Display for StatementView {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// Returns the warnings that `StatementView::new` will give for a text.
#[cfg(feature = "server")]
pub fn rendering_warnings(text: &str, settings: &StatementSettings) -> Result<Vec<String>> {
    Ok(render_text(text, settings, None, &BTreeMap::new(), Vec::new())?.warnings)
}
