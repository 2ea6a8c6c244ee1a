//! Builds a submission with the calls of its problem.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::batches::compile_calls;
use super::c::{self, CHarness};
use super::definitions::with_called_sources;
use super::harness::{Harness, NumberedCall};
use super::java::{self, JavaHarness};
use super::messages::{first_error, is_syntax_error, without_added_code};
use super::python;
use super::tokens::{Tokens, blank_out};
use crate::language::{CallStyle, Language};
use crate::model::{Digest, Result};
use crate::program::builder::{Builder, Version, add_hints, rejection};
use crate::program::context::BuildContext;
use crate::program::runnable::{Build, Misfit, MisfitKind, Program, TestPrograms};
use crate::submission::{Relevance, SelectedProgram, SourceSet, SourceTree, lay_out};

const MAIN_IS_LEFT_OUT: &str =
    "`main` does not compile, so it was left out; the function tests do not need it\n";
const HIDDEN_CALLS_DO_NOT_FIT: &str = "the call of a hidden test does not compile with this \
    program; check the names, parameters and types of its functions against the statement\n";

/// The statements of a problem's function tests, in the language of one submission.
#[derive(Default)]
pub struct Calls<'a> {
    /// Those of the tests whose failures contestants see in full.
    pub shown: Vec<&'a str>,
    pub hidden: Vec<&'a str>,
    /// Whether the problem also has tests that run the program from its own start.
    pub has_other_tests: bool,
}

impl<'a> Calls<'a> {
    pub fn all(&self) -> Vec<&'a str> {
        [&self.shown[..], &self.hidden].concat()
    }

    /// Returns the shown calls and the hidden ones, with each call only once.
    fn numbered(&self) -> (Vec<NumberedCall<'a>>, Vec<NumberedCall<'a>>) {
        let mut seen = HashSet::new();
        let mut number_new = |calls: &[&'a str]| {
            let mut numbered = Vec::new();
            for &statements in calls {
                if seen.insert(statements) {
                    numbered.push(NumberedCall { number: seen.len(), statements });
                }
            }
            numbered
        };
        (number_new(&self.shown), number_new(&self.hidden))
    }
}

/// Returns a digest of the code that is added to every submission in a function test.
pub fn launchers_digest() -> Digest {
    Digest::of_key(&[c::LAUNCHER, java::LAUNCHER, python::LAUNCHER])
}

/// Builds `sources` for a problem that has function tests. The result is a compile error only if
/// the sources do not compile by themselves. `Program::for_test` gives what to run in each test.
pub fn build_with_calls(
    builder: &Builder,
    sources: &SourceSet,
    style: CallStyle,
    calls: &Calls,
    context: BuildContext,
) -> Result<Build> {
    let unreadable = builder.unreadable_folders(context, sources.parent_folder.as_deref());
    let library = builder.library_of(sources, &unreadable);
    let context = BuildContext { unreadable: &unreadable, library: Some(&library), ..context };
    let called_sources = &with_called_sources(sources, &calls.all());
    let call_build = CallBuild {
        builder,
        sources: called_sources,
        style,
        calls,
        context,
        failures: RefCell::default(),
    };
    let (mut build, mut by_call) = call_build.build()?;
    let Some(base) = &mut build.program else { return Ok(build) };
    for program in by_call.values_mut().flatten() {
        program.hints.clone_from(&base.hints);
        program.data_files.clone_from(&base.data_files);
    }

    let mut whole = None;
    if calls.has_other_tests {
        let selected = SelectedProgram::Sources(Arc::new(sources.clone()));
        let Build { program, compilation, .. } = builder.build(&selected, context)?;
        if program.is_none() {
            build.compilation.log +=
                "it does not build as a whole program, which some tests need:\n";
            build.compilation.log += &compilation.log;
        }
        let cause = first_error(&compilation.log);
        whole = Some(program.ok_or(Misfit { cause, kind: MisfitKind::Definition }));
    }
    base.test_programs = Some(TestPrograms { by_call, whole }.into());
    Ok(build)
}

/// What to run for each call, by its statements.
type ProgramsByCall = HashMap<String, Result<Program, Misfit>>;

/// A build of the submission, and what was given to the compiler before anything was added to it.
struct OwnBuild {
    build: Build,
    inputs: Option<(Language, SourceTree)>,
}

struct CallBuild<'a> {
    builder: &'a Builder,
    sources: &'a SourceSet,
    style: CallStyle,
    calls: &'a Calls<'a>,
    context: BuildContext<'a>,
    /// The compilations that have failed, by the digest of their sources and their command. The cache
    /// keeps only those that succeed.
    failures: RefCell<HashMap<Digest, Build>>,
}

