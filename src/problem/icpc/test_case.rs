//! Reads one test: its input and answer, and the arguments and flags that its settings give to the
//! solution and the validators.

use std::path::Path;
use std::sync::Arc;

use super::package::IcpcPackage;
use super::score_scale::has_output_validator;
use super::settings::InheritedSettings;
use super::validator_flags::{RepeatedTolerance, default_comparison};
use crate::check::Comparison;
use crate::model::{Data, Result};
use crate::problem::{Answer, Checker, JuryProgram, Presentation, Problem, Test, TestSettings};
use crate::yaml::Field;

/// Reads the test whose input is `data/NAME.in`. The programs of `problem` must have been read, and
/// `input_validator_names` has the file name of each of its validators.
pub fn read_test(
    package: &IcpcPackage,
    problem: &Problem,
    input_validator_names: &[String],
    name: &str,
    settings: &InheritedSettings,
) -> Result<Test> {
    let mut output_flags = package.metadata.validator_flags.clone();
    if let Some(field) = settings.get_any(&["output_validator_args", "output_validator_flags"]) {
        require_no_choice_of_validator(field, problem)?;
        output_flags.extend(flags_for_validator(field, None)?);
    }
    let arguments = settings.words("args")?;
    let comparison = builtin_comparison(package, problem, &output_flags)
        .map_err(|error| error.about(format!("test {name}")))?;

    let mut validations = Vec::new();
    for (index, validator) in input_validator_names.iter().enumerate() {
        validations.push((index, input_validator_arguments(validator, settings, &arguments)?));
    }
    let mut files = problem.test_settings.files.clone();
    files.extend(package.files_in(&format!("data/{name}.files"))?);

    let input = package.folder.package_data(format!("data/{name}.in"))?;
    let answer = read_answer(package, name, &input, comparison)?;
    let test_settings = TestSettings {
        arguments,
        files,
        comparison,
        checker_arguments: if comparison.is_some() { Vec::new() } else { output_flags },
        validations: Some(validations),
        ..TestSettings::default()
    };
    let sample = name.starts_with("sample/");
    Ok(Test {
        name: name.into(),
        sample,
        presentation: if sample {
            read_presentation(package, problem, name)?
        } else {
            Presentation::default()
        },
        scored: true,
        test_settings: Arc::new(test_settings),
        input: Some(input),
        answer,
        ..Test::default()
    })
}

/// Reads the files that say how the sample `name` is shown to contestants.
fn read_presentation(package: &IcpcPackage, problem: &Problem, name: &str) -> Result<Presentation> {
    let read = |extension: &str| -> Result<Option<Data>> {
        let path = package.folder.optional_file(format!("data/{name}.{extension}"))?;
        Ok(path.map(|path| Data::File { path, text: true }))
    };
    let interaction = read("interaction")?;
    Ok(Presentation {
        hides_data: package.metadata.is_interactive || interaction.is_some(),
        hides_checker_output: has_output_validator(problem),
        input: read("in.statement")?,
        answer: read("ans.statement")?.or(read("out")?),
        interaction,
    })
}

/// In a legacy package, the flags may name the output validator that a group is to use. ojudge runs
/// all of them on every test, so it refuses a choice among several.
fn require_no_choice_of_validator(flags: Field, problem: &Problem) -> Result<()> {
    let validators = problem.checker.programs();
    if validators.len() < 2 {
        return Ok(());
    }
    let words = if flags.is_map() { Vec::new() } else { flags.words()? };
    let is_named = |validator: &JuryProgram| {
        let path = validator.source.to_string();
        let names = [Path::new(&path).file_name(), Path::new(&path).file_stem()];
        matches!(&words[..], [word] if names.contains(&Some(word.as_ref())))
    };
    if flags.get("name").is_present() || validators.iter().any(is_named) {
        return Err(flags.invalid("choosing one of several output validators is not supported"));
    }
    Ok(())
}

/// Returns the comparison that the output validator's `flags` select, or `None` if a program of the
/// package checks the output.
fn builtin_comparison(
    package: &IcpcPackage,
    problem: &Problem,
    flags: &[String],
) -> Result<Option<Comparison>> {
    match problem.checker {
        Checker::Default if problem.interactor.is_none() => {
            let repeated = if package.metadata.is_legacy {
                RepeatedTolerance::LastWins
            } else {
                RepeatedTolerance::IsAnError
            };
            default_comparison(flags, repeated).map(Some)
        }
        // The flags were written for the missing validator. If the default one does not understand
        // them, they are dropped.
        Checker::Missing(_) => default_comparison(flags, RepeatedTolerance::LastWins)
            .or_else(|_| default_comparison(&[], RepeatedTolerance::LastWins))
            .map(Some),
        _ => Ok(None),
    }
}

/// Returns the arguments of an input validator, which are its own flags followed by the arguments
/// of the solution.
fn input_validator_arguments(
    validator: &str,
    settings: &InheritedSettings,
    solution_arguments: &[String],
) -> Result<Vec<String>> {
    let mut arguments = match settings.get_any(&["input_validator_args", "input_validator_flags"]) {
        Some(field) => flags_for_validator(field, Some(validator))?,
        None => Vec::new(),
    };
    // checktestdata takes no arguments besides its script.
    if validator.ends_with(".ctd") {
        return Ok(Vec::new());
    }
    arguments.extend_from_slice(solution_arguments);
    Ok(arguments)
}

/// Returns the flags that `field` gives to the validator that has this file name. The output
/// validator is not addressed by name, so for it `validator` is `None`.
///
/// The field is a list of words, or a map from validators to words. In a legacy package it may also
/// be a map with `flags` and an optional `name`. A name may leave out the file's extension.
fn flags_for_validator(field: Field, validator: Option<&str>) -> Result<Vec<String>> {
    if !field.is_map() {
        return field.words();
    }
    let file_name = validator.unwrap_or_default();
    let stem = Path::new(file_name).file_stem().unwrap_or_default().to_string_lossy();
    let legacy_flags = field.get("flags");
    if !legacy_flags.is_present() {
        return field.get(file_name).or(field.get(&stem)).words();
    }
    let is_for_another = field
        .get("name")
        .text()?
        .is_some_and(|name| validator.is_some() && name != file_name && name != stem);
    if is_for_another { Ok(Vec::new()) } else { legacy_flags.words() }
}

fn read_answer(
    package: &IcpcPackage,
    test_name: &str,
    input: &Data,
    comparison: Option<Comparison>,
) -> Result<Answer> {
    let name = format!("data/{test_name}.ans");
    if !package.folder.exists(&name) {
        return Ok(Answer::Missing);
    }
    // Decoding changes line ends. Where whitespace matters, they may be a real part of the answer,
    // so the answer is decoded only if the input was saved on Windows too.
    let whitespace_matters = matches!(comparison, Some(Comparison::Spaced { .. }));
    let input_is_decoded = matches!(input, Data::File { text: true, .. });
    if whitespace_matters && !input_is_decoded {
        return Ok(Answer::Written(Data::File { path: package.folder.file(name)?, text: false }));
    }
    Ok(Answer::Written(package.folder.package_data(name)?))
}
