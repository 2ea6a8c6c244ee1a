//! Checks the fields of a new submission, and turns them into a task.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::encoding::from_base64;
use super::languages::{LanguageList, ListedLanguage};
use super::settings::{self, Range, Settings};
use crate::model::truncated;
use crate::queue::runs::{Bytes, RunProgram, RunTask, archive};

const MAX_OPTION_CHARACTERS: usize = 512;
/// Judge0 removes these from the options of the compiler and from the arguments of the program.
const REMOVED_FROM_OPTIONS: [char; 7] = ['$', '&', ';', '<', '>', '|', '`'];

/// What is wrong with each field. This is the body of a reply with the status 422.
pub type FieldErrors = BTreeMap<&'static str, Vec<String>>;

pub struct NewSubmission {
    pub language_id: i64,
    pub language_name: String,
    pub settings: Settings,
    pub task: RunTask,
}

/// Reads one submission. Keys that Judge0 does not know are ignored, and null means the default.
pub fn parse(
    fields: &Map<String, Value>,
    is_base64: bool,
    languages: &LanguageList,
) -> Result<NewSubmission, FieldErrors> {
    let mut reader = FieldReader { fields, errors: FieldErrors::new() };
    let language = reader.language(languages);
    let settings = reader.settings();
    let source = reader.bytes("source_code", is_base64);
    let stdin = reader.bytes("stdin", is_base64);
    let expected_output = reader.bytes("expected_output", is_base64);
    let archive = reader.bytes("additional_files", true).filter(|zip| !zip.0.is_empty());
    let compiler_flags = reader.words("compiler_options", settings.compiler_options.as_deref());
    let arguments =
        reader.words("command_line_arguments", settings.command_line_arguments.as_deref());
    reader.refuse_network();

    let source_language = language.and_then(|language| language.source.as_ref());
    let is_multi_file = language.is_some() && source_language.is_none();
    reader.check_program(source.as_ref(), archive.as_ref(), is_multi_file);
    let takes_options = source_language.is_some_and(|language| language.takes_compiler_options);
    if language.is_some() && !takes_options && !compiler_flags.is_empty() {
        let reason = "setting compiler options is only allowed for compiled languages";
        reader.refuse("compiler_options", reason);
    }
    let Some(language) = language.filter(|_| reader.errors.is_empty()) else {
        return Err(reader.errors);
    };

    let program = match source_language {
        Some(language) => RunProgram::Source {
            language: language.id.clone(),
            file_name: language.file_name.into(),
            content: source.unwrap_or_default(),
        },
        None => RunProgram::Scripts { languages: languages.offered.clone() },
    };
    let task = RunTask {
        program,
        archive,
        compiler_flags,
        arguments,
        stdin,
        expected_output,
        merges_stderr: settings.redirect_stderr_to_stdout,
        limits: settings.task_limits(),
        repetitions: settings.number_of_runs,
    };
    Ok(NewSubmission {
        language_id: language.id,
        language_name: language.name.clone(),
        settings,
        task,
    })
}

/// Each method records what is wrong with its field and returns a substitute, so that one reply can
/// name all the errors.
struct FieldReader<'a> {
    fields: &'a Map<String, Value>,
    errors: FieldErrors,
}

impl<'a> FieldReader<'a> {
    /// Only the first error of a field is kept, because any later one is about the substitute.
    fn refuse(&mut self, name: &'static str, reason: impl Into<String>) {
        self.errors.entry(name).or_insert_with(|| vec![reason.into()]);
    }

    /// Clients send numbers as strings and strings as numbers, so every value is read as text first.
    fn text(&mut self, name: &'static str) -> Option<String> {
        match self.fields.get(name)? {
            Value::Null => None,
            Value::String(text) => Some(text.clone()),
            scalar @ (Value::Number(_) | Value::Bool(_)) => Some(scalar.to_string()),
            Value::Array(_) | Value::Object(_) => {
                self.refuse(name, "must not be an array or an object");
                None
            }
        }
    }

    fn nonblank_text(&mut self, name: &'static str) -> Option<String> {
        self.text(name).map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
    }

    fn bytes(&mut self, name: &'static str, is_base64: bool) -> Option<Bytes> {
        let text = self.text(name)?;
        let bytes = if is_base64 { from_base64(&text) } else { Some(text.into_bytes()) };
        if bytes.is_none() {
            self.refuse(name, "is not valid base64");
        }
        bytes.map(Bytes)
    }

