//! Reads a package's validators, its grader, and the files that it adds to submissions.
//!
//! The format's output validator is what ojudge calls the checker, or in an interactive problem the
//! interactor. Its input validators are what ojudge calls validators.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::domjudge::DOMJUDGE_FILE;
use super::metadata::language_id;
use super::package::IcpcPackage;
use crate::model::{BuildRules, Context, Data, Diagnostic, Error, ProgramSpec, Result};
use crate::problem::{Checker, JuryProgram, Problem, Protocol, Validator};

/// Adds the package's programs to `problem`. Returns the file name of each of `problem.validators`,
/// by which the settings of a test refer to it.
pub fn read_programs(package: &IcpcPackage, problem: &mut Problem) -> Result<Vec<String>> {
    if !package.folder.list("static_validator")?.is_empty() {
        return Err(Error::invalid("the package has a static validator, which is not supported"));
    }
    read_output_validators(package, problem)?;
    let input_validator_names = read_input_validators(package, problem)?;
    problem.grader = read_grader(package)?;
    for subfolder in ["answer_validators", "input_visualizer", "output_visualizer"] {
        if !package.programs_in(subfolder)?.is_empty() {
            problem.verify_warnings.push(format!("what is in {subfolder}/ is not run"));
        }
    }
    read_included_files(package, problem)?;
    Ok(input_validator_names)
}

/// Sets the checker or the interactor of `problem`, if the package has one.
fn read_output_validators(package: &IcpcPackage, problem: &mut Problem) -> Result<()> {
    let metadata = &package.metadata;
    let names = find_output_validators(package, &mut problem.warnings)?;
    // In these problems the validator supplies the solution's input, so nothing can replace it.
    let drives_the_test = metadata.is_interactive || metadata.is_multi_pass;
    let is_required = drives_the_test || metadata.has_custom_validation;

    let Some(first) = names.first() else {
        let error =
            Error::invalid("the package needs an output validator of its own, but has none");
        if drives_the_test {
            return Err(error);
        }
        if is_required {
            let help = "to compare with the answers instead, choose a --checker";
            problem.checker = Checker::Missing(error.help(help));
        }
        return Ok(());
    };
    // DOMjudge uses any validator that it finds, and only its legacy packages have the later folder.
    let is_for_domjudge =
        package.folder.exists(DOMJUDGE_FILE) || !first.starts_with("output_validators");
    let is_implied = is_for_domjudge && !metadata.has_default_validation;
    if metadata.is_legacy && !is_required && !is_implied {
        let message =
            format!("{first} is not used, as problem.yaml does not say `validation: custom`");
        problem.warnings.push(Diagnostic::new(message));
        return Ok(());
    }
    if drives_the_test && let Some(second) = names.get(1) {
        return Err(Error::invalid(format!("only one of {first} and {second} can lead a test")));
    }

    let mut programs = Vec::new();
    for name in &names {
        let source = package.validator_or_grader(name)?;
        programs.push(JuryProgram { source, protocol: Protocol::Icpc });
    }
    if metadata.is_interactive {
        problem.interactor = programs.pop();
    } else {
        problem.checker = Checker::Programs(programs);
    }
    Ok(())
}

/// Returns the paths of the output validators. The legacy folder `output_validators` holds any
/// number of programs. The later folder `output_validator` is itself the only program.
fn find_output_validators(
    package: &IcpcPackage,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<String>> {
    let mut in_legacy_folder = package.programs_in("output_validators")?;
    // For DOMjudge, the legacy folder may be the program too.
    if package.has_build_scripts("output_validators") {
        in_legacy_folder = vec!["output_validators".into()];
    }
    let in_later_folder = package.programs_in("output_validator")?;
    if !in_later_folder.is_empty() && !in_legacy_folder.is_empty() {
        warnings
            .push(Diagnostic::new("output_validators/ is not used, as there is output_validator/"));
    }
    Ok(match &in_later_folder[..] {
        [] => in_legacy_folder,
        // Some packages put the program in one more folder.
        [only] if package.folder.is_folder(only) => vec![only.clone()],
        _ => vec!["output_validator".into()],
    })
}

/// Adds the input validators to `problem`, and returns their file names in the same order.
fn read_input_validators(package: &IcpcPackage, problem: &mut Problem) -> Result<Vec<String>> {
    let mut paths = package.programs_in("input_validators")?;
    paths.extend(package.programs_in("input_format_validators")?);
    let mut file_names = Vec::new();
    for path in paths {
        let program = match Path::new(&path).extension().and_then(|extension| extension.to_str()) {
            Some("viva") => {
                problem.verify_warnings.push(format!("{path} is not run: VIVA is not supported"));
                continue;
            }
            Some("ctd") => {
                let command = vec!["checktestdata".into(), package.folder.file(&path)?.into()];
                // checktestdata exits with 0 on a valid input, as a testlib validator does.
                JuryProgram { source: ProgramSpec::Command(command), protocol: Protocol::Testlib }
            }
            _ => JuryProgram {
                source: package.validator_or_grader(&path)?,
                protocol: Protocol::Icpc,
            },
        };
        problem.validators.push(Validator { program, is_optional: true });
        file_names.push(path.rsplit('/').next().unwrap_or_default().into());
    }
    Ok(file_names)
}

fn read_grader(package: &IcpcPackage) -> Result<Option<ProgramSpec>> {
    match &package.programs_in("graders")?[..] {
        [] => Ok(None),
        [only] => package.validator_or_grader(only).map(Some),
        [first, second, ..] => {
            Err(Error::invalid(format!("the package has two graders, {first} and {second}")))
        }
    }
}

/// Reads `include/`, which has for each language a folder of files to build with a submission.
fn read_included_files(package: &IcpcPackage, problem: &mut Problem) -> Result<()> {
    for code in package.folder.list("include")? {
        let files = files_with_constants(package, &format!("include/{code}"))?;
        let language = if code == "default" {
            // The default files are also put in the working folder of every run.
            Arc::make_mut(&mut problem.test_settings).files.extend(files.clone());
            BuildRules::ANY_LANGUAGE
        } else {
            language_id(&code)
        };
        let files = files.into_iter().map(|(name, content)| (PathBuf::from(name), content));
        // A variant such as `cppgmp` is listed after `cpp`, and must not replace its files.
        let included = &mut Arc::make_mut(&mut problem.build_rules).included;
        included.entry(language.into()).or_insert_with(|| files.collect());
    }
    Ok(())
}

/// Returns the files below `subfolder`, with the package's constants filled in.
fn files_with_constants(package: &IcpcPackage, subfolder: &str) -> Result<Vec<(String, Data)>> {
    let mut files = package.files_in(subfolder)?;
    if !package.constants.0.is_empty() {
        for (name, content) in &mut files {
            let text = content.head(u64::MAX).or_invalid(|| format!("cannot read {name}"))?;
            *content = Data::from(package.constants.fill(text));
        }
    }
    Ok(files)
}
