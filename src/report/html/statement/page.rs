//! The page of `show --html`, which holds the statement's files too.

use std::collections::BTreeMap;

use askama::Template;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::view::{StatementContent, StatementView};
use crate::language::Languages;
use crate::model::{Context, Result, printable_name};
use crate::problem::Problem;
use crate::problem::statement::{Statement, media_type};
use crate::report::html::render;
use crate::workflow::public::{samples, summary};

#[derive(Template)]
#[template(path = "statement_page.html")]
struct StatementPage {
    title: String,
    statement: StatementView,
}

/// Returns the page, and warnings for the setter.
pub fn statement_page(problem: &Problem, languages: &Languages) -> Result<(String, Vec<String>)> {
    let Statement { text, settings, files, mut warnings } = Statement::read(problem)?;
    let mut addresses = BTreeMap::new();
    for (name, content) in files {
        let bytes = content.head(u64::MAX).or_invalid(|| "cannot read a file of the statement")?;
        let media_type = media_type(&name).unwrap_or("application/octet-stream");
        addresses
            .insert(name, format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(bytes)));
    }
    let (statement, rendering_warnings) = StatementView::new(&StatementContent {
        text: text.as_deref(),
        settings: &settings,
        addresses,
        summary: &summary(problem, languages),
        samples: &samples(problem)?,
    })?;
    warnings.extend(rendering_warnings);
    let title = printable_name(problem.title.as_ref().unwrap_or(&problem.id));
    Ok((render(StatementPage { title, statement })?, warnings))
}