    fn number(&mut self, range: Range) -> f64 {
        let Some(text) = self.nonblank_text(range.name) else { return range.default };
        let reason = match text.parse::<f64>().ok().filter(|number| number.is_finite()) {
            None => "is not a number".into(),
            Some(number) if number < range.min => {
                format!("must be greater than or equal to {}", range.min)
            }
            Some(number) if number > range.max => {
                format!("must be less than or equal to {}", range.max)
            }
            Some(number) => return number,
        };
        self.refuse(range.name, reason);
        range.default
    }

    fn boolean(&mut self, name: &'static str) -> bool {
        match self.nonblank_text(name).map(|text| text.to_lowercase()).as_deref() {
            Some("true" | "t" | "1" | "on") => true,
            None | Some("false" | "f" | "0" | "off") => false,
            Some(_) => {
                self.refuse(name, "must be true or false");
                false
            }
        }
    }

    /// Splits options into words as a shell does, but expands nothing.
    fn words(&mut self, name: &'static str, options: Option<&str>) -> Vec<String> {
        let options = options.unwrap_or_default();
        let reason = if options.chars().count() > MAX_OPTION_CHARACTERS {
            format!("is too long (maximum is {MAX_OPTION_CHARACTERS} characters)")
        } else if options.contains('\0') {
            "must not contain a zero byte".into()
        } else if let Some(words) = shlex::split(options.replace(REMOVED_FROM_OPTIONS, "").trim()) {
            return words;
        } else {
            "has a quotation mark that is not closed, or ends in a backslash".into()
        };
        self.refuse(name, reason);
        Vec::new()
    }

