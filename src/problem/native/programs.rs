//! The keys that name the problem's own programs, and say how submissions are run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::file::{CheckerEntry, InteractorEntry, IoEntry, LanguageEntry};
use super::{Loader, checker};
use crate::model::{Data, Error, Result};
use crate::problem::{Checker, Generator, JuryProgram, NamedFiles, Protocol};
use crate::yaml::{Node, OneOrMany, ScalarOrMap};

impl Loader<'_> {
    pub(super) fn checker(&mut self, entry: ScalarOrMap<CheckerEntry>) -> Result<Checker> {
        let node = self.document.root.key("checker");
        let program =
            |file: &Path| self.program(&file.to_string_lossy(), None, node.key("program"));
        let checker = self.at(node, checker::read(entry, program))?;
        if let Some(doubt) = checker::doubt(&checker) {
            self.warn(node, doubt);
        }
        Ok(checker)
    }

    /// The value of `interactor` or `validator`.
    pub(super) fn delegate(
        &self,
        key: &str,
        program: &str,
        protocol: Protocol,
    ) -> Result<JuryProgram> {
        let node = self.document.root.key(key);
        if protocol == Protocol::Cms {
            return Err(self.document.invalid(
                node.key("protocol"),
                format!("the protocol of the {key} is testlib or icpc"),
            ));
        }
        Ok(JuryProgram { source: self.program(program, None, node.key("program"))?, protocol })
    }

    pub(super) fn interactor(&self, entry: InteractorEntry) -> Result<JuryProgram> {
        let (root, protocol) = (&self.document.root, entry.protocol.0);
        if let Some(io) = root.get("io") {
            return Err(self
                .document
                .invalid(io, "an interactive problem uses stdin and stdout, not named files"));
        }
        if let Some(checker) = root.get("checker").filter(|_| protocol == Protocol::Icpc) {
            return Err(self.document.invalid(
                checker,
                "an icpc interactor gives the verdict itself, so no checker would run",
            ));
        }
        self.delegate("interactor", &entry.program, protocol)
    }

    pub(super) fn generator(&self, line: &str, node: &Node) -> Result<Generator> {
        self.at(
            node,
            Generator::parse(line, |file| self.program(&file.to_string_lossy(), None, node)),
        )
    }

    pub(super) fn named_files(&self, entry: IoEntry) -> Result<NamedFiles> {
        let node = self.document.root.key("io");
        let plain = |key: &str, name: Option<String>| match name {
            Some(name) if Path::new(&name).file_name() != Some(name.as_ref()) => Err(self
                .document
                .invalid(node.key(key), format!("`{name}` is not a plain file name"))),
            name => Ok(name),
        };
        if entry.input.is_some() && entry.input == entry.output {
            return Err(self
                .document
                .invalid(node.key("output"), "the input and the output have the same name"));
        }
        Ok(NamedFiles {
            input: plain("input", entry.input)?,
            output: plain("output", entry.output)?,
        })
    }

    pub(super) fn included(
        &self,
        entries: BTreeMap<String, OneOrMany<String>>,
    ) -> Result<BTreeMap<String, Vec<(PathBuf, Data)>>> {
        let files = |(language, names): (String, OneOrMany<String>)| {
            let node = self.document.root.key("include").key(&language);
            let paths = names.0.iter().enumerate().map(|(index, name)| {
                let path = self.at(node.item(index), self.folder.file(name))?;
                Ok((path.file_name().unwrap_or_default().into(), Data::File { path, text: true }))
            });
            Ok((language.to_lowercase(), paths.collect::<Result<_>>()?))
        };
        entries.into_iter().map(files).collect()
    }

    pub(super) fn time_factors(
        &self,
        entries: BTreeMap<String, LanguageEntry>,
    ) -> Result<BTreeMap<String, f64>> {
        let factor = |(language, entry): (String, LanguageEntry)| match entry.time_factor.0 {
            factor @ 0.01..=100.0 => Ok((language.to_lowercase(), factor)),
            _ => {
                let node = self.document.root.key("languages").key(&language).key("time_factor");
                self.at(node, Err(Error::invalid("a time factor is from 0.01 to 100")))
            }
        };
        entries.into_iter().map(factor).collect()
    }
}
