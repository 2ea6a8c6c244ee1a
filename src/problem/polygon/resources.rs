//! Reads a package's resources, which are the files that Polygon adds when it builds a program.

use std::path::{Path, PathBuf};

use super::languages::language_id;
use super::xml::XmlElement;
use crate::model::{BuildRules, Data, Result};
use crate::problem::folder::ProblemFolder;

/// The build rules that follow from a package's resources.
pub struct ResourceRules {
    /// The rules for submissions, which add the resources that are marked for solutions, such as
    /// graders.
    pub for_submissions: BuildRules,
    /// The rules for the package's own programs, which add headers such as `testlib.h`.
    pub for_package_programs: BuildRules,
}

pub fn read_resources(folder: &ProblemFolder, root: XmlElement) -> Result<ResourceRules> {
    let mut for_submissions = BuildRules { plain_runtime: true, ..BuildRules::default() };
    let mut for_package_programs = BuildRules::default();
    for resource in root.find_all(&["files", "resources", "file"]) {
        let name = Path::new(resource.require_attribute("path")?);
        for language in solution_languages(resource) {
            let file = included_file(folder, resource, name)?;
            for_submissions.overwrites = true;
            for_submissions.included.entry(language.into()).or_default().push(file);
        }
        let is_header =
            name.extension().is_some_and(|extension| extension == "h" || extension == "hpp");
        if is_header && folder.exists(name) {
            let file = included_file(folder, resource, name)?;
            for_package_programs.included.entry("cpp".into()).or_default().push(file);
        }
    }
    Ok(ResourceRules { for_submissions, for_package_programs })
}

/// Returns the ids of the languages whose solutions are built with `resource`. There are none
/// unless the resource is marked for solutions.
fn solution_languages(resource: XmlElement) -> Vec<&'static str> {
    let assets = resource.find_all(&["assets", "asset"]);
    if !assets.iter().any(|asset| asset.attribute("name") == Some("solution")) {
        return Vec::new();
    }
    // The attribute is a list of patterns for source types, such as `cpp.*;java*`.
    let patterns = resource.attribute("for-types").unwrap_or("cpp.").split([';', ',']);
    let mut ids: Vec<&str> =
        patterns.filter_map(|pattern| language_id(&pattern.trim().replace('*', "."))).collect();
    ids.dedup();
    ids
}

/// Returns the file name and the content of the resource at the path `name`.
fn included_file(
    folder: &ProblemFolder,
    resource: XmlElement,
    name: &Path,
) -> Result<(PathBuf, Data)> {
    let path = folder.source_file(name).map_err(|error| resource.add_location(error))?;
    Ok((name.file_name().unwrap_or_default().into(), Data::File { path, text: true }))
}