    fn language<'l>(&mut self, languages: &'l LanguageList) -> Option<&'l ListedLanguage> {
        let Some(text) = self.nonblank_text("language_id") else {
            self.refuse("language_id", "can't be blank");
            return None;
        };
        let id = text.strip_suffix(".0").unwrap_or(&text).parse().ok();
        let language = id.and_then(|id| languages.find(id));
        if language.is_none() {
            let reason = format!("language with id {} doesn't exist", truncated(&text, 40));
            self.refuse("language_id", reason);
        }
        language
    }

    /// As in Judge0, a field that is a whole number loses any fraction.
    fn settings(&mut self) -> Settings {
        Settings {
            cpu_time_limit: self.number(settings::CPU_TIME_LIMIT),
            cpu_extra_time: self.number(settings::CPU_EXTRA_TIME),
            wall_time_limit: self.number(settings::WALL_TIME_LIMIT),
            memory_limit: self.number(settings::MEMORY_LIMIT) as u32,
            stack_limit: self.number(settings::STACK_LIMIT) as u32,
            max_processes_and_or_threads: self.number(settings::MAX_PROCESSES) as u32,
            max_file_size: self.number(settings::MAX_FILE_SIZE) as u32,
            number_of_runs: self.number(settings::NUMBER_OF_RUNS) as u32,
            enable_per_process_and_thread_time_limit: self
                .boolean("enable_per_process_and_thread_time_limit"),
            enable_per_process_and_thread_memory_limit: self
                .boolean("enable_per_process_and_thread_memory_limit"),
            redirect_stderr_to_stdout: self.boolean("redirect_stderr_to_stdout"),
            compiler_options: self.text("compiler_options"),
            command_line_arguments: self.text("command_line_arguments"),
        }
    }

    /// Neither a program nor the server ever connects to an address that a request names.
    fn refuse_network(&mut self) {
        if self.boolean("enable_network") {
            self.refuse("enable_network", "enabling network is not allowed");
        }
        if self.nonblank_text("callback_url").is_some() {
            self.refuse("callback_url", "setting callback is not allowed");
        }
    }

    fn check_program(&mut self, source: Option<&Bytes>, zip: Option<&Bytes>, is_multi_file: bool) {
        let has_source = source.is_some_and(|source| !source.0.trim_ascii().is_empty());
        if has_source == is_multi_file {
            self.refuse("source_code", if has_source { "must be blank" } else { "can't be blank" });
        }
        match zip.map(|zip| archive::list(&zip.0)) {
            Some(Err(error)) => self.refuse("additional_files", error.to_string()),
            Some(Ok(paths)) if is_multi_file && !paths.iter().any(|path| path == "run") => {
                self.refuse("additional_files", "must have a script `run` at its top");
            }
            None if is_multi_file => self.refuse("additional_files", "can't be blank"),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::language::Languages;

    /// Parses a C submission that has `changes`.
    fn parse_with(changes: Value, is_base64: bool) -> Result<NewSubmission, FieldErrors> {
        let built_in = Languages::built_in().unwrap();
        let versions = ["c", "python"].map(|id| (built_in.named(id).unwrap(), None));
        let mut fields = json!({"language_id": 50, "source_code": "code"});
        fields.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        let languages = LanguageList::with_versions(Vec::new(), &versions);
        parse(fields.as_object().unwrap(), is_base64, &languages)
    }

    #[test]
    fn numbers_may_be_strings_and_null_or_blank_means_the_default() {
        let changes = json!({
            "language_id": "50", "cpu_time_limit": "0.25", "memory_limit": 4096.0, "stdin": 7,
            "wall_time_limit": null, "max_file_size": "", "redirect_stderr_to_stdout": "true",
            "callback_url": "", "enable_network": false, "unknown": [1],
        });
        let task = parse_with(changes, false).unwrap().task;
        let limits = task.limits;
        assert_eq!((limits.cpu_ms, limits.wall_ms), (250, 10_000));
        assert_eq!((limits.memory_bytes, limits.output_bytes), (4 << 20, 1 << 20));
        assert_eq!(task.stdin, Some(Bytes("7".into())));
        assert!(task.merges_stderr);
    }

    #[test]
    fn a_limit_of_zero_is_the_most_that_is_allowed() {
        let changes = json!({"cpu_time_limit": 0, "stack_limit": 0, "max_file_size": 0});
        let limits = parse_with(changes, false).unwrap().task.limits;
        assert_eq!(
            (limits.cpu_ms, limits.stack_bytes, limits.output_bytes),
            (20_000, None, 4 << 20)
        );
    }

    #[test]
    fn options_lose_the_characters_of_the_shell_and_are_split_into_words() {
        let changes = json!({"command_line_arguments": "a 'b c' $(d); `e` > *"});
        let task = parse_with(changes, false).unwrap().task;
        assert_eq!(task.arguments, ["a", "b c", "(d)", "e", "*"]);
    }

    #[test]
    fn each_wrong_field_is_named_with_its_cause() {
        for (name, value, reason) in [
            ("language_id", json!(null), "can't be blank"),
            ("language_id", json!(62), "language with id 62 doesn't exist"),
            ("source_code", json!(" \n"), "can't be blank"),
            ("stdin", json!(["1"]), "must not be an array or an object"),
            ("cpu_time_limit", json!(15.5), "must be less than or equal to 15"),
            ("cpu_time_limit", json!("NaN"), "is not a number"),
            ("memory_limit", json!(2047), "must be greater than or equal to 2048"),
            ("number_of_runs", json!(0), "must be greater than or equal to 1"),
            ("redirect_stderr_to_stdout", json!("no"), "must be true or false"),
            ("compiler_options", json!("x".repeat(513)), "is too long (maximum is 512 characters)"),
            ("command_line_arguments", json!("a\0"), "must not contain a zero byte"),
            ("additional_files", json!("!"), "is not valid base64"),
            ("enable_network", json!(true), "enabling network is not allowed"),
        ] {
            let errors = parse_with(json!({name: value}), false).err().unwrap();
            assert_eq!(json!(errors), json!({name: [reason]}));
        }
    }

    #[test]
    fn what_a_language_allows_is_checked() {
        let errors = |changes| json!(parse_with(changes, false).err().unwrap());
        let reason = "setting compiler options is only allowed for compiled languages";
        assert_eq!(
            errors(json!({"language_id": 71, "compiler_options": "-O"})),
            json!({"compiler_options": [reason]})
        );
        assert_eq!(
            errors(json!({"language_id": 89})),
            json!({"source_code": ["must be blank"], "additional_files": ["can't be blank"]})
        );
    }

    #[test]
    fn text_that_is_not_base64_is_refused_and_not_decoded_in_part() {
        let errors = parse_with(json!({"source_code": "int main() {}"}), true).err().unwrap();
        assert_eq!(json!(errors), json!({"source_code": ["is not valid base64"]}));
    }
}
