//! Builds sources under a problem's rules, which may refuse them or choose another compiler.

use std::path::PathBuf;

use super::sources::Sources;
use super::toolchain::Toolchain;
use super::{Build, Builder, COMPILATION_STOPPED, Language};
use crate::model::units::show_size;
use crate::model::{BuildRules, ProgramPath, Result, Source};

impl Builder<'_> {
    pub(super) fn build_sources(
        &self,
        files: &ProgramPath,
        language: &Language,
        hidden: Vec<PathBuf>,
    ) -> Result<Build> {
        let (rules, sources) = (&files.rules, Sources::gather(files, language)?);
        if let Some(log) = objection(rules, language, &sources) {
            return Ok(Build { language: Some(language.id.clone()), log, program: None });
        }
        let compile =
            |language: &Language| self.compile(&language.under(rules), &sources, hidden.clone());
        // The substitute may know an older version of the language.
        let substituted = self.substitute(files, language, &sources).map(compile).transpose()?;
        let build = substituted
            .filter(|build| build.program.is_some())
            .map_or_else(|| compile(language), Ok)?;
        if build.program.is_some()
            || !files.tries_other_versions
            || build.log.contains(COMPILATION_STOPPED)
        {
            return Ok(build);
        }
        // A compiler that lacks one of the versions is no fault of anybody's.
        let mut others = language.other_versions().filter_map(|version| compile(&version).ok());
        Ok(others.find(|other| other.program.is_some()).unwrap_or(build))
    }

    fn substitute(
        &self,
        files: &ProgramPath,
        language: &Language,
        sources: &Sources,
    ) -> Option<&Language> {
        let (_, id) = files
            .rules
            .substitute
            .filter(|(usual, _)| *usual == language.id && files.language.is_none())?;
        let substitute = self.languages().ok()?.named(id).ok()?;
        let mentions = |word: &String| {
            sources.files.values().any(|text| memchr::memmem::find(text, word.as_bytes()).is_some())
        };
        let serves = !substitute.lacks.iter().any(mentions) && self.is_installed(id);
        serves.then_some(substitute)
    }

    pub fn is_installed(&self, id: &str) -> bool {
        self.languages().and_then(|all| self.toolchains(all.named(id)?)).is_ok()
    }

    /// Changes with anything that could change what `build` gives on this machine.
    pub fn identity(&self, source: &Source) -> Result<String> {
        let Source::Files(files) = source else { return self.digest(source) };
        let Some(language) = self.language_of(files)? else {
            let tools: Vec<String> =
                self.executable(&files.path)?.toolchains.iter().map(Toolchain::identity).collect();
            return Ok(format!("{} {tools:?}", self.digest(source)?));
        };
        let sources = Sources::gather(files, &language)?;
        let mut identity = format!("{:?}", objection(&files.rules, &language, &sources));
        for language in self.substitute(files, &language, &sources).into_iter().chain([&*language])
        {
            let language = language.under(&files.rules);
            identity += &format!("{language:?} {}", self.build_key(&language, &sources)?);
        }
        Ok(blake3::hash(identity.as_bytes()).to_hex()[..32].to_owned())
    }
}

/// Why the problem does not take these sources, in the form of a compiler's log.
fn objection(rules: &BuildRules, language: &Language, sources: &Sources) -> Option<String> {
    let is_listed =
        |ids: &&Vec<String>| ids.contains(&language.id) || ids.contains(&language.dialect_of);
    if let Some(allowed) = rules.languages.as_ref().filter(|allowed| !is_listed(allowed)) {
        return Some(format!(
            "the problem allows only {}, not {}\n",
            allowed.join(", "),
            language.id
        ));
    }
    let limit = rules.code_limit.filter(|&limit| sources.own_size > limit)?;
    Some(format!(
        "the source has {}; the limit is {}\n",
        show_size(sources.own_size),
        show_size(limit)
    ))
}
