//! Collects the files to submit, and finds their language in the way that `run` does.

use std::path::Path;

use crate::language::{Languages, is_native_executable};
use crate::model::units::show_size;
use crate::model::{
    Context, Data, Diagnostic, Error, Event, EventSink, ProgramPath, ProgramSpec, Result,
    printable_path,
};
use crate::server::SourceFile;
use crate::submission::names::ProblemNames;
use crate::submission::{
    Candidate, ChoiceBasis, MAX_PROGRAM_BYTES, SelectedProgram, Selection, SourceSet,
    files_of_folder, select_from_spec,
};

pub struct Upload {
    /// The id of the language.
    pub language: String,
    pub files: Vec<SourceFile>,
}

/// Reads the file or the folder at `path`. A single file comes with the headers that it includes.
pub fn collect(
    path: &Path,
    language: Option<String>,
    problem: &str,
    events: &EventSink,
) -> Result<Upload> {
    let languages = Languages::load()?;
    // The server may offer a language that this machine has never heard of.
    let known = language.clone().filter(|id| languages.named(id).is_ok());
    let named = ProgramPath::named_by_user(path.into(), known.clone());
    if let Some(language) = language.filter(|_| known.is_none()) {
        let files =
            if path.is_dir() { read_folder(&named, &languages, events)? } else { read_file(path)? };
        return Ok(Upload { language, files });
    }

    let spec = ProgramSpec::Files(named.clone());
    let selection = select_from_spec(&spec, &ProblemNames::new(problem, None), &languages)?;
    let sources = sources_of(&selection.best[0], path)?;
    require_one_language(&selection, sources, path)?;
    let files = if path.is_dir() {
        read_folder(&named, &languages, events)?
    } else {
        let files = sources.files.iter();
        files.map(|file| source_file(&file.name, file.content.to_vec())).collect::<Result<_>>()?
    };
    Ok(Upload { language: sources.language.id.clone(), files })
}

fn sources_of<'a>(candidate: &'a Candidate, path: &Path) -> Result<&'a SourceSet> {
    match candidate.program()? {
        SelectedProgram::Sources(sources) => Ok(sources),
        _ => Err(Error::invalid(format!("{} is not a source in a known language", path.display()))
            .help(
                "a server takes only sources; if this is one, name its language with --language",
            )),
    }
}

/// `run` lets the samples choose between equally likely programs. The server does too, but only
/// among those of one language.
fn require_one_language(selection: &Selection, first: &SourceSet, path: &Path) -> Result<()> {
    for (index, rival) in selection.best.iter().enumerate().skip(1) {
        if let Ok(SelectedProgram::Sources(sources)) = rival.program()
            && sources.language.id != first.language.id
            && selection.basis_of_ranks(0, index) != ChoiceBasis::Names
        {
            let (one, other) = (&selection.best[0].main.name, &rival.main.name);
            let message = format!("in {}, the program could be {one} or {other}", path.display());
            return Err(Error::invalid(message).help("name the file, or give --language"));
        }
    }
    Ok(())
}

fn read_file(path: &Path) -> Result<Vec<SourceFile>> {
    let content = Data::File { path: path.into(), text: false };
    let content = content.head(MAX_PROGRAM_BYTES + 1).or_invalid(|| cannot_read(path))?;
    require_size(content.len() as u64, path)?;
    Ok(vec![source_file(path.file_name().unwrap_or_default().as_ref(), content)?])
}

/// Returns the files that `run` would consider. Compiled programs are of no use to the server.
fn read_folder(
    named: &ProgramPath,
    languages: &Languages,
    events: &EventSink,
) -> Result<Vec<SourceFile>> {
    let (mut listed, omissions) = files_of_folder(named, languages)?;
    for omission in omissions {
        events(Event::warning(Diagnostic::new(omission)));
    }
    listed.retain(|file| !is_native_executable(&file.content));
    require_size(listed.iter().map(|file| file.content.size()).sum(), &named.path)?;
    let mut files = Vec::new();
    for file in listed {
        let content =
            file.content.head(MAX_PROGRAM_BYTES).or_invalid(|| cannot_read(&file.name))?;
        files.push(source_file(&file.name, content)?);
    }
    Ok(files)
}

fn require_size(size: u64, path: &Path) -> Result<()> {
    if size > MAX_PROGRAM_BYTES {
        let limit = show_size(MAX_PROGRAM_BYTES);
        return Err(Error::invalid(format!("{} is larger than {limit}", path.display())));
    }
    Ok(())
}

fn source_file(name: &Path, content: Vec<u8>) -> Result<SourceFile> {
    let Some(text) = name.to_str() else {
        let message = format!("the file name {} is not UTF-8", printable_path(name));
        return Err(Error::invalid(message).help("rename the file"));
    };
    Ok(SourceFile::new(text.into(), content))
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}