impl CallBuild<'_> {
    fn build(&self) -> Result<(Build, ProgramsByCall)> {
        let (shown, hidden) = self.calls.numbered();
        let OwnBuild { mut build, inputs } = match self.build_at_first_try(&shown, &hidden)? {
            Some(own) => own,
            None => self.build_without_calls()?,
        };
        let mut by_call = HashMap::new();
        let (Some(program), Some((language, tree))) = (&build.program, inputs) else {
            return Ok((build, by_call));
        };
        let Some(mut harness) = self.harness(language, tree) else {
            for statements in self.calls.all() {
                by_call.insert(statements.into(), Ok(program.making_call(statements.into())));
            }
            return Ok((build, by_call));
        };
        let compile = |language, tree: &SourceTree| self.compile(language, tree);
        for batch in [&shown, &hidden] {
            let mut outcomes = compile_calls(&mut *harness, batch, &compile)?;
            for call in batch {
                by_call.extend(
                    outcomes.remove(&call.number).map(|found| (call.statements.into(), found)),
                );
            }
        }
        let is_misfit = |call: &NumberedCall| matches!(by_call.get(call.statements), Some(Err(misfit)) if misfit.kind == MisfitKind::Definition);
        if hidden.iter().any(is_misfit) {
            build.compilation.log += HIDDEN_CALLS_DO_NOT_FIT;
        }
        Ok((build, by_call))
    }

    /// Python needs none, because its calls are not compiled with the program.
    fn harness(&self, language: Language, tree: SourceTree) -> Option<Box<dyn Harness>> {
        match self.style {
            CallStyle::C | CallStyle::Cpp => Some(Box::new(CHarness::new(language, tree))),
            CallStyle::Java => Some(Box::new(JavaHarness::new(language, tree, &self.calls.all()))),
            CallStyle::Python => None,
        }
    }

    fn compile(&self, language: Language, tree: &SourceTree) -> Result<Build> {
        let key = Digest::of_key(&(&language, tree.digest()));
        if let Some(failure) = self.failures.borrow().get(&key) {
            return Ok(failure.clone());
        }
        let build = self.builder.compile_tree(language, tree, Version::Other, self.context)?;
        if build.program.is_none() {
            self.failures.borrow_mut().insert(key, build.clone());
        }
        Ok(build)
    }

    /// Most submissions compile with the calls at once, and then need no compilation of their own.
    fn build_at_first_try(
        &self,
        shown: &[NumberedCall],
        hidden: &[NumberedCall],
    ) -> Result<Option<OwnBuild>> {
        let language = self.builder.language_of(self.sources);
        let tree = lay_out(self.sources, Relevance::Likely)?;
        let harness = self.harness(language.clone(), tree.clone());
        let Some(harness) = harness.filter(|_| rejection(self.sources, &tree).is_none()) else {
            return Ok(None);
        };
        let (with_flags, with_calls) =
            harness.with_calls(if shown.is_empty() { hidden } else { shown });
        let mut build = self.compile(with_flags, &with_calls)?;
        let may_quote_hidden_calls = shown.is_empty() && !build.compilation.log.is_empty();
        if build.program.is_none() || may_quote_hidden_calls {
            return Ok(None);
        }
        build.compilation.log = without_added_code(&build.compilation.log);
        add_hints(&mut build, self.sources);
        Ok(Some(OwnBuild { build, inputs: Some((language, tree)) }))
    }

    /// Compiles the submission in all the ways that any program is tried in. If that fails, the
    /// cause may be a `main` that uses a function which the author has not written.
    fn build_without_calls(&self) -> Result<OwnBuild> {
        let own = self.search_for_build(false)?;
        let log = &own.build.compilation.log;
        if own.build.program.is_some()
            || self.style == CallStyle::Python
            || is_syntax_error(&first_error(log))
        {
            return Ok(own);
        }
        let mut without_main = self.search_for_build(true)?;
        if without_main.build.program.is_none() {
            return Ok(own);
        }
        without_main.build.compilation.log = format!("{MAIN_IS_LEFT_OUT}{log}");
        without_main.build.note = Some(MAIN_IS_LEFT_OUT.trim_end().into());
        Ok(without_main)
    }

    fn search_for_build(&self, leaves_out_main: bool) -> Result<OwnBuild> {
        let inputs = RefCell::new(None);
        let compile = |mut language: Language, tree: &SourceTree, version| {
            let mut tree = tree.clone();
            if leaves_out_main {
                for (_, source) in
                    tree.files.iter_mut().filter(|(name, _)| language.is_source(name))
                {
                    leave_out_main(source);
                }
            }
            let own_inputs = (language.clone(), tree.clone());
            match self.style {
                CallStyle::C | CallStyle::Cpp => c::allow_missing_functions(&mut language),
                CallStyle::Java => java::add_launcher(&mut tree, ""),
                CallStyle::Python => python::add_launcher(&mut tree),
            }
            let build = self.builder.compile_tree(language, &tree, version, self.context)?;
            if build.program.is_some() {
                inputs.replace(Some(own_inputs));
            }
            Ok(build)
        };
        let build = self.builder.build_sources(self.sources, &compile, self.context)?;
        Ok(OwnBuild { build, inputs: inputs.into_inner() })
    }
}

/// Empties every function called `main` in a source of C, C++ or Java. The other code keeps its
/// line numbers. The name changes too, because C++ does not allow `void main`.
fn leave_out_main(source: &mut [u8]) {
    let original = source.to_vec();
    let tokens = Tokens::of(&original);
    let mut index = 0;
    while index < tokens.0.len() {
        let name = tokens.0[index];
        index += 1;
        if name.text != "main" || tokens.text(index) != "(" {
            continue;
        }
        index = tokens.skip(index);
        // In Java, a `throws` clause may come before the body.
        while tokens.is_word(index) || matches!(tokens.text(index), "," | ".") {
            index += 1;
        }
        if tokens.text(index) != "{" {
            continue;
        }
        let Some(close) = tokens.closing_bracket(index) else { return };
        blank_out(&mut source[tokens.0[index].end..tokens.0[close].start]);
        source[name.start..name.end].copy_from_slice(b"mai_");
        index = close;
    }
}
