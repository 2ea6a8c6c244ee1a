//! One student's grade on one problem, as the teacher's and the students' pages show it.

use askama::Template;

use super::badge::Badge;
use crate::model::printable_name;
use crate::model::units::rounded;
use crate::report::scores::show_points;
use crate::workflow::grade::gradebook::Cell;

/// The short form of a grade, for a table.
#[derive(Template)]
#[template(
    ext = "html",
    source = r#"<b>{{ score }}</b> {{ verdict }}{% for note in notes %} <small>{{ note }}</small>{% endfor %}"#
)]
pub struct GradeView {
    verdict: Badge,
    score: String,
    notes: Vec<String>,
}

// The view's own template has escaped its fields, so a page must not escape it again.
impl askama::filters::HtmlSafe for GradeView {}

impl GradeView {
    pub fn new(cell: &Cell) -> Self {
        let mut notes = Vec::new();
        if cell.review.is_some() {
            notes.push("to review".into());
        }
        notes.extend(adjustment_in_brief(cell));
        if cell.choice_reason.is_some() {
            notes.push("one of several".into());
        }
        Self { verdict: Badge::for_cell(cell), score: show_points(cell.score), notes }
    }
}

/// Returns a few words on lateness or an override, with the judged score if that was changed.
pub fn adjustment_in_brief(cell: &Cell) -> Option<String> {
    let judged = cell
        .judged_score
        .map_or("not judged".into(), |score| format!("judged {}", rounded(score, 2)));
    match (&cell.overridden, &cell.penalty) {
        (Some(_), _) => Some(format!("{judged}, overridden")),
        (None, Some(penalty)) => Some(format!("{judged}, late −{}%", rounded(penalty.percent, 2))),
        (None, None) => cell.late.then(|| "late".into()),
    }
}

/// Returns the same as `adjustment_in_brief` in whole sentences, with the teacher's comment.
pub fn adjustment_in_full(cell: &Cell) -> Option<String> {
    let judged = match cell.judged_score {
        Some(score) => format!("The judged score is {}.", rounded(score, 2)),
        None => "There is no judged score.".into(),
    };
    let score = show_points(cell.score);
    match (&cell.overridden, &cell.penalty) {
        (Some(overridden), _) => {
            let mut text = format!("{judged} The teacher set the score to {score}.");
            for line in overridden.comment.iter().flat_map(|comment| comment.lines()) {
                text += &format!("\n{}", printable_name(line));
            }
            Some(text)
        }
        (None, Some(penalty)) => {
            let (percent, reason) = (rounded(penalty.percent, 2), printable_name(&penalty.reason));
            let result = if cell.score.is_some() {
                format!(", which leaves {score}")
            } else {
                String::new()
            };
            Some(format!("{judged} The penalty is {percent}% ({reason}){result}."))
        }
        (None, None) => cell.late.then(|| "This was handed in late.".into()),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// Returns the short and the full form for a late cell with the given further fields.
    fn adjustments(mut fields: Value) -> [String; 2] {
        fields["problem"] = "p".into();
        fields["verdict"] = "WA".into();
        fields["late"] = true.into();
        let cell: Cell = serde_json::from_value(fields).unwrap();
        [adjustment_in_brief(&cell).unwrap(), adjustment_in_full(&cell).unwrap()]
    }

    #[test]
    fn a_penalty_has_the_judged_score_beside_it() {
        let penalty = json!({"percent": 20, "reason": "2 days late"});
        assert_eq!(
            adjustments(json!({"score": 60, "judged_score": 75, "penalty": penalty})),
            [
                "judged 75, late −20%",
                "The judged score is 75. The penalty is 20% (2 days late), which leaves 60."
            ]
        );
    }

    #[test]
    fn an_override_has_the_judged_score_and_the_comment() {
        let fields =
            json!({"score": 15, "judged_score": 0, "override": {"comment": "Right method."}});
        assert_eq!(
            adjustments(fields),
            [
                "judged 0, overridden",
                "The judged score is 0. The teacher set the score to 15.\nRight method."
            ]
        );
    }

    #[test]
    fn an_override_of_a_judge_error_invents_no_judged_score() {
        assert_eq!(
            adjustments(json!({"score": 15, "override": {}})),
            [
                "not judged, overridden",
                "There is no judged score. The teacher set the score to 15."
            ]
        );
    }
}
