//! Adds calls to a C or C++ program.
//!
//! The calls are included at the end of one of the submission's sources, where they see its types,
//! its macros and its static functions. The linker is told to start at the launcher, and to drop what
//! the calls do not reach. So the submission's `main` may be missing, or use a function that is.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use super::c_names::{OwnNames, is_reserved};
use super::harness::{Harness, NumberedCall};
use super::tokens::{Tokens, missing_semicolon};
use crate::language::{CallStyle, Language};
use crate::submission::{SourceTree, directives, included_name};

pub const LAUNCHER: &str = include_str!("launchers/launcher.h");
const LAUNCHER_FILE: &str = "ojudge_launcher.h";
const CALLS_FILE: &str = "ojudge_calls.h";

const FLAGS: [&str; 4] =
    ["-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections", "-Wno-unused-function"];

const C_HEADERS: [&str; 8] =
    ["ctype.h", "limits.h", "math.h", "stdbool.h", "stdint.h", "stdio.h", "stdlib.h", "string.h"];
/// The headers of C++ take long to compile, so each is only included if a call uses one of its names.
const CPP_HEADERS: [(&str, &str); 17] = [
    (
        "algorithm",
        "all_of any_of count count_if equal find is_sorted max_element min_element reverse sort",
    ),
    ("array", "array"),
    ("climits", "INT_MAX INT_MIN LLONG_MAX LLONG_MIN LONG_MAX LONG_MIN UINT_MAX"),
    ("cmath", "M_PI abs ceil fabs floor isnan pow round sqrt"),
    ("cstdint", "int32_t int64_t uint8_t uint32_t uint64_t"),
    ("cstring", "memcmp memcpy memset strcat strcmp strcpy strlen strncmp"),
    ("iomanip", "setfill setprecision setw"),
    ("limits", "numeric_limits"),
    ("map", "map multimap"),
    ("memory", "make_shared make_unique shared_ptr unique_ptr"),
    ("numeric", "accumulate iota"),
    ("optional", "nullopt optional"),
    ("set", "multiset set"),
    ("sstream", "istringstream ostringstream stringstream"),
    ("unordered_map", "unordered_map"),
    ("unordered_set", "unordered_set"),
    ("vector", "vector"),
];
const USUAL_CPP_HEADERS: [&str; 6] =
    ["cstdio", "cstdlib", "iostream", "stdexcept", "string", "utility"];

/// A macro of the submission with one of these names could turn off the checks that a call makes.
const PROTECTED_NAMES: [&str; 9] =
    ["NDEBUG", "assert", "cout", "else", "for", "if", "printf", "puts", "while"];

/// In C, these would otherwise let a call with the wrong types compile, and then do anything.
const STRICT_C: &str = r#"#pragma GCC diagnostic error "-Wimplicit-function-declaration"
#pragma GCC diagnostic error "-Wint-conversion"
#pragma GCC diagnostic error "-Wincompatible-pointer-types"
"#;

/// Where a call is put.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// At the end of the source with this index.
    Source(usize),
    /// At the end of the main file, after all the other sources have been included there.
    AllSources,
}

pub struct CHarness {
    language: Language,
    tree: SourceTree,
    /// The names that each of the compiled sources declares. The main file is first.
    sources: Vec<(PathBuf, OwnNames)>,
    /// How many of its places each call has failed in, by its number.
    failures: HashMap<usize, usize>,
}

/// Makes a program compile and link although it has no `main`, or uses a function that it lacks.
pub fn allow_missing_functions(language: &mut Language) {
    language.flags.extend(FLAGS.map(String::from));
    language.flags.push("-Wl,--unresolved-symbols=ignore-all".into());
    // With these flags, the headers would be precompiled a second time.
    language.prepare = None;
}

impl CHarness {
    pub fn new(language: Language, tree: SourceTree) -> Self {
        let mut names = tree.compiled.clone();
        names.sort_by_key(|name| *name != tree.main);
        let with_own_names = |name: PathBuf| {
            let own = names_in(&tree, vec![&name]);
            (name, own)
        };
        let sources = names.into_iter().map(with_own_names).collect();
        Self { language, tree, sources, failures: HashMap::new() }
    }

    fn is_cpp(&self) -> bool {
        self.language.call_style == Some(CallStyle::Cpp)
    }

    /// Returns the places to try for a call, in order. Beginners often write no header, so the
    /// main file may not know a function that another source has.
    fn places(&self, call: NumberedCall) -> Vec<Place> {
        let words = unqualified_words(call.statements);
        let mut places = vec![Place::Source(0)];
        for (index, (_, own)) in self.sources.iter().enumerate().skip(1) {
            if words.iter().any(|word| own.declares(word)) {
                places.push(Place::Source(index));
            }
        }
        if places.len() > 1 {
            places.push(Place::AllSources);
        }
        places
    }

