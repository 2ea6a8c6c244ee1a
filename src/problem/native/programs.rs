//! Reads the keys that name the problem's own programs: `reference`, `validator`, `interactor`
//! and `generator`.

use super::context::LoadContext;
use super::file::{InteractorEntry, ValidatorEntry};
use crate::model::{Error, ProgramSpec, Result};
use crate::problem::{Generator, JuryProgram, Protocol};
use crate::reference::{SOLVERS, Solver};
use crate::yaml::Node;

/// Reads the `reference` key, which is a path or `builtin:ID`.
pub fn read_reference(context: &LoadContext, name: &str) -> Result<ProgramSpec> {
    let node = context.node("reference");
    match name.strip_prefix("builtin:") {
        Some(id) => builtin_solver(id).map_err(|error| context.error_at(node, error)),
        None => context.program(name, node),
    }
}

/// Returns the built-in solver that has this id, or an error that suggests another id.
pub fn builtin_solver(id: &str) -> Result<ProgramSpec> {
    if let Some(solver) = Solver::find(id) {
        return Ok(ProgramSpec::Builtin(solver.id));
    }
    let ids = SOLVERS.each_ref().map(|solver| solver.id);
    let help = format!("the built-in solvers are {}", ids.join(", "));
    Err(Error::invalid(format!("there is no built-in solver `{id}`")).suggest(id, ids, help))
}

pub fn read_validator(context: &LoadContext, entry: &ValidatorEntry) -> Result<JuryProgram> {
    read_jury_program(context, "validator", &entry.program, entry.protocol.0)
}

/// Reads the `interactor` key, and refuses the other keys that cannot be combined with it.
pub fn read_interactor(context: &LoadContext, entry: &InteractorEntry) -> Result<JuryProgram> {
    let root = &context.document.root;
    let protocol = entry.protocol.0;
    if let Some(io) = root.get("io") {
        let message = "an interactive problem uses stdin and stdout, not named files";
        return Err(context.invalid(io, message));
    }
    if protocol == Protocol::Icpc
        && let Some(checker) = root.get("checker")
    {
        let message = "an icpc interactor gives the verdict itself, so no checker would run";
        return Err(context.invalid(checker, message));
    }
    read_jury_program(context, "interactor", &entry.program, protocol)
}

/// Reads the program under `key`, which is `interactor` or `validator`.
fn read_jury_program(
    context: &LoadContext,
    key: &str,
    program: &str,
    protocol: Protocol,
) -> Result<JuryProgram> {
    let node = context.node(key);
    if protocol == Protocol::Cms {
        let message = format!("the protocol of the {key} is testlib or icpc");
        return Err(context.invalid(node.key("protocol"), message));
    }
    Ok(JuryProgram { source: context.program(program, node.key("program"))?, protocol })
}

/// Reads a generator's command, such as `gen.py 5 {seed}`, which is written at `node`.
pub fn read_generator(context: &LoadContext, command: &str, node: &Node) -> Result<Generator> {
    Generator::parse(command, |file| context.program(file, node))
        .map_err(|error| context.error_at(node, error))
}
