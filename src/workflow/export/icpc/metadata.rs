//! Writes `problem.yaml`, and the two small files that hold what the format has no key for.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::{Value, json};

use super::credits::credits;
use super::data::shared_output_flags;
use super::includes::language_code;
use super::layout::{Layout, LayoutContext};
use super::version::Version;
use super::yaml::to_yaml;
use crate::model::Digest;
use crate::model::units::{KIB, MIB};
use crate::problem::{Problem, REPORTING_FILE};
use crate::workflow::export::bundle::Bundle;

/// The time that the format promises to compilers and validators, unless a package asks for more.
const USUAL_TOOL_TIME: Duration = Duration::from_secs(60);
/// Running times below this vary too much between machines to derive a time limit from.
const SHORTEST_RELIABLE_TIME: Duration = Duration::from_millis(250);

/// `titles` has the title in each language of the statement. `slowest_accepted` is the longest
/// running time of any accepted solution.
pub fn add_problem_file(
    bundle: &mut Bundle,
    context: &LayoutContext,
    layout: &Layout,
    titles: &BTreeMap<String, String>,
    slowest_accepted: Duration,
) {
    let LayoutContext { problem, source, version, .. } = *context;
    let uuid = source.metadata["uuid"].as_str().map_or_else(|| uuid_of(problem), String::from);
    let title = titles.get("en").or(titles.values().next());
    let mut file = json!({
        "problem_format_version": if version == Version::Legacy { "legacy" } else { "2025-09" },
        "type": if layout.is_scoring { "scoring" } else { "pass-fail" },
        "name": title,
        "uuid": uuid,
    });
    for (key, value) in credits(&source.metadata, version) {
        file[key] = value;
    }
    file["limits"] = shared_limits(problem);
    // The loader does not keep these limits of a package, but other judges apply them.
    for key in ["compilation_memory", "validation_memory", "validation_output"] {
        let limit = &source.metadata["limits"][key];
        if limit.is_number() {
            file["limits"][key] = limit.clone();
        }
    }
    match version {
        Version::Legacy => {
            add_legacy_keys(&mut file, context, layout, slowest_accepted);
            let seconds = problem.limits.time.as_secs_f64();
            bundle.add(".timelimit", format!("{seconds}\n").into_bytes().into());
        }
        Version::Current => add_current_keys(&mut file, context, titles),
    }
    bundle.add("problem.yaml", to_yaml(&file).into_bytes().into());
}

/// Returns a UUID that depends only on the id and the title, so that a judge recognises a later
/// export as a new version of the same problem.
fn uuid_of(problem: &Problem) -> String {
    let hex = Digest::of_key(&(&problem.id, &problem.title)).to_string();
    // The two fixed digits mark it as a custom UUID of version 8.
    format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..])
}

fn shared_limits(problem: &Problem) -> Value {
    let answers = problem.tests.iter().filter_map(|test| test.answer.data());
    let largest_answer = answers.map(|answer| answer.size()).max().unwrap_or(0);
    let if_unusual = |time: Duration| (time > USUAL_TOOL_TIME).then(|| time.as_secs_f64().ceil());
    json!({
        "memory": problem.limits.memory.div_ceil(MIB),
        "output": problem.limits.output(largest_answer).div_ceil(MIB),
        "code": problem.build_rules.code_limit.map(|bytes| bytes.div_ceil(KIB)),
        "compilation_time": problem.build_rules.compile_time.and_then(if_unusual),
        "validation_time": if_unusual(problem.jury_time_limit),
    })
}

fn add_legacy_keys(
    file: &mut Value,
    context: &LayoutContext,
    layout: &Layout,
    slowest_accepted: Duration,
) {
    // problemtools derives its own limit with this factor, which brings that limit close to ours.
    let factor =
        context.problem.limits.time.div_duration_f64(slowest_accepted.max(SHORTEST_RELIABLE_TIME));
    file["limits"]["time_multiplier"] = json!(factor.floor().max(1.0));

    let output = context.output;
    let mut validation = vec![if output.program.is_some() { "custom" } else { "default" }];
    validation.extend(output.is_interactive.then_some("interactive"));
    validation.extend((output.gives_scores && layout.is_scoring).then_some("score"));
    file["validation"] = validation.join(" ").into();
    file["validator_flags"] = json!(shared_output_flags(layout).filter(|flags| !flags.is_empty()));
    if layout.is_scoring {
        file["grading"] = json!({"show_test_data_groups": true});
    }
    if context.problem.root_group.is_some() {
        for (key, value) in context.source.grading().as_object().into_iter().flatten() {
            file["grading"][key] = value.clone();
        }
    }
}

fn add_current_keys(file: &mut Value, context: &LayoutContext, titles: &BTreeMap<String, String>) {
    let LayoutContext { problem, output, .. } = *context;
    let mut kinds = vec![file["type"].clone()];
    kinds.extend(output.is_interactive.then(|| "interactive".into()));
    kinds.extend((output.passes > 1).then(|| "multi-pass".into()));
    if kinds.len() > 1 {
        file["type"] = kinds.into();
    }
    if titles.keys().any(|language| language != "en") {
        file["name"] = json!(titles);
    }
    // The limit must be a multiple of the resolution, which is a second by default.
    let time = problem.limits.time;
    file["limits"]["time_limit"] = json!(time.as_secs_f64());
    file["limits"]["time_resolution"] =
        json!((time.subsec_nanos() > 0).then_some(time.as_secs_f64()));
    file["limits"]["validation_passes"] = json!((output.passes > 1).then_some(output.passes));
    if let Some(ids) = &problem.build_rules.languages {
        let mut codes: Vec<&str> = ids.iter().map(|id| language_code(id)).collect();
        codes.sort_unstable();
        codes.dedup();
        file["languages"] = codes.into();
    }
    file["allow_file_writing"] = context.source.metadata["allow_file_writing"].clone();
}

/// Adds the file by which our own loader reports the verdicts and scores of the original problem,
/// if it would not do so anyway.
pub fn add_reporting_file(bundle: &mut Bundle, problem: &Problem, layout: &Layout) {
    let mut unscored = Vec::new();
    for placed in layout.tests().filter(|_| !layout.is_scoring) {
        let test = &problem.tests[placed.index];
        if !test.scored || test.weight == Some(0.0) {
            unscored.push(&placed.path);
        }
    }
    let keys = to_yaml(&json!({
        "first_failure_decides": layout.accepts_to_keep_points.then_some(true),
        "unscored": Some(unscored).filter(|paths| !paths.is_empty()),
    }));
    if !keys.is_empty() {
        let comment = "# How the original problem reports results. Judges need not read this file.";
        bundle.add(REPORTING_FILE, format!("{comment}\n{keys}").into_bytes().into());
    }
}
