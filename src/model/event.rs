//! What the engines tell a display while they work.

use super::Diagnostic;

#[derive(Clone, Debug)]
pub enum Event {
    /// Something of unknown length begins.
    Activity(String),
    /// A stage of `steps` steps begins.
    Stage {
        title: String,
        steps: usize,
    },
    Step,
    Note(String),
    Warning(Diagnostic),
}

pub type EventSink<'a> = &'a (dyn Fn(Event) + Sync);