    fn place(&self, call: NumberedCall) -> Place {
        self.places(call)[self.failures.get(&call.number).copied().unwrap_or(0)]
    }

    /// Returns the names that the submission has declared by the end of `place`.
    fn names_at(&self, place: Place) -> OwnNames {
        match place {
            Place::Source(index) => names_in(&self.tree, vec![&self.sources[index].0]),
            Place::AllSources => names_in(&self.tree, self.tree.compiled.iter().collect()),
        }
    }

    fn library_headers(&self, calls: &[NumberedCall]) -> Vec<&'static str> {
        if !self.is_cpp() {
            return C_HEADERS.into();
        }
        let tokens = calls.iter().flat_map(|call| Tokens::of(call.statements.as_bytes()).0);
        let words: BTreeSet<&str> = tokens.map(|token| token.text).collect();
        let is_used = |names: &str| names.split(' ').any(|name| words.contains(name));
        let used = CPP_HEADERS.into_iter().filter(|(_, names)| is_used(names));
        USUAL_CPP_HEADERS.into_iter().chain(used.map(|(header, _)| header)).collect()
    }

    /// Returns the library's headers and the launcher. While they are read, the submission's macros
    /// are turned off. In C, the library's version of a name that the submission has used for
    /// something of its own, such as `round`, gets another name.
    fn launcher_file(&self, calls: &[NumberedCall], own: &OwnNames) -> String {
        let mut suspended: BTreeSet<&String> = own.macros.iter().collect();
        let mut renames = String::new();
        if !self.is_cpp() {
            suspended.extend(own.functions_and_variables.iter().chain(&own.types));
            for name in &own.functions_and_variables {
                renames += &format!("#define {name}(...) ojudge_library_{name}(__VA_ARGS__)\n");
            }
            for name in own.types.difference(&own.functions_and_variables) {
                renames += &format!("#define {name} ojudge_library_{name}\n");
            }
        }
        let mut text = String::from("#pragma GCC system_header\n");
        for name in &suspended {
            text += &format!("#pragma push_macro(\"{name}\")\n#undef {name}\n");
        }
        text += &renames;
        for header in self.library_headers(calls) {
            text += &format!("#include <{header}>\n");
        }
        text += LAUNCHER;
        for name in &suspended {
            text += &format!("#undef {name}\n#pragma pop_macro(\"{name}\")\n");
        }
        for name in PROTECTED_NAMES.into_iter().filter(|name| own.macros.contains(*name)) {
            text += &format!("#undef {name}\n");
        }
        text + "#undef NDEBUG\n#include <assert.h>\n"
    }

    fn calls_file(&self, calls: &[NumberedCall], own: &OwnNames) -> String {
        let mut text = format!("#include \"{LAUNCHER_FILE}\"\n");
        text += "#pragma GCC diagnostic warning \"-Wformat\"\n";
        if !self.is_cpp() {
            text += STRICT_C;
        }
        let mut cases = String::new();
        for call in calls {
            text += &self.function_for(*call, own);
            cases += &format!("    case {}: {call}(); break;\n", call.number);
        }
        text + &format!(
            "#line 1 \"{CALLS_FILE}\"\nvoid ojudge_make_call(ojudge_number ojudge_chosen) {{\n\
             switch (ojudge_chosen) {{\n{cases}    default: break;\n}}\n}}\n"
        )
    }

    /// Returns a function that has the call as its body. Messages name the call as their file.
    fn function_for(&self, call: NumberedCall, own: &OwnNames) -> String {
        let mut includes = String::new();
        let mut body = String::new();
        for line in call.statements.lines() {
            let is_include = line.trim_start().starts_with("#include");
            *(if is_include { &mut includes } else { &mut body }) += &format!("{line}\n");
        }
        let mut before = String::new();
        let mut after = String::new();
        // A variable of the call must not be replaced by a macro, as in `int N` after `#define N 9`.
        for name in declared_variables(&body).into_iter().filter(|name| own.macros.contains(*name))
        {
            before += &format!("#pragma push_macro(\"{name}\")\n#undef {name}\n");
            after += &format!("#pragma pop_macro(\"{name}\")\n");
        }
        if self.is_cpp() {
            // These hide the names in `std`, so that an own `gcd` or `list` is not ambiguous.
            let used = &unqualified_words(&body) - &declared_variables(&body);
            for name in used.into_iter().filter(|name| own.declares(name)) {
                before += &format!("#ifndef {name}\nusing ::{name};\n#endif\n");
            }
            before += "using namespace std;\n";
        } else {
            // A function in parentheses is never declared implicitly. The warning would not do,
            // because it is only given for the first use in a source.
            for name in called_functions(&body) {
                before += &format!(
                    "#pragma push_macro(\"{name}\")\n#ifndef {name}\n#define {name} ({name})\n#endif\n"
                );
                after += &format!("#undef {name}\n#pragma pop_macro(\"{name}\")\n");
            }
        }
        let semicolon = missing_semicolon(&body);
        format!(
            "#line 1 \"{call}\"\n{includes}void {call}(void) __attribute__((noinline));\n\
             void {call}(void) {{\n{before}{{\n#line 1 \"{call}\"\n{body}{semicolon}}}\n{after}}}\n"
        )
    }
}

