//! Decides which row of the roster each student of the download belongs to.
//!
//! The rules are tried from the most reliable to the least. A student is settled by the first rule
//! that fits any row. They get that row only if it is the only one, and nobody else has or wants it.

use super::headings::{self, is_among};
use super::member::Member;
use super::name::Name;
use super::numbers::comparable_id;
use super::sheet::Kind;
use crate::workflow::grade::download::{Account, CANVAS, MOODLE, Student};

/// Each number is an index among the members.
#[derive(Clone, PartialEq)]
pub enum Match {
    Certain(usize),
    /// It is the likely row, for the given reason, but a person should check.
    Doubtful(usize, &'static str),
    /// The student fits several rows, or one that somebody else fits too.
    Ambiguous(Vec<usize>),
    /// The row has the student's name, but its id shows that it is somebody else's.
    Namesake(usize),
    None,
}

impl Match {
    pub fn member(&self) -> Option<usize> {
        match self {
            Self::Certain(member) | Self::Doubtful(member, _) => Some(*member),
            _ => None,
        }
    }
}

pub struct Matching {
    /// One for each student.
    pub matches: Vec<Match>,
    /// Whether the download has ids that could have been the roster's, but they are not.
    pub has_other_ids: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Rule {
    Id,
    SpellingOrLogin,
    SameName,
    SimilarName,
}

/// What the download says about who a student is.
struct Identity {
    /// It is empty if the download is anonymous, or has only a login.
    name: Name,
    /// The ids that could be of the same kind as the roster's.
    ids: Vec<String>,
    /// Whether they are all from Moodle assignments for single problems, which each have their own.
    has_id_for_each_problem: bool,
    logins: Vec<String>,
}

impl Identity {
    fn new(student: &Student, kind: Kind) -> Self {
        let name = student.accounts.first().map_or(&student.name, |account| &account.name);
        let is_anonymous = is_among(name, headings::PARTICIPANT) || *name == student.id;
        let mut ids = Vec::new();
        let mut logins = vec![comparable_id(name)];
        for account in student.accounts.iter().filter(|account| !account.id.is_empty()) {
            let is_same_kind = match kind {
                Kind::Moodle => account.layout == MOODLE,
                Kind::Canvas => account.layout == CANVAS,
                Kind::Plain => true,
            };
            if is_same_kind {
                ids.push(comparable_id(&account.id));
            }
            if account.has_public_id() {
                logins.push(comparable_id(&account.id));
            }
        }
        let is_for_problem = |account: &Account| account.layout == MOODLE && account.is_for_problem;
        Self {
            name: if is_anonymous { Name::default() } else { Name::new(name) },
            ids,
            has_id_for_each_problem: student.accounts.iter().all(is_for_problem),
            logins,
        }
    }
}

struct Matcher<'a> {
    members: &'a [Member],
    /// For each member, the id as `comparable_id` gives it.
    ids: Vec<String>,
    /// Whether an id in the download is trusted to mean the same as on the roster.
    trusts_ids: bool,
    /// Whether a Moodle download has the ids of groups, which can equal those of participants.
    has_groups: bool,
}

pub fn match_students(
    students: &[Student],
    members: &[Member],
    kind: Kind,
    has_groups: bool,
) -> Matching {
    let identities: Vec<Identity> =
        students.iter().map(|student| Identity::new(student, kind)).collect();
    let ids = members.iter().map(|member| comparable_id(&member.id)).collect();
    let mut matcher = Matcher { members, ids, trusts_ids: true, has_groups };

    // A table may have the school's own numbers, and a worksheet may be for another assignment.
    let with_ids: Vec<&Identity> = identities.iter().filter(|who| !who.ids.is_empty()).collect();
    let (confirming, others): (Vec<&Identity>, Vec<&Identity>) =
        with_ids.iter().partition(|who| matcher.confirms_ids(who));
    let is_named = |who: &Identity| members.iter().any(|member| who.name.is_same_as(&member.name));
    matcher.trusts_ids = match kind {
        Kind::Canvas => true,
        Kind::Moodle => !confirming.is_empty(),
        Kind::Plain => confirming.len() > others.into_iter().filter(|who| is_named(who)).count(),
    };

    let mut matches = vec![Match::None; students.len()];
    for rule in [Rule::Id, Rule::SpellingOrLogin, Rule::SameName, Rule::SimilarName] {
        matcher.apply(rule, &identities, &mut matches);
    }
    Matching { matches, has_other_ids: !with_ids.is_empty() && !matcher.trusts_ids }
}

impl Matcher<'_> {
    /// Returns whether a student's id is on the roster, and their name does not point elsewhere.
    fn confirms_ids(&self, who: &Identity) -> bool {
        let by_id = self.fitting(Rule::Id, who);
        by_id.iter().any(|&member| !self.is_named_as_another(who, member))
    }

