//! A package's programs: checker, interactor, validators and solutions.

use std::path::Path;
use std::sync::Arc;

use super::Loader;
use super::xml::Element;
use crate::model::{Data, ProgramPath, Result, Source, Verdict};
use crate::problem::{Checker, Expectation, JuryProgram, Protocol, Solution, Validator};

/// How a Polygon type such as `cpp.g++17` starts, and our id for it. The first that fits counts.
const LANGUAGES: [(&str, &str); 13] = [
    ("cpp.", "cpp"),
    ("c.", "c"),
    ("python.pypy2", "python2"),
    ("python.pypy", "pypy"),
    ("python.2", "python2"),
    ("python.", "python"),
    ("javascript", "javascript"),
    ("js", "javascript"),
    ("nodejs", "javascript"),
    ("java", "java"),
    ("kotlin", "kotlin"),
    ("rust", "rust"),
    ("go", "go"),
];

fn language(kind: &str) -> Option<&'static str> {
    LANGUAGES.iter().find(|(start, _)| kind.starts_with(start)).map(|(_, id)| *id)
}

/// The overall verdicts that a tag allows.
fn verdicts(tag: &str) -> Option<Vec<Verdict>> {
    use Verdict::*;
    Some(match tag {
        "main" | "accepted" => vec![Accepted],
        "rejected" | "incorrect" => {
            vec![WrongAnswer, Partial, TimeLimit, MemoryLimit, OutputLimit, RuntimeError]
        }
        "wrong-answer" | "presentation-error" => vec![WrongAnswer, Partial],
        "time-limit-exceeded" => vec![TimeLimit],
        "memory-limit-exceeded" => vec![MemoryLimit],
        "time-limit-exceeded-or-accepted" => vec![TimeLimit, Accepted],
        "time-limit-exceeded-or-memory-limit-exceeded" => vec![TimeLimit, MemoryLimit],
        "failed" => vec![JudgeError],
        _ => return None,
    })
}

impl Loader<'_> {
    /// The program whose `<source>` is in `element`.
    pub(super) fn source(&self, element: Element) -> Result<Source> {
        let source = element.require("source")?;
        let files = self
            .folder
            .program(source.require_attribute("path")?)
            .map_err(|error| source.mark(error))?;
        let language = source.attribute("type").and_then(language).map(Into::into);
        Ok(Source::Files(ProgramPath {
            language,
            tries_other_versions: true,
            rules: self.rules.clone(),
            ..files
        }))
    }

    pub(super) fn read_assets(&mut self) -> Result<()> {
        self.read_resources()?;
        let assets = self.root.require("assets")?;
        let delegate = |element: Element| {
            self.source(element).map(|source| JuryProgram { source, protocol: Protocol::Testlib })
        };
        let checker = assets.child("checker");
        if let Some(checker) = checker
            .filter(|checker| checker.attribute("type").is_some_and(|kind| kind != "testlib"))
        {
            return Err(checker.invalid("only checkers of the type `testlib` are supported"));
        }
        let (checker, interactor) = (
            checker.map(delegate).transpose()?,
            assets.child("interactor").map(delegate).transpose()?,
        );
        let validators =
            [assets.below(&["validators", "validator"]), assets.below(&["validator"])].concat();
        let optional = |element| Ok(Validator { program: delegate(element)?, is_optional: true });
        let programs = validators.iter().copied().map(optional).collect::<Result<_>>()?;
        (self.problem.validators, self.problem.interactor) = (programs, interactor);
        self.problem.checker = match checker {
            Some(checker) => Checker::Programs(vec![checker]),
            None => Checker::Missing(
                assets.invalid("the package has no checker").help("choose one with --checker"),
            ),
        };
        let mut tested = validators.into_iter().chain(assets.child("checker"));
        if tested.any(|program| !program.below(&["testset", "tests", "test"]).is_empty()) {
            self.problem
                .verify_warnings
                .push("the checker's and the validators' own tests are not run".into());
        }
        assets
            .below(&["solutions", "solution"])
            .into_iter()
            .try_for_each(|element| self.add_solution(element))
    }

    /// Headers such as testlib.h are beside every program when Polygon builds it. Graders are
    /// resources that are marked for solutions.
    fn read_resources(&mut self) -> Result<()> {
        for resource in self.root.below(&["files", "resources", "file"]) {
            let name = Path::new(resource.require_attribute("path")?);
            let file = || -> Result<_> {
                let path = self.folder.file(name).map_err(|error| resource.mark(error))?;
                Ok((name.file_name().unwrap_or_default().into(), Data::File { path, text: true }))
            };
            let assets = resource.below(&["assets", "asset"]);
            if assets.iter().any(|asset| asset.attribute("name") == Some("solution")) {
                let kinds = resource.attribute("for-types").unwrap_or("cpp.").split([';', ',']);
                let mut ids: Vec<&str> =
                    kinds.filter_map(|kind| language(&kind.trim().replace('*', "."))).collect();
                ids.dedup();
                for id in ids {
                    let (file, rules) = (file()?, Arc::make_mut(&mut self.problem.build_rules));
                    rules.overwrites = true;
                    rules.included.entry(id.into()).or_default().push(file);
                }
            }
            if name.extension().is_some_and(|extension| extension == "h" || extension == "hpp")
                && self.folder.has(name)
            {
                let file = file()?;
                Arc::make_mut(&mut self.rules).included.entry("cpp".into()).or_default().push(file);
            }
        }
        Ok(())
    }

    fn add_solution(&mut self, element: Element) -> Result<()> {
        let (tag, file) = (
            element.attribute("tag").unwrap_or_default(),
            element.require("source")?.require_attribute("path")?,
        );
        let (source, skip_reason) = match self.source(element) {
            Ok(source) => (source, verdicts(tag).is_none().then(|| format!("its tag is `{tag}`"))),
            Err(error) if tag == "main" => return Err(error),
            Err(error) => (Source::Command(Vec::new()), Some(error.to_string())),
        };
        if tag == "main" {
            self.problem.reference = Some(source.clone());
        }
        let claims = verdicts(tag).map(|verdicts| Expectation::overall(&verdicts));
        let solution = Solution::new(file.into(), source, Vec::from_iter(claims));
        self.problem.solutions.push(Solution { skip_reason, is_discovered: true, ..solution });
        Ok(())
    }
}