impl Harness for CHarness {
    fn with_calls(&self, calls: &[NumberedCall]) -> (Language, SourceTree) {
        let mut language = self.language.clone();
        language.flags.extend(FLAGS.map(String::from));
        language.flags.push("-Wl,--wrap=main".into());

        let mut tree = self.tree.clone();
        let place = calls.first().map_or(Place::Source(0), |&call| self.place(call));
        let mut addition = String::from("\n\n");
        let host = match place {
            Place::Source(index) => &self.sources[index].0,
            Place::AllSources => {
                let to_top = "../".repeat(tree.main.components().count() - 1);
                for (name, _) in &self.sources[1..] {
                    addition += &format!("#include \"{to_top}{}\"\n", name.display());
                }
                tree.compiled = vec![tree.main.clone()];
                &self.sources[0].0
            }
        };
        addition += &format!("#include \"{CALLS_FILE}\"\n");
        tree.files.entry(host.clone()).or_default().extend(addition.bytes());
        let own = self.names_at(place);
        tree.files
            .insert(host.with_file_name(LAUNCHER_FILE), self.launcher_file(calls, &own).into());
        tree.files.insert(host.with_file_name(CALLS_FILE), self.calls_file(calls, &own).into());
        (language, tree)
    }

    fn group(&self, call: NumberedCall) -> usize {
        match self.place(call) {
            Place::Source(index) => index,
            Place::AllSources => self.sources.len(),
        }
    }

    fn try_another_way(&mut self, call: NumberedCall, _errors: &[&str]) -> bool {
        let place_count = self.places(call).len();
        let failures = self.failures.entry(call.number).or_default();
        *failures += 1;
        *failures < place_count
    }
}

/// Returns the names that `files` declare, with the files of the submission that they include.
fn names_in<'a>(tree: &'a SourceTree, mut files: Vec<&'a PathBuf>) -> OwnNames {
    let mut next = 0;
    while let Some(&file) = files.get(next) {
        let text = String::from_utf8_lossy(&tree.files[file]);
        for included in directives(&text).filter_map(included_name) {
            let wanted = included.rsplit(['/', '\\']).next().unwrap_or(included);
            for name in tree.files.keys() {
                let is_wanted =
                    name.file_name().is_some_and(|own| own.eq_ignore_ascii_case(wanted));
                if is_wanted && !files.contains(&name) {
                    files.push(name);
                }
            }
        }
        next += 1;
    }
    OwnNames::of(files.into_iter().map(|name| &tree.files[name][..]))
}

fn unqualified_words(statements: &str) -> BTreeSet<&str> {
    let tokens = Tokens::of(statements.as_bytes());
    tokens.unqualified_words().map(|index| tokens.text(index)).collect()
}

fn declared_variables(statements: &str) -> BTreeSet<&str> {
    let tokens = Tokens::of(statements.as_bytes());
    let is_declared = |&index: &usize| {
        matches!(tokens.text_before(index), "char" | "double" | "float" | "int" | "long" | "size_t")
            && !is_reserved(tokens.text(index))
    };
    tokens.unqualified_words().filter(is_declared).map(|index| tokens.text(index)).collect()
}

/// Returns the names that `statements` call, and use in no other way.
fn called_functions(statements: &str) -> BTreeSet<&str> {
    let tokens = Tokens::of(statements.as_bytes());
    // An example is the `Point` of `Point (*make)(int)`.
    let is_type_of_function_pointer =
        |index: usize| [2, 4, 5].map(|offset| tokens.text(index + offset)) == ["*", ")", "("];
    let (called, others): (Vec<usize>, Vec<usize>) = (0..tokens.0.len()).partition(|&index| {
        tokens.is_word(index)
            && tokens.text(index + 1) == "("
            && !matches!(tokens.text_before(index), "." | "->" | "struct" | "enum" | "union")
            && !is_type_of_function_pointer(index)
    });
    let used_otherwise: BTreeSet<&str> =
        others.into_iter().map(|index| tokens.text(index)).collect();
    let names = called.into_iter().map(|index| tokens.text(index));
    names.filter(|name| !is_reserved(name) && !used_otherwise.contains(name)).collect()
}