    fn is_named_as_another(&self, who: &Identity, member: usize) -> bool {
        !who.name.is_same_as(&self.members[member].name)
            && self.members.iter().any(|other| who.name.is_same_as(&other.name))
    }

    fn fitting(&self, rule: Rule, who: &Identity) -> Vec<usize> {
        let fits = |&index: &usize| {
            let member = &self.members[index];
            match rule {
                Rule::Id => {
                    self.trusts_ids
                        && who.ids.contains(&self.ids[index])
                        && (!self.has_groups
                            || who.name.is_empty()
                            || who.name.resembles(&member.name))
                }
                Rule::SpellingOrLogin => {
                    who.name.is_spelt_as(&member.name)
                        || who.logins.iter().any(|login| member.logins.contains(login))
                }
                Rule::SameName => who.name.is_same_as(&member.name),
                Rule::SimilarName => {
                    let mailboxes = member.logins.iter().filter_map(|login| login.split_once('@'));
                    let mut mailboxes = mailboxes.map(|(mailbox, _)| mailbox);
                    who.name.resembles(&member.name)
                        || mailboxes.any(|mailbox| who.logins.iter().any(|login| login == mailbox))
                }
            }
        };
        (0..self.members.len()).filter(fits).collect()
    }

    fn has_different_id(&self, who: &Identity, member: usize) -> bool {
        let both_have_ids = !who.ids.is_empty() && !self.ids[member].is_empty();
        self.trusts_ids && both_have_ids && !who.has_id_for_each_problem
    }

    /// Settles those of the students who are still open and whom `rule` fits.
    fn apply(&self, rule: Rule, identities: &[Identity], matches: &mut [Match]) {
        let mut claims = vec![0; self.members.len()];
        for member in matches.iter().filter_map(Match::member) {
            claims[member] += 1;
        }
        let mut claimants = Vec::new();
        for (student, who) in identities.iter().enumerate() {
            if matches[student] != Match::None {
                continue;
            }
            let (namesakes, fitting): (Vec<usize>, Vec<usize>) = self
                .fitting(rule, who)
                .into_iter()
                .partition(|&member| rule != Rule::Id && self.has_different_id(who, member));
            if !fitting.is_empty() {
                fitting.iter().for_each(|&member| claims[member] += 1);
                claimants.push((student, fitting));
            } else if let Some(&namesake) = namesakes.first() {
                matches[student] = Match::Namesake(namesake);
            }
        }
        // A row that an earlier rule left in dispute is not given away by a weaker one.
        for earlier in matches.iter() {
            if let Match::Ambiguous(members) = earlier {
                members.iter().for_each(|&member| claims[member] += 1);
            }
        }
        for (student, fitting) in claimants {
            matches[student] = match fitting[..] {
                [member] if claims[member] == 1 => self.grant(rule, &identities[student], member),
                _ => Match::Ambiguous(fitting),
            };
        }
    }

    fn grant(&self, rule: Rule, who: &Identity, member: usize) -> Match {
        let has_other_name = || {
            who.name.contradicts(&self.members[member].name)
                || self.is_named_as_another(who, member)
        };
        match rule {
            Rule::Id if has_other_name() => {
                Match::Doubtful(member, "the id is the same, but not the name")
            }
            Rule::SimilarName => Match::Doubtful(member, "the names are only alike"),
            _ => Match::Certain(member),
        }
    }
}
