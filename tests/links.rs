//! Checks the links in the README and in docs/. Links to other sites are not followed.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

#[derive(Default)]
struct Page {
    /// The addresses of its links and images, apart from those on other sites.
    links: Vec<String>,
    anchors: Vec<String>,
}

impl Page {
    fn read(path: &Path) -> Self {
        let markdown = fs::read_to_string(path).unwrap();
        let mut page = Self::default();
        let mut heading = String::new();
        for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. })
                    if !dest_url.contains("://") =>
                {
                    page.links.push(dest_url.into_string());
                }
                Event::Start(Tag::Heading { .. }) => heading.clear(),
                Event::Text(text) | Event::Code(text) => heading.push_str(&text),
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor_of(&heading)),
                _ => {}
            }
        }
        page
    }
}

/// Returns the anchor that GitHub gives a heading.
fn anchor_of(heading: &str) -> String {
    let is_dropped = |character: char| !character.is_alphanumeric() && !" -_".contains(character);
    heading.to_lowercase().replace(is_dropped, "").replace(' ', "-")
}

fn readme() -> PathBuf {
    Path::new(CHECKOUT).join("README.md")
}

fn pages_of_the_manual() -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(CHECKOUT).join("docs")).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "md")).collect()
}

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.into() } else { page.with_file_name(file) };
    target.exists()
        && (anchor.is_empty() || Page::read(&target).anchors.iter().any(|found| found == anchor))
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut checked = 0;
    let mut broken = Vec::new();
    for page in pages_of_the_manual().into_iter().chain([readme()]) {
        for link in Page::read(&page).links {
            checked += 1;
            if !leads_somewhere(&page, &link) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "these links lead nowhere: {broken:#?}");
    assert!(checked > 100, "only {checked} links were found");
}

#[test]
fn the_readme_links_to_every_page_of_the_manual() {
    let links = Page::read(&readme()).links;
    for page in pages_of_the_manual() {
        let name = page.strip_prefix(CHECKOUT).unwrap().display().to_string();
        assert!(links.contains(&name), "the README has no link to {name}");
    }
}
