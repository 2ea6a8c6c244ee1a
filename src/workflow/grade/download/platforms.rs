//! Reads the names that Moodle and Canvas give to the files in a download.

/// What Moodle or Canvas puts in front of a name.
#[derive(Debug, Default, PartialEq)]
pub struct Prefix<'a> {
    pub name: &'a str,
    /// Tells two people of one name apart.
    pub id: &'a str,
    pub is_late: bool,
    /// Higher for a later upload.
    pub upload: u64,
    /// The contestant's own name for the file.
    pub rest: &'a str,
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && !text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `Full Name_123_assignsubmission_file`, which a `_` and a file's name may follow.
pub fn moodle(text: &str) -> Option<Prefix<'_>> {
    let (owner, after) = text.split_once("_assignsubmission_")?;
    // A team that is the default one has no number.
    let (name, id) = owner.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or((owner, ""));
    let rest = after.split_once('_').map_or("", |(_plugin, rest)| rest);
    Some(Prefix { name, id, rest, ..Prefix::default() })
}

/// `lastfirst_LATE_123_456_a.cpp`, with the ids of the user and of the file. `LATE` is optional,
/// and an anonymous user is `anon_` and a code.
pub fn canvas(text: &str) -> Option<Prefix<'_>> {
    let (is_late, anonymous) =
        text.strip_prefix("LATE_").map_or((false, text), |rest| (true, rest));
    let (name, id, is_late, after) =
        match anonymous.strip_prefix("anon_").and_then(|rest| rest.split_once('_')) {
            Some((code, after)) => (&anonymous[.."anon_".len() + code.len()], "", is_late, after),
            None => {
                let (owner, id, after) = text.match_indices('_').find_map(|(at, _)| {
                    let (id, after) =
                        text[at + 1..].split_once('_').filter(|(id, _)| is_number(id))?;
                    Some((&text[..at], id, after))
                })?;
                let name = owner.strip_suffix("_LATE").or(owner.strip_suffix("_late"));
                (name.unwrap_or(owner), id, name.is_some(), after)
            }
        };
    let (upload, rest) = match after {
        "text.html" | "link.html" => (0, after),
        _ => after.split_once('_').and_then(|(upload, rest)| {
            Some((upload.parse().ok().filter(|_| is_number(upload))?, rest))
        })?,
    };
    (!name.is_empty() && !rest.is_empty()).then_some(Prefix { name, id, is_late, upload, rest })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prefixes_are_read_as_the_platforms_write_them() {
        let read = |text| {
            let prefix = moodle(text).or_else(|| canvas(text))?;
            Some((prefix.name, prefix.id, prefix.is_late, prefix.rest))
        };
        assert_eq!(read("Ann Lee_12_assignsubmission_file"), Some(("Ann Lee", "12", false, "")));
        assert_eq!(read("Ann Lee_12_assignsubmission_file_"), Some(("Ann Lee", "12", false, "")));
        assert_eq!(read("Ann_1_assignsubmission_file_my_a.c"), Some(("Ann", "1", false, "my_a.c")));
        assert_eq!(read("leeann_LATE_12_34_1_2_a.c"), Some(("leeann", "12", true, "1_2_a.c")));
        assert_eq!(read("LATE_anon_x7Yz9_34_a.c"), Some(("anon_x7Yz9", "", true, "a.c")));
        assert_eq!(read("leeann_12_text.html"), Some(("leeann", "12", false, "text.html")));
        assert_eq!([read("team_12_a.c"), read("team_1_2.c"), read("a.c")], [None, None, None]);
    }
}
